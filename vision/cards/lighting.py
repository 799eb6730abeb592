"""How printer, lamp and camera change the deck's colours here, learnt from cards already read."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from statistics import median_low

import numpy as np
from numpy.typing import ArrayLike

from vision.cards.flaws import Flaws
from vision.cards.poses import Array

NEIGHBOURS = 6  # cards that a scan consults: enough to show most colours, and still under the same light
# A card with nothing to compare it to is expected to score this, and no card is expected to beat the second.
SCORE_ALONE, BEST_USUAL_SCORE = 0.97, 0.985
CAUTION = 0.08  # cards' worth of belief that colours only fade or deepen, and do not change hue
# How far a card's overall colour may be from what is expected, in log colour ratio, at no cost.
TINT_ALONE = 0.5  # under an unknown lamp
TINT_AMONG_CARDS = 0.1  # pictures of one deck differ this much in white balance
_UNCHANGED = np.eye(3, dtype=np.float32)


@dataclass(frozen=True)
class Swatch:
    """What one recognised card says about the light. A tint is a mean colour; for looks, see `look_of`."""

    products: Array  # two 3 x 3: the picture's features times themselves, and the seen ones times those
    printed_tint: Array
    seen_tint: Array
    look: Callable[[], Array]  # seldom needed
    score: float
    flaws: Callable[["Lighting"], Flaws]  # slow, and not needed where a cell proves empty
    sure: bool  # it looks like its picture at every spot

    @cached_property
    def coloured(self) -> bool:
        """Whether its picture is more than black and white, whose hues are only noise."""
        return bool(self.products[0, 1:, 1:].trace() > self.products[0, 0, 0] / 20)

    @cached_property
    def motley(self) -> bool:
        """Whether its picture has more hues than one and its opposite."""
        colours = self.products[0, 1:, 1:]
        return self.coloured and bool(np.linalg.det(colours) > colours.trace() ** 2 / 20)


class Lighting:
    def __init__(self, swatches: Sequence[Swatch] = (), cards: ArrayLike = ()) -> None:
        """`swatches` are of the nearest cards; `cards` are the corners of all that are known."""
        self.cards, self._swatches = np.reshape(cards, (-1, 4, 2)), swatches
        self.known = bool(swatches)
        # A row of orange cards that the deck lacks must not teach that red looks orange here. But where
        # no colour is sure, cards of several colours can show that a printer has shifted them all.
        any_sure = any(each.sure and each.coloured for each in swatches)
        self._show_hues = [each.sure and each.coloured if any_sure else each.motley for each in swatches]
        self.motley = any(each.motley for each in compress(swatches, self._show_hues))
        self.knows_colours = any(self._show_hues)
        self.gain, self._depth, self.response = 1.0, 1.0, _UNCHANGED
        self.usual_score = SCORE_ALONE
        self._offset, self._tolerance = np.zeros(3), TINT_ALONE
        if swatches:
            self._learn(swatches)

    def _learn(self, swatches: Sequence[Swatch]) -> None:
        products = np.array([each.products for each in swatches])
        all_printed, all_seen = products.sum(axis=0).trace(axis1=1, axis2=2).tolist()
        trusted = np.logical_or(self._show_hues, [each.sure for each in swatches])
        printed, seen = products[trusted].sum(axis=0)
        self.gain = max(all_seen, 1e-6) / max(all_printed, 1e-6)
        caution = _UNCHANGED * (CAUTION * all_printed / len(swatches) + 1e-6)
        self.response = (seen / self.gain + caution) @ np.linalg.inv(printed + caution)
        self.usual_score = min(sorted(each.score for each in swatches)[len(swatches) // 3], BEST_USUAL_SCORE)
        tints = np.array([(each.seen_tint, each.printed_tint) for each in swatches])
        # Cards of different overall colours show how deep such colours come out; else it goes by their art.
        seen, printed = (tints - tints.mean(axis=0))[..., 1:].swapaxes(0, 1)
        printed, belief = printed @ self.response[1:, 1:].T, TINT_AMONG_CARDS**2 * len(swatches)
        self._depth = (np.vdot(seen, printed) + belief * min(self.gain, 1)) / (
            np.vdot(printed, printed) + belief
        )
        offsets = tints[:, 0] - self._shown(tints[:, 1])
        self._offset = offsets.sum(axis=0) / len(swatches)
        self._tolerance = TINT_AMONG_CARDS + float(np.abs(offsets - self._offset)[:, 1:].max())

    @cached_property
    def usual_flaws(self) -> Flaws:
        """What the deck's own cards leave unexplained here, or 0. Medians ignore one misread neighbour."""
        flaws = [each.flaws(self) for each in self._swatches]
        _, _, hue, shortfall, _ = _medians(compress(flaws, self._show_hues))
        return _medians(flaws)._replace(hue=hue, shortfall=shortfall)

    def lit(self, printed: Array) -> Array:
        """A picture's features (3 x n x n) in this light's colours."""
        lit: Array = (self.response @ printed.reshape(3, -1)).reshape(printed.shape)
        return lit

    def _shown(self, tints: Array) -> Array:
        shown = tints.copy()
        shown[:, 1:] = tints[:, 1:] @ self.response[1:, 1:].T * self._depth
        return shown

    def discolouring(self, seen_tint: Array, printed_tints: Array, plain: Array) -> Array:
        """How far beyond the tolerance the overall colour seen is from each of these cards'.

        A plain card has nothing else to go by, so its colour counts treble and its brightness a little.
        """
        brightness, red, yellow = (seen_tint - self._offset - self._shown(printed_tints)).T
        error = np.hypot(np.hypot(red, yellow), brightness * plain / 4)
        excess: Array = np.maximum(error - self._tolerance, 0) * np.where(plain, 3, 1)
        return excess

    def looks(self, printed: Array) -> Array:
        """How these cards would look in this light, followed by how the neighbours do."""
        shift = sum(each.seen_tint - each.printed_tint for each in self._swatches) / len(self._swatches)
        lit = printed + np.array(shift, np.float32)[:, None]
        return np.concatenate([lit, [each.look() for each in self._swatches]])


def remoteness(offsets: Array, tints: Array, tint: Array | None) -> Array:
    """How little each card can say of the light on a cell, from its offset in card sides and its colour.

    Cameras and printers change each ink in their own way, so cards of the cell's own colour say most.
    """
    unlikeness = 0 if tint is None else np.hypot(*(tints - tint).T[1:]) / TINT_AMONG_CARDS
    distances: Array = np.hypot(*offsets.T) + unlikeness
    return distances


def _medians(flaws: Iterable[Flaws]) -> Flaws:
    return Flaws(*map(median_low, zip(*(list(flaws) or [Flaws(0, 0, 0, 0, 0)]), strict=True)))
