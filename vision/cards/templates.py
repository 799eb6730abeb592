"""The deck, prepared for comparison."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.cards.alignment import Aligner
from vision.cards.features import (
    features_of,
    lengths,
    look_of,
    mean_colour,
    resized,
    tint_of,
    unit,
    without_light,
)
from vision.cards.poses import Array
from vision.sightings import Image, Reference

# Pixels to a card's side at each stage, and how many of them are compared. The rim is left out: it
# holds worn edges, sleeves and slivers of the next card.
COARSE, COARSE_INNER = 12, 10
MIDDLE, MIDDLE_INNER = 18, 16
FINE, FINE_INNER = 36, 32
SOFTENING = 0.6  # pixels of blur on both sides of a comparison, so that focus and resampling matter less
BLANK = 0.025  # a picture with less contrast than this would match any bare table, so is never looked for
# Copies of one picture, and the turns of a symmetrical one, would only crowd out real rivals.
TWINS, TWINS_LEVELS = 0.99, 24  # their least correlation, and the most grey levels that any spot differs by


def at_resolution(features: Array, per_side: int) -> Array:
    """Fine features brought down to `per_side` pixels a card."""
    if per_side != FINE:
        features = resized(features, len(features) * per_side // FINE)
    return cv2.GaussianBlur(features, (3, 3), SOFTENING)


def inner_colour(card: Image) -> Array:
    rim = (len(card) - FINE_INNER) // 2
    return mean_colour(card[rim:-rim, rim:-rim])


def inner_look(card: Image) -> Array:
    rim = (len(card) - COARSE_INNER * FINE // COARSE) // 2
    return look_of(resized(card[rim:-rim, rim:-rim], COARSE_INNER))


class Templates:
    """Every reference at three resolutions. A "card" here is an index into the references."""

    def __init__(self, references: Sequence[Reference]) -> None:
        self.references = [replace(each, image=resized(each.image, FINE)) for each in references]
        self.pictures: dict[str, list[int]] = {}  # the cards that have each id
        for card, each in enumerate(references):
            self.pictures.setdefault(each.id, []).append(card)
        colours = [inner_colour(each.image) for each in self.references]
        self.tints = np.array([tint_of(colour) for colour in colours])
        self.looks = np.array([inner_look(each.image) for each in self.references])
        self.features = [
            features_of(each.image, colour) for each, colour in zip(self.references, colours, strict=True)
        ]
        self.middle = Aligner(self._planes(MIDDLE), MIDDLE_INNER)
        self.fine = Aligner(self._planes(FINE), FINE_INNER)
        inner = self._planes(COARSE)[..., 1:-1, 1:-1]
        turned = np.stack([np.rot90(inner, -turn, axes=(2, 3)) for turn in range(4)], axis=1)
        coarse = without_light(turned.reshape(-1, 3, COARSE_INNER, COARSE_INNER), COARSE)
        self.contrasts = lengths(coarse)[::4] / COARSE_INNER
        self.meanings, distinct = self._meanings_and_distinct(unit(coarse))
        # One row for each card and quarter turn that is worth telling from the others.
        self.cards, self.turns = np.divmod(distinct, 4)
        self.coarse = unit(coarse)[distinct]

    def printed(self, cards: Array) -> Array:
        """The fine features of these cards at their own strength, one to a row."""
        rows: Array = self.fine.templates[cards] * self.fine.strengths[cards, None]
        return rows

    def _planes(self, per_side: int) -> Array:
        return np.array([at_resolution(each, per_side) for each in self.features]).transpose(0, 3, 1, 2)

    def _meanings_and_distinct(self, coarse: Array) -> tuple[Array, Array]:
        """A number for each card and turn's meaning, and the rows left once twins and blanks are dropped."""
        labels: dict[Hashable, int] = {}
        meanings = np.array(
            [
                labels.setdefault(_meaning(each, turn), len(labels))
                for each in self.references
                for turn in range(4)
            ]
        )
        unlabelled = np.repeat([not (each.meanings or each.ignored) for each in self.references], 4)
        distinct = np.repeat(self.contrasts > BLANK, 4) | (self.contrasts.max() <= BLANK)
        for row in range(len(coarse)):
            if not distinct[row]:
                continue
            kin = (
                row
                + 1
                + np.flatnonzero(((meanings == meanings[row]) | unlabelled & unlabelled[row])[row + 1 :])
            )
            for other in kin[coarse[kin] @ coarse[row] > TWINS]:
                if distinct[other] and np.abs(self._turned(other) - self._turned(row)).max() < TWINS_LEVELS:
                    distinct[other] = False
        return meanings.reshape(-1, 4), np.flatnonzero(distinct)

    def _turned(self, row: int) -> Array:
        return np.rot90(resized(self.references[row // 4].image, MIDDLE), -(row % 4)).astype(int)


def _meaning(reference: Reference, turn: int) -> Hashable:
    if reference.ignored:
        return None
    return ("label", reference.meanings[turn]) if reference.meanings else (reference.id, turn)
