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
    rim_weights,
    tint_of,
    with_grain,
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
GRAIN = 0.3  # of the contrast of the deck's bolder cards: fainter art is told by its colour, not its shape
PLAIN = 0.2  # the same, within a card's middle: what lies at a plain picture's rim is likely a loose crop
SPACINGS = (0.1, 0.3)  # the range of most decks that the confidence was fitted to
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
        references = sorted(references, key=lambda each: each.learnt)  # of twins, the first is kept
        self.references = [replace(each, image=resized(each.image, FINE)) for each in references]
        self.pictures: dict[str, list[int]] = {}  # the deck's own pictures of each id
        for card, each in enumerate(references):
            if not each.learnt:
                self.pictures.setdefault(each.id, []).append(card)
        self.learnt = np.array([each.learnt for each in references])
        colours = [inner_colour(each.image) for each in self.references]
        self.tints = np.array([tint_of(colour) for colour in colours])
        self.looks = np.array([inner_look(each.image) for each in self.references])
        self.features = [
            features_of(each.image, colour) for each, colour in zip(self.references, colours, strict=True)
        ]
        inner = self._planes(COARSE)[..., 1:-1, 1:-1]
        turned = _four_turns(inner, axes=(2, 3))
        coarse = without_light(turned.reshape(-1, 3, COARSE_INNER, COARSE_INNER), COARSE)
        self.contrasts = lengths(coarse)[::4] / COARSE_INNER
        own = ~self.learnt
        self.grain = GRAIN * float(np.percentile(self.contrasts[own], 75)) + 1e-3
        middle = self._planes(MIDDLE)
        middles = lengths(without_light(middle[..., 3:-3, 3:-3], MIDDLE))
        self.plain = middles < PLAIN * np.percentile(middles[own], 75)
        grains = self.grain * self.plain.astype(np.float32)
        coarse = with_grain(coarse, grains.repeat(4) * COARSE_INNER)
        self.middle = Aligner(middle, np.ones((MIDDLE_INNER, MIDDLE_INNER), np.float32), grains)
        self.fine = Aligner(self._planes(FINE), rim_weights(FINE_INNER), grains)
        art = without_light(self.fine.pictures[own], FINE).reshape(-1, 3, FINE_INNER**2)
        # The covariance of the deck's colours, which says how odd a spot of any colour would be.
        self.palette = (art @ art.swapaxes(1, 2)).mean(axis=0) / FINE_INNER**2
        self.meanings = numbered_meanings(references)
        distinct = self._distinct_rows(coarse)
        # One row for each card and quarter turn that is worth telling from the others.
        self.cards, self.turns = np.divmod(distinct, 4)
        self.coarse = coarse[distinct]
        self.spacing = self._spacing(own[self.cards])

    def _spacing(self, own: Array) -> float:
        """How far the deck's usual picture is from the nearest that means something else: 1 - correlation.

        A card that the deck lacks is likely to be about as far from those that it has.
        """
        pictures, meanings = self.coarse[own], self.meanings[self.cards, self.turns][own]
        some = np.s_[:: len(pictures) // 100 + 1]
        nearest = (pictures[some] @ pictures.T * (meanings[some, None] != meanings)).max(axis=1)
        return float(np.clip(1 - np.median(nearest), *SPACINGS))

    def _planes(self, per_side: int) -> Array:
        return np.array([at_resolution(each, per_side) for each in self.features]).transpose(0, 3, 1, 2)

    def _distinct_rows(self, coarse: Array) -> Array:
        """Each 4 x card + turn that is left once twins are dropped."""
        smalls = np.array([resized(each.image, MIDDLE) for each in self.references], np.int16)
        turned = _four_turns(smalls, axes=(1, 2)).reshape(len(coarse), -1)
        # Pictures with no meanings given can only be told apart by eye, so any of them may be twins.
        labelled = np.repeat([bool(each.meanings or each.ignored) for each in self.references], 4)
        families = np.where(labelled, self.meanings.ravel(), -1)
        distinct = np.ones(len(coarse), bool)
        for family in np.flatnonzero(np.bincount(families + 1) > 1) - 1:
            rows = np.flatnonzero(families == family)
            alike = np.triu(coarse[rows] @ coarse[rows].T > TWINS, 1)
            for index in np.flatnonzero(alike.any(axis=1)):
                if distinct[rows[index]]:
                    others = rows[alike[index]]
                    distinct[others] &= (
                        np.abs(turned[others] - turned[rows[index]]).max(axis=1) > TWINS_LEVELS
                    )
        return np.flatnonzero(distinct)


def _four_turns(pictures: Array, axes: tuple[int, int]) -> Array:
    return np.stack([np.rot90(pictures, -turn, axes) for turn in range(4)], axis=1)


def numbered_meanings(references: Sequence[Reference]) -> Array:
    """For each picture and quarter turn, a number that is shared only by those that mean the same."""
    numbers: dict[Hashable, int] = {}
    return np.array(
        [[numbers.setdefault(_meaning(each, turn), len(numbers)) for turn in range(4)] for each in references]
    )


def _meaning(reference: Reference, turn: int) -> Hashable:
    if reference.ignored:
        return None
    return ("label", reference.meanings[turn]) if reference.meanings else (reference.id, turn)
