"""Right and wrong readings of labelled cards, with the evidence for each, for card_weights.py to fit."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from companion.bench.stills_left_out import design_of
from companion.bench.stills_scoring import Label, Scorer
from vision.cards import Recogniser
from vision.cards.confidence import Evidence
from vision.cards.features import straighten
from vision.cards.light_references import swatches_near
from vision.cards.lighting import Lighting
from vision.cards.poses import QUARTER_TURNS, pose_of, side_of, similarity
from vision.cards.reading import Patch
from vision.cards.templates import Templates
from vision.pictures import decode_picture
from vision.sightings import Image, Reference, Sighting

SIDE = 64  # pixels to a card in a crop, which is two cards wide
IN_CROP = similarity(SIDE - 0.5, SIDE - 0.5, SIDE)
ALONE = 0.2  # the share of cards that are read with no neighbours, as a game's first is
# Each kind of example: whether it may be sure, and how much it counts. Wrong cards are far rarer in play.
KINDS = {
    "whole": (True, 3),
    "covered": (True, 1),
    "shaded": (True, 1),
    "left out": (False, 0.7),
    "marked": (False, 1.5),
    "fingered": (False, 0.1),
}


class Example(NamedTuple):
    evidence: Evidence
    right: bool
    importance: float


def examples(
    references: Sequence[Reference], photos: Iterable[tuple[Image, list[Label]]], most: int
) -> Iterator[Example]:
    """Up to `most` cards of each photo, and a third as many of each other view of it."""
    chance, recogniser, scorer = np.random.default_rng(0), Recogniser(references), Scorer(references, True)
    designs = {each.id: design_of(each) for each in references}
    deck_without = cache(lambda gone: Templates([each for each in references if designs[each.id] != gone]))

    def read(image: Image, card: Sighting, others: list[Sighting], paint: bool) -> Iterator[Example]:
        truth, crop = card.readings[0], straighten(image, pose_of(card.corners), 2 * SIDE, 2)
        for kind, shown in (
            {"whole": crop, "left out": crop} | (_painted(crop, chance) if paint else {})
        ).items():
            deck = deck_without(designs[truth.id] if kind == "left out" else None)
            patch = Patch(deck, shown, IN_CROP)
            match = patch.read(Lighting(swatches_near(card.center, deck, image, others, patch.tint)))
            if match and match.evidence:
                guess, (right, importance) = match.guesses[0], KINDS[kind]
                meaning = scorer.meaning(deck.references[guess.card].id, 90 * guess.turn)
                right &= meaning == scorer.meaning(truth.id, truth.rotation)
                if not others and not right:
                    importance *= 3  # its neighbours would learn from it
                elif others and right and not paint:
                    importance *= 0.3  # a doubt in a poor view is fair
                yield Example(match.evidence, right, importance)

    for photo, labels in photos:
        found = scorer.right_readings(recogniser.scan(photo), labels)
        cards = [replace(seen, readings=(truth,), sure=True, confidence=1) for seen, truth in found]
        for image in [photo, *_views(photo, side_of(pose_of(cards[0].corners)), chance)] if cards else ():
            for index in chance.permutation(len(cards))[: most if image is photo else most // 3]:
                others = [] if chance.random() < ALONE else cards[:index] + cards[index + 1 :]
                yield from read(image, cards[index], others, image is photo)


def _views(photo: Image, side: float, chance: Generator) -> Iterator[Image]:
    """The photo as other cameras would have taken it: with 45 pixels to a card, in other tones, blurred."""
    small = cv2.resize(photo, None, fx=min(45 / side, 1), fy=min(45 / side, 1), interpolation=cv2.INTER_AREA)
    packed = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 70])[1]
    yield cv2.resize(decode_picture(packed.tobytes(), "a view"), photo.shape[1::-1])
    vivid = chance.uniform(0.7, 1.2)
    mixing = vivid * np.eye(3) + (1 - vivid) / 3 + chance.uniform(-0.06, 0.06, (3, 3))
    curve = (255 * np.linspace(0, 1, 256) ** chance.uniform(0.75, 1.35)).astype(np.uint8)
    yield cv2.LUT(cv2.transform(photo, np.diag(chance.uniform(0.7, 1.05, 3)) @ mixing), curve)
    yield cv2.GaussianBlur(photo, (0, 0), side * chance.uniform(0.025, 0.05))


def _painted(crop: Image, chance: Generator) -> dict[str, Image]:
    """The card with its rim under another, and with a shadow's edge, a fingertip or a small mark on it."""
    beside = similarity(chance.uniform(0.9, 0.98), chance.uniform(-0.1, 0.1), 1, chance.uniform(-0.1, 0.1))
    move = IN_CROP @ QUARTER_TURNS[chance.integers(4)] @ beside @ similarity(-0.5, -0.5, 1 / SIDE)
    face = straighten(crop, IN_CROP @ QUARTER_TURNS[chance.integers(4)], SIDE)
    x, y = (SIDE + SIDE * chance.uniform(-0.34, 0.34, 2)).astype(int).tolist()
    down, across = np.indices(crop.shape[:2])
    shade = 0.75 + 0.25 * np.tanh((chance.normal() * (across - x) + chance.normal() * (down - y)) / 3)
    skin = np.multiply((0.6, 0.72, 0.95), face.max() * chance.uniform(0.4, 1)).tolist()
    painted = {
        "covered": cv2.warpPerspective(face, move, crop.shape[:2], crop.copy(), 1, cv2.BORDER_TRANSPARENT),
        "shaded": (crop * shade[..., None]).astype(np.uint8),
        "fingered": cv2.line(crop.copy(), (x, y), (10 * x - 9 * SIDE, 10 * y - 9 * SIDE), skin, SIDE // 4),
    }
    ink, under = chance.uniform(0.1, 1, 3) * face.max(), cv2.mean(crop[y - 3 : y + 4, x - 3 : x + 4])[:3]
    if np.abs(ink - under).mean() > face.max() / 5:
        shape, size = int(chance.integers(7)), int(chance.integers(6, 10))
        painted["marked"] = cv2.drawMarker(crop.copy(), (x, y), ink.tolist(), shape, size, 2)
    return painted
