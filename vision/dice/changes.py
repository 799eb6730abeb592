"""What has moved, and what has changed since the table was last at rest. Works on cells of a few pixels."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.dice.pyramid import Array
from vision.sightings import Image

CELL = 6  # pixels: the smallest die covers four by four
Box = tuple[int, int, int, int]  # left, top, right, bottom, in pixels

_MOVED = 18  # grey levels in a cell: well above noise and lamp flicker, well below a pip
_CHANGED = 22  # grey levels between a hand and the table
_NEW_DETAIL = 9  # grey levels by which a cell changed more than its neighbours: one pip on a white table
_EDGE = 14  # grey levels from cell to cell: a shadow's edge is softer
_SMALLEST_ARM = 0.004  # of the picture: two fingertips
_BUMPED = 0.02  # of the picture changed in detail: more than any handful of dice
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def shrink(image: Image, shape: tuple[int, ...]) -> Image:
    """The cells of a picture of this shape, from it or from a smaller copy."""
    size = max(shape[1] // CELL, 1), max(shape[0] // CELL, 1)
    # Sixteen pixels of each cell are as good as all of them, at a fifth of the cost.
    finer = cv2.resize(image, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(finer, size, interpolation=cv2.INTER_AREA)


class Motion:
    """When each cell last moved."""

    def __init__(self, cells: Image, time: float) -> None:
        self._anchor = cells.copy()  # each cell as it last moved, so that slow creep adds up
        self._moved_at = np.full(cells.shape[:2], -np.inf)
        self.latest = time

    def see(self, cells: Image, time: float) -> bool:
        """Whether anything moved."""
        calm = cv2.inRange(cv2.absdiff(cells, self._anchor), np.zeros(3), np.full(3, float(_MOVED)))
        if cv2.countNonZero(calm) == calm.size:
            return False
        moved = cv2.bitwise_not(calm)
        cv2.copyTo(cells, moved, self._anchor)
        self._moved_at[moved > 0] = self.latest = time
        return True

    def since(self, time: float) -> Array:
        """A mask of the cells that have moved since then."""
        return self._moved_at > time


@dataclass(frozen=True)
class Changes:
    """Masks of cells."""

    detail: Array  # something with edges came or went; shadows and dimmer light do not count
    arms: Array  # something large reaches in from outside the picture


def compare(before: Image, now: Image) -> Changes:
    old, new = before.astype(np.float32), now.astype(np.float32)
    # The exposure may have changed, and the white balance with it.
    gain = np.median((new[::8, ::8] + 4) / (old[::8, ::8] + 4), (0, 1))
    old = cv2.transform(old, np.diag(gain))
    difference = new - old
    detail = _largest(abs(difference - cv2.blur(difference, (5, 5)))) > _NEW_DETAIL
    changed = _largest(abs(difference)) > _CHANGED
    arms = np.zeros_like(changed)
    if changed.mean() > _SMALLEST_ARM:
        arms = _arms(old, new, changed)
    return Changes(detail, arms)


def _largest(channels: Array) -> Array:
    result: Array = np.maximum(np.maximum(channels[..., 0], channels[..., 1]), channels[..., 2])
    return result


def _arms(old: Array, new: Array, changed: Array) -> Array:
    ratio = (new + 4) / (old + 4)
    lightest, darkest = _largest(ratio), -_largest(-ratio)
    shaded = (lightest < 1) & (darkest > 0.45) & (darkest > 0.85 * lightest)
    solid = cv2.morphologyEx((changed & ~shaded).astype(np.uint8), cv2.MORPH_CLOSE, _NEIGHBOURS)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(solid)
    arms = np.zeros_like(changed)
    for label in np.unique(_border(labels)):
        if label and _SMALLEST_ARM < stats[label, cv2.CC_STAT_AREA] / changed.size < 0.7:
            shape = (labels == label).astype(np.uint8)
            # An arm that has left changes the same cells, but its outline is in the old picture.
            rim = grow(shape, 1) & ~cv2.erode(shape, _NEIGHBOURS).astype(bool)
            sharper = (_edges(new) - _edges(old))[rim]
            if (sharper > _EDGE).mean() > max(0.2, (sharper < -_EDGE).mean()):
                outlines, _ = cv2.findContours(shape, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
                arms |= cv2.drawContours(shape, outlines, -1, (1,), cv2.FILLED).astype(bool)
    return arms


def _edges(cells: Array) -> Array:
    return _largest(cv2.morphologyEx(cells, cv2.MORPH_GRADIENT, _NEIGHBOURS))


def _border(cells: Array) -> Array:
    return np.concatenate([cells[0], cells[-1], cells[:, 0], cells[:, -1]])


def grow(mask: Array, cells: int) -> Array:
    return cv2.dilate(mask.astype(np.uint8), np.ones((2 * cells + 1, 2 * cells + 1), np.uint8)).astype(bool)


def has_island(mask: Array) -> bool:
    """Whether some part of a mask does not reach the edge of the picture."""
    count, labels = cv2.connectedComponents(grow(mask, 2).astype(np.uint8))
    return bool(set(range(1, count)) - set(_border(labels).tolist()))


def boxes_around(mask: Array, margin: int, shape: tuple[int, ...]) -> list[Box]:
    """Boxes that do not overlap, around a mask's parts and `margin` cells beyond them."""
    filled = grow(mask, margin).astype(np.uint8)
    while True:
        parts = cv2.connectedComponentsWithStats(filled)[2][1:].tolist()
        if all(area == width * height for _, _, width, height, area in parts):
            break
        for left, top, width, height, _ in parts:
            filled[top : top + height, left : left + width] = 1
    scale = np.array([shape[1] / mask.shape[1], shape[0] / mask.shape[0]] * 2)
    return [tuple((np.array([x, y, x + w, y + h]) * scale).round().astype(int).tolist()) for x, y, w, h, _ in parts]


def bump(before: Image, now: Image, changes: Changes) -> complex:
    """How far the whole picture has slid, in pixels."""
    if changes.detail.mean() < _BUMPED or changes.arms.any():
        return 0
    old, new = (cv2.cvtColor(cells, cv2.COLOR_BGR2GRAY).astype(np.float32) for cells in (before, now))
    (x, y), strength = cv2.phaseCorrelate(old, new, cv2.createHanningWindow(old.shape[::-1], cv2.CV_32F))
    return complex(x, y) * CELL if strength > 0.2 else 0
