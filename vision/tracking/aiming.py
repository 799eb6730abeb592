"""Tells whoever is setting up the camera how well it sees."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from vision.cards.poses import SQUARE
from vision.scene.thumbnails import Array, thumbnail
from vision.scene.visibility import COARSE_PIXELS, Cause, burnt_share, card_fault, focus
from vision.sightings import Image, Sighting
from vision.tracking.appearance import picture_of
from vision.tracking.grid import side_of
from vision.tracking.reader import DeckReader

FEWEST_PIXELS = 45  # across a card, the short way: the smallest size that play is measured at
USUAL_BOARD = (15, 11)  # cells: the median simulated game
DARK = 0.3  # of white, for the picture's brightest twentieth
GLARE = 0.02  # of the picture burnt out to white
SOFT = 0.5  # focus below which fine drawing is lost
FINE_PIXELS = 96  # across a card, to see that
STEEP = 0.83  # a card's shorter axis over its longer one: just over 30 degrees off straight down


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
    pictures = [picture_of(image, card.corners) for card in cards[:9]]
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
        "dark": figures["brightness"] < DARK and not on_cards and "bright" not in seen,
        "blur": cards and figures["focus"] < SOFT,
    }
    causes = [cause for cause in _CURES if cause in seen or measured.get(cause)]
    advice = [_CURES[cause] for cause in causes]
    advice += _on_cards(figures, cards) if cards else [] if {"bright", "blur"} & seen else [_NO_CARD]
    return {**figures, "causes": causes, "advice": advice or ["The camera is well placed."]}


def _on_cards(figures: dict[str, Any], cards: Sequence[Sighting]) -> list[str]:
    room = max(figures["cells"]) >= USUAL_BOARD[0] and min(figures["cells"]) >= USUAL_BOARD[1]
    longer, shorter = np.array([_sides(card) for card in cards]).T
    small, can_rise = shorter.min() < FEWEST_PIXELS, shorter.min() > 1.5 * FEWEST_PIXELS
    steep = np.median(shorter / longer) < STEEP
    findings = {
        "The cards are small in the picture. Lower the camera.": small,
        "A long game may outgrow the picture. Raise the camera.": can_rise and not room,
        "The camera looks across the table. Point it more steeply down.": steep,
    }
    return [sentence for sentence, applies in findings.items() if applies]


def _sides(card: Sighting) -> Array:
    """In pixels, the long way and the short way."""
    return np.asarray(np.linalg.svd(SQUARE.T @ card.corners, compute_uv=False))
