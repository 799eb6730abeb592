"""Tells whoever is setting up the camera how well it sees."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from vision.scene.light import CLIPPED
from vision.scene.thumbnails import Array, closed, square_around, thumbnail
from vision.scene.visibility import COARSE_PIXELS, Cause, burnt_share, card_fault, focus
from vision.sightings import Image, Sighting
from vision.tracking.appearance import picture_of
from vision.tracking.grid import side_of
from vision.tracking.reader import DeckReader

FEWEST_PIXELS = 60  # across a card: the smallest size that accuracy is measured at
USUAL_BOARD = (15, 11)  # cells: the median simulated game
DARK = 0.3  # of white, for the picture's brightest twentieth
GLARE = 0.02  # of the picture burnt out to white
SOFT = 0.5  # focus below which fine drawing is lost
FINE_PIXELS = 96  # across a card, to see that
STEEP = 0.85  # a card's shorter axis over its longer one: about 30 degrees off straight down


_CURES: dict[Cause, str] = {
    "hand": "A hand, or something else, is in the way of a card. Move it.",
    "flicker": "The lamp flickers. Turn its dimmer right up, or use another lamp.",
    "bright": "The picture is too bright, and part of it is burnt out. Move the lamp to one side, or dim it.",
    "dark": "The picture is too dark. Switch on a lamp.",
    "blur": "The cards are blurred. Focus the lens, or wipe it.",
    "shaking": "The camera is shaking. Tighten its stand, or move the stand off the table.",
}
_NO_CARD = "Lay a card face up in the middle of the picture, to measure size and focus."


def aiming_advice(image: Image, deck: DeckReader, seen: set[Cause | None]) -> dict[str, Any]:
    """Focus, glare and brightness run from 0 to 1. What needs a card to measure is None without one.

    `seen` is the trouble that watching has found, of which one picture may show nothing.
    """
    small, cards = thumbnail(image), deck.search(image, (0, 0, image.shape[1], len(image)), None, ())
    cards = [card for card in cards if card.sure] or cards
    side = float(np.median([side_of(card) for card in cards])) if cards else None
    scale = small.shape[1] / image.shape[1]
    outlines = [card.corners for card in cards[:9]] or [(it + 0.5) / scale for it in _burnt_squares(small)]
    pictures = [picture_of(image, corners) for corners in outlines]
    on_cards = [burnt_share(each) for each in pictures if card_fault(each) == "bright"]
    # Under a deep blur only noise is left at the fine size, and noise is sharp.
    sharpness = [min(focus(each, FINE_PIXELS), focus(each, COARSE_PIXELS)) for each in pictures]
    figures: dict[str, Any] = {
        "cells": [int(length / side) for length in image.shape[1::-1]] if side else None,
        "pixels_per_card": round(side) if side else None,
        "focus": round(float(np.median(sharpness)), 2) if cards else None,
        "glare": round(float(max([burnt_share(small), *on_cards])), 3),
        "brightness": round(float(np.quantile(small.max(2), 0.95)) / 255, 2),
    }
    measured = {
        "bright": figures["glare"] > GLARE,
        "dark": figures["brightness"] < DARK and not on_cards,
        "blur": cards and figures["focus"] < SOFT,
    }
    causes = [cause for cause in _CURES if cause in seen or measured.get(cause)]
    advice = [_CURES[cause] for cause in causes]
    advice += _on_cards(figures, cards) if cards else [] if pictures or "blur" in causes else [_NO_CARD]
    return {**figures, "causes": causes, "advice": advice or ["The camera is well placed."]}


def _burnt_squares(small: Image) -> list[Array]:
    """The corners of whatever may be a card that is too bright to read."""
    burnt = closed((small.min(2) >= CLIPPED).view(np.uint8), 2)
    outlines = cv2.findContours(burnt, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    squares = (square_around(each) for each in outlines if cv2.contourArea(each) > 25)
    return [cv2.boxPoints(each) for each in squares if each]


def _on_cards(figures: dict[str, Any], cards: Sequence[Sighting]) -> list[str]:
    small = figures["pixels_per_card"] < FEWEST_PIXELS
    room = max(figures["cells"]) >= USUAL_BOARD[0] and min(figures["cells"]) >= USUAL_BOARD[1]
    can_rise = figures["pixels_per_card"] > 1.15 * FEWEST_PIXELS
    steep = np.median(list(map(_squash, cards))) < STEEP
    findings = {
        "The cards are small in the picture. Lower the camera.": small,
        "A long game may outgrow the picture. Raise the camera.": can_rise and not room,
        "The camera looks across the table. Point it more steeply down.": steep,
    }
    return [sentence for sentence, applies in findings.items() if applies]


def _squash(card: Sighting) -> float:
    a, b, c, d = np.array(card.corners)
    longer, shorter = np.linalg.svd([b - a + c - d, d - a + c - b], compute_uv=False)
    return float(shorter / longer)
