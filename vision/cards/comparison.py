"""The last, close comparison of a cell with the few cards that it might be."""

from collections.abc import Callable, Iterable
from functools import cached_property

import cv2
import numpy as np

from vision.cards.features import (
    CHANNEL_WEIGHTS,
    blurred,
    correlation,
    rim_weights,
    with_grain,
    without_light,
)
from vision.cards.flaws import Flaws, blur_of, colour_flaws, line_flaw, mark_flaw, shadow_edges
from vision.cards.lighting import Lighting, Swatch
from vision.cards.poses import SQUARE, Array, Pose, similarity
from vision.cards.templates import FINE, FINE_INNER, Templates

DETAIL = 0.06 * FINE  # finer than this is line work, and coarser is patches of colour
NOISE = 0.003  # a difference between two pictures that is too small to see in a cell
FLOOR = 0.3  # of the card's art, added to the art at a spot before dividing by it: bare paper is only noise
_SHAPE = (3, FINE_INNER, FINE_INNER)
_WEIGHTS = rim_weights(FINE_INNER)
_AREA = float(_WEIGHTS.sum())
_PLACES = (np.indices((FINE_INNER, FINE_INNER)).T - (FINE_INNER - 1) / 2) / FINE  # x and y, in card sides
_TO_PATCH = similarity((FINE_INNER - 1) / 2, (FINE_INNER - 1) / 2, FINE)


class Fit:
    """How well one card explains a cell. The dearer measures are worked out only if they are asked for."""

    def __init__(
        self, deck: Templates, card: int, pair: Array, raw: Array, lighting: Lighting, cost: float
    ) -> None:
        """`pair` is the cell and the picture, without light, and `raw` is their brightness, shading and all.

        `cost` is the score lost for a wrong overall colour.
        """
        self._deck, self._pair, self._raw, self._lighting = deck, pair, raw, lighting
        self.covers: Iterable[Array] = ()  # the corners of cards that may lie over its rim, in its own sides
        self.card, self.cost, self.plain = card, cost, bool(deck.plain[card])
        seen, printed = self._seen, self._printed = pair
        lit = self._lit = lighting.lit(printed)
        faint, weighted = deck.grain**2 * _AREA, lit * _WEIGHTS
        self._gain = max(float((np.vdot(seen, weighted) + faint) / (np.vdot(lit, weighted) + faint)), 0.15)
        self.seen = seen / self._gain  # as strong as the picture
        softening = blurred(lit, 0.6 * DETAIL) - lit
        weighted = softening * _WEIGHTS
        # For each channel, since cameras blur colour more than brightness.
        blur = (_dots(self.seen - lit, weighted) / (_dots(softening, weighted) + faint / 50)).clip(-1, 2)
        self.shown = lit + blur[:, None, None] * softening  # the picture, in this light and focus

    @cached_property
    def score(self) -> float:
        """The correlation of brightness and colour together."""
        grain = (self._deck.grain * FINE_INNER * self._lighting.gain) ** 2 * self.plain
        return correlation(self._seen, self.shown * self._lighting.gain, grain) - self.cost

    @cached_property
    def contrast(self) -> float:
        """1 when the art is as strong as on the cards around it."""
        lengths = np.linalg.norm(self.shown) * np.linalg.norm(self._printed) * self._lighting.gain
        return float(np.vdot(self._seen, self.shown) / (lengths + 1e-9))

    @cached_property
    def detail(self) -> float:
        """The correlation of the line work alone, which patterned tables do not imitate."""
        if self.plain:
            return 0
        brightness = np.array([self._seen[0], self.shown[0]])
        seen, shown = brightness - blurred(brightness, DETAIL)
        return correlation(seen, shown)

    @cached_property
    def flaws(self) -> Flaws:
        seen, response, grain = self.seen.copy(), self._lighting.response, self._deck.grain
        for corners in self.covers:
            places = (_PLACES - corners.mean(axis=0)) @ np.linalg.inv(SQUARE.T @ corners)
            under = np.abs(places).max(axis=2) < 0.53  # with the blur of its edge
            seen[:, under] = self.shown[:, under]
        if self.score < 0.97:  # a better fit leaves no shadow to take out
            seen[0] -= shadow_edges(self._raw[0] - self._raw[1] * self._gain) / self._gain
        # Cards of one hue each show the light too roughly to tell red from orange: take those as printed.
        colours = self.shown if self._lighting.motley else self.shown - self._lit + self._printed
        return Flaws(
            line_flaw(seen, self.shown, grain),
            mark_flaw(seen - self.shown, response @ self._deck.palette @ response.T, grain),
            *colour_flaws(seen, colours, grain, self.cost),
            0 if self.plain else blur_of(self._seen[0], self._printed[0], grain),
        )

    @property
    def mirrored(self) -> bool:
        """Whether the picture would fit clearly better if it were mirrored."""
        seen, shown = self.seen * _WEIGHTS, self.shown * _WEIGHTS
        across = shown.swapaxes(1, 2)
        mirrors = np.array([shown[:, ::-1], shown[:, :, ::-1], across, across[:, ::-1, ::-1]])
        best = mirrors[(mirrors.reshape(4, -1) @ seen.ravel()).argmax()]
        return not self.plain and 1.01 - correlation(seen, best) < 0.75 * (1.01 - correlation(seen, shown))

    def swatch(self, seen_tint: Array, look: Callable[[], Array], sure: bool) -> Swatch:
        pair = self._pair[::-1].reshape(2, 3, -1)
        tint = self._deck.tints[self.card]
        return Swatch(pair @ pair[0].T, tint, seen_tint, look, self.score, self._flaws_under, sure)

    def _flaws_under(self, lighting: Lighting) -> Flaws:
        """The flaws in the light that the card was read in, or in this one if none was known."""
        if self._lighting.known:
            return self.flaws
        return Fit(self._deck, self.card, self._pair, self._raw, lighting, 0).flaws


def fits_of(deck: Templates, seen: Array, cards: Array, lighting: Lighting, costs: Array) -> list[Fit]:
    """`seen` has the cell's features as aligned to each of the cards: count x 3 x n x n."""
    both = np.array([seen, deck.fine.pictures[cards]])
    flat = without_light(both.reshape(-1, *_SHAPE), FINE).reshape(both.shape)
    return [
        Fit(deck, card, flat[:, k], both[:, k, 0], lighting, float(costs[k])) for k, card in enumerate(cards)
    ]


class Ranking:
    """Compares the candidates for one cell with each other."""

    def __init__(self, fits: list[Fit], grain: float) -> None:
        self._costs = np.array([each.cost for each in fits])
        patches = np.array([each.seen for each in fits] + [each.shown for each in fits])
        seen, shown = _evened(patches, grain).reshape(2, len(fits), -1)
        self.scores: Array = np.einsum("kp,kp->k", seen, shown) - self._costs
        self._seen, self._shown = seen[:, :-1].reshape(-1, *_SHAPE), shown[:, :-1].reshape(-1, *_SHAPE)

    def lean(self, best: int, rival: int, warps: Array) -> float:
        """Where two candidates differ most: 1 if the cell shows the best, and -1 if it shows the rival."""
        seen, shown = self._seen[best], self._shown[best]
        other = _overlaid(self._shown[rival], np.linalg.solve(warps[rival], warps[best]))
        difference = shown - other
        energy = blurred(np.square(difference).sum(axis=0), DETAIL)
        telling = difference * energy / (energy.max() + 1e-12)
        from_halfway = 2 * seen / max(float(self.scores[best] + self._costs[best]), 0.5) - shown - other
        by_tint = 2 * (self._costs[rival] - self._costs[best])
        return float((np.vdot(from_halfway, telling) + by_tint) / (np.vdot(difference, telling) + NOISE))


def _evened(rows: Array, grain: float) -> Array:
    """Bold parts toned down, so that a faint road or icon counts beside a bold shape or a shadow's edge."""
    patches = rows * CHANNEL_WEIGHTS[:, None, None]
    energy = blurred(np.einsum("kcij,kcij->kij", patches, patches), DETAIL * 4 / 3)
    energy += FLOOR * energy.mean(axis=(1, 2), keepdims=True) + grain**2
    even = patches * (_WEIGHTS / np.sqrt(np.sqrt(energy)))[:, None]
    return with_grain(even.reshape(len(rows), -1), grain**0.5 * FINE_INNER / 2)


def _dots(one: Array, other: Array) -> Array:
    dots: Array = np.einsum("cij,cij->c", one, other)
    return dots


def _overlaid(picture: Array, warp: Pose) -> Array:
    moved: Array = cv2.warpAffine(
        cv2.merge(list(picture)),
        (_TO_PATCH @ warp @ np.linalg.inv(_TO_PATCH))[:2],
        _SHAPE[1:],
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return moved.transpose(2, 0, 1)
