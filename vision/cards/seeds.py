"""Finds likely cards at any position and angle, for a closer reading to confirm.

Outlines vanish when cards touch and flat art has few keypoints, so this compares a small disc at every
position with every card at every angle, and keeps that cheap by discarding positions in stages.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision.cards.features import CHANNEL_WEIGHTS, features_everywhere, unit
from vision.cards.poses import SQUARE, Array, Pose, project, similarity
from vision.cards.reading import ANYWHERE
from vision.cards.templates import FINE, MIDDLE, Templates
from vision.sightings import Image

PER_SIDE = MIDDLE // 2  # pixels to a card's side
DISC = 8  # pixels across the disc that is compared
ANGLES = 24
COMPONENTS = 40  # of the discs' principal components; the rest is mostly noise
ARCHETYPES = 192  # discs that stand for all the others in the first comparison
FAINTEST = 0.35  # of the faintest card's contrast: anything flatter is bare table
BOLDEST = 1.2  # of the contrast of the deck's bolder cards: beyond it, a spot is likelier a patterned cloth
BATCH = 512  # discs at a time, which fit a small processor's cache

_X, _Y = (each.ravel() - (DISC - 1) / 2 for each in np.meshgrid(np.arange(DISC), np.arange(DISC)))
_INSIDE = np.hypot(_X, _Y) < DISC / 2 + 0.35


@dataclass(frozen=True)
class Effort:
    """How many positions survive each stage."""

    rarest: int  # by colour; these are compared with the archetypes
    likest: int  # these with every card at every angle
    peaks: int  # these are aligned
    cards: int  # and so are this many cards, each at its own best position


QUICK = Effort(6_000, 600, 16, 12)  # for each size in turn, when any one card will do
WIDE = Effort(80_000, 1_000, 24, 12)  # at the known size, for every card left
THOROUGH = Effort(80_000, 3_000, 50, 40)  # before saying that there are no cards


@dataclass(frozen=True)
class Seed:
    score: float
    pose: Pose


class Halvings:
    """A picture and its halvings, made as they are needed."""

    def __init__(self, image: Image) -> None:
        self._levels = [image]
        self.height, self.width = int(image.shape[0]), int(image.shape[1])

    def places(self, side: float) -> float:
        """How many discs there are to compare, for cards of this size."""
        return (self.width * PER_SIDE / side - DISC + 1) * (self.height * PER_SIDE / side - DISC + 1)

    def at(self, width: int, height: int) -> Image:
        level = max(int(np.log2(self.width / width) + 0.2), 0)
        while len(self._levels) <= level:
            self._levels.append(
                cv2.resize(self._levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            )
        return cv2.resize(self._levels[level], (width, height), interpolation=cv2.INTER_LINEAR)


class Seeder:
    def __init__(self, deck: Templates) -> None:
        self._deck = deck
        # A draw pile says nothing of where the board is, and a plain card would fit any bare table.
        faces = ~(deck.learnt | deck.plain | [each.ignored for each in deck.references])
        self._cards = np.intersect1d(deck.cards, np.flatnonzero(faces)) if faces.any() else deck.cards[:1]
        self._weights, trends = _weights_and_trends()
        discs = np.concatenate([_turned_discs(deck.features[card]) for card in self._cards]) * self._weights
        discs -= discs @ trends @ trends.T
        contrasts = np.linalg.norm(discs, axis=1)
        self._faintest = FAINTEST * float(contrasts.min()) / DISC
        self._boldest = BOLDEST * float(np.percentile(contrasts, 90)) + 1e-3
        discs = unit(discs)
        basis = np.linalg.eigh(discs.T @ discs)[1][:, -COMPONENTS:]
        basis -= trends @ (trends.T @ basis)  # a tiny deck has fewer components than are asked for
        self._projection = np.hstack([basis, trends]) * self._weights[:, None]
        self._discs = discs @ basis
        self._archetypes = _spread_out(self._discs)

    def seeds(self, halvings: Halvings, side: float, known: Sequence[Pose], effort: Effort) -> list[Seed]:
        """The best places for a card within about 15% of `side` pixels, away from the known cards.

        The picture is only ever shrunk, so the cost is bounded by its size whatever `side` is.
        """
        if not side >= MIDDLE:
            return []
        width, height = round(halvings.width * PER_SIDE / side), round(halvings.height * PER_SIDE / side)
        if min(width, height) < DISC:
            return []
        picture = halvings.at(2 * width, 2 * height)
        wide, tall = halvings.width / (2 * width), halvings.height / (2 * height)
        to_picture = np.array([(wide, 0, (wide - 1) / 2), (0, tall, (tall - 1) / 2), (0, 0, 1)])
        middle = features_everywhere(picture, MIDDLE)
        level = cv2.GaussianBlur(
            cv2.resize(middle, (width, height), interpolation=cv2.INTER_AREA), (3, 3), 0.55
        )
        from_picture = np.linalg.inv(to_picture @ similarity(DISC - 0.5, DISC - 0.5, 2))
        down, across = self._busy_places(level, [from_picture @ pose for pose in known], effort.rarest)
        if not len(down):
            return []
        cards, warps = self._peaks(level, down, across, effort)
        middle = cv2.GaussianBlur(middle, (3, 3), 0.5)
        warps = self._deck.middle.align(middle, cards, warps, warps, ANYWHERE, steps=4)
        scores = self._deck.middle.scores(middle, cards, warps)
        return [Seed(score, pose) for score, pose in zip(scores.tolist(), to_picture @ warps, strict=True)]

    def _busy_places(self, level: Array, known: Sequence[Pose], most: int) -> tuple[Array, Array]:
        """Top left corners of the discs that have contrast, and the colours least like the table's."""
        variation = level - cv2.blur(level, (DISC - 1, DISC - 1))
        busy = _over_discs(cv2.transform(variation * variation, np.ones((1, 3)))) > self._faintest**2
        free = busy.astype(np.uint8)
        for pose in known:
            cv2.fillConvexPoly(free, project(pose, SQUARE * 1.5).round().astype(np.int32), (0,))
        places = np.flatnonzero(free)
        if len(places) > most:
            places = places[_largest(_over_discs(_rarity(level)).ravel()[places], most)]
        down, across = np.divmod(places, free.shape[1])
        return down, across

    def _discs_at(self, level: Array, down: Array, across: Array) -> Array:
        """The picture's discs as components, scaled so that a product with a card's is their correlation."""
        rows = sliding_window_view(level.reshape(len(level), -1), (DISC, 3 * DISC))
        windows = rows[down, 3 * across].reshape(len(down), -1)
        projected = windows @ self._projection
        trends = projected[:, COMPONENTS:]
        energy = np.square(windows, out=windows) @ self._weights**2 - np.einsum("ij,ij->i", trends, trends)
        contrast = np.sqrt(np.maximum(energy, 1e-3))
        handicap = np.maximum(contrast / self._boldest, 1) ** 0.5
        discs: Array = projected[:, :COMPONENTS] / (contrast * handicap)[:, None]
        return discs

    def _peaks(self, level: Array, down: Array, across: Array, effort: Effort) -> tuple[Array, Array]:
        """The best card at each of the best places, and its warp into a picture twice the level's size."""
        if len(down) > effort.likest:
            batches = (np.s_[start : start + BATCH] for start in range(0, len(down), BATCH))
            likeness = [
                (self._archetypes @ self._discs_at(level, down[each], across[each]).T).max(axis=0)
                for each in batches
            ]
            likest = _largest(np.concatenate(likeness), effort.likest)
            down, across = down[likest], across[likest]
        discs = self._discs_at(level, down, across)
        table = discs @ self._discs.T
        best = table.argmax(axis=1)
        scores = table[np.arange(len(best)), best]
        heat = np.full(level.shape[:2], -1, np.float32)
        heat[down, across] = scores
        peaks = np.flatnonzero(scores >= cv2.dilate(heat, np.ones((5, 5), np.uint8))[down, across])
        peaks = peaks[_largest(scores[peaks], effort.peaks)]
        rows = best[peaks]
        # The best card at this resolution may be the wrong one, so others get their best place too.
        by_card = table.max(axis=0).reshape(-1, ANGLES)
        others = _largest(by_card.max(axis=1), effort.cards)
        others = others * ANGLES + by_card[others].argmax(axis=1)
        peaks, rows = np.unique([[*peaks, *table[:, others].argmax(axis=0)], [*rows, *others]], axis=1)
        cards, angles = np.divmod(rows, ANGLES)
        warps = [
            similarity(2 * x + DISC - 0.5, 2 * y + DISC - 0.5, MIDDLE, angle * 2 * np.pi / ANGLES)
            for x, y, angle in zip(across[peaks], down[peaks], angles, strict=True)
        ]
        return self._cards[cards], np.array(warps)


def _largest(values: Array, count: int) -> Array:
    return np.argpartition(-values, min(count, len(values) - 1))[:count]


def _rarity(level: Array) -> Array:
    """How unusual each pixel's colour is in this picture."""
    bins = (
        ((level + np.array([-2, 1, 1], np.float32)) * np.array([4, 8, 8], np.float32))
        .clip(0, 15)
        .astype(np.int16)
    )
    colours = bins[..., 0] * 256 + bins[..., 1] * 16 + bins[..., 2]
    rarity: Array = -np.log(np.bincount(colours.ravel()) + 1, dtype=np.float32)[colours]
    return rarity


def _over_discs(plane: Array) -> Array:
    """The mean over the middle of each disc, indexed by its top left corner."""
    means = cv2.blur(plane, (DISC - 2, DISC - 2))[DISC // 2 :, DISC // 2 :]
    return means[: plane.shape[0] - DISC + 1, : plane.shape[1] - DISC + 1]


def _weights_and_trends() -> tuple[Array, Array]:
    """Each feature's weight in a disc, and as columns what light adds: a colour and a slope in brightness."""
    weights = np.outer(_INSIDE, CHANNEL_WEIGHTS).ravel()
    brightness, red, yellow = np.eye(3)
    shapes = [(1, brightness), (_X, brightness), (_Y, brightness), (1, red), (1, yellow)]
    trends = unit(np.array([np.outer(shape * _INSIDE, channel).ravel() for shape, channel in shapes], float))
    return weights.astype(np.float32), trends.T.astype(np.float32)


def _turned_discs(features: Array) -> Array:
    angles = np.arange(ANGLES)[:, None] * 2 * np.pi / ANGLES
    scale, middle = FINE / PER_SIDE, (FINE - 1) / 2
    across = ((_X * np.cos(angles) + _Y * np.sin(angles)) * scale + middle).astype(np.float32)
    down = ((_Y * np.cos(angles) - _X * np.sin(angles)) * scale + middle).astype(np.float32)
    soft = cv2.GaussianBlur(features, (0, 0), 0.6 * scale)
    return cv2.remap(soft, across, down, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE).reshape(ANGLES, -1)


def _spread_out(discs: Array) -> Array:
    """Archetypes that leave no disc far from one: each is the disc least like those before it."""
    chosen, nearest = [], np.full(len(discs), -1.0, np.float32)
    for _ in range(min(ARCHETYPES, len(discs))):
        chosen.append(discs[nearest.argmin()])
        nearest = np.maximum(nearest, discs @ chosen[-1])
    # Then each moves to the middle of the discs that it stands for.
    archetypes = np.array(chosen)
    sums = np.zeros_like(archetypes)
    np.add.at(sums, (discs @ archetypes.T).argmax(axis=1), discs)
    return unit(sums)
