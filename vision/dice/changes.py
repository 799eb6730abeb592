"""What has changed since the table was last at rest, cell by cell."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.dice.motion import CELL, NEIGHBOURS, TREMBLE, largest, ranges
from vision.dice.pyramid import Array
from vision.sightings import Image

Box = tuple[int, int, int, int]  # left, top, right, bottom, in pixels

_CHANGED = 22  # grey levels between a hand and the table
_NEW_DETAIL = 9  # grey levels by which a cell changed more than its neighbours: one pip on a white table
_EDGE = 14  # grey levels from cell to cell: a shadow's edge is softer
_LONGEST_DIE = 30  # cells
_SOLID = 7  # of the nine cells in a block: a line fills six at most
_ARM_AREAS = (0.004, 0.7)  # of the picture: from two fingertips; any more is a change of light
_BUMPED = 0.02  # of the picture changed in detail: more than any handful of dice


@dataclass(frozen=True)
class Changes:
    """Masks of cells."""

    detail: Array  # something with edges came or went; shadows and dimmer light do not count
    arrived: Array  # the part of that which has edges now
    arms: Array  # something large reaches in from outside the picture


def compare(before: Image, now: Image) -> Changes:
    # The exposure may have changed, and the white balance with it.
    gain = np.median((now[::8, ::8] + 4.0) / (before[::8, ::8] + 4.0), (0, 1))
    before = cv2.transform(before, np.diag(gain))
    changed = largest(cv2.absdiff(now, before)) > _CHANGED
    arms = _arms(before, now, changed) if changed.mean() > _ARM_AREAS[0] else np.zeros_like(changed)
    detail = _new_detail(before, now)
    return Changes(detail, detail & (largest(ranges(now)) > _EDGE), arms)


def _new_detail(old: Image, new: Image) -> Array:
    allowance = cv2.convertScaleAbs(cv2.min(ranges(old), ranges(new)), alpha=TREMBLE, beta=_NEW_DETAIL)
    difference = cv2.subtract(new, old, dtype=cv2.CV_16S)
    detail = largest(cv2.convertScaleAbs(difference - cv2.blur(difference, (5, 5))) > allowance)
    # When the camera sags, every long edge changes, but only to the colour of a cell beside it.
    novel = largest(cv2.max(_outside(new, old), _outside(old, new)) > allowance)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(grow(detail, 1).astype(np.uint8))
    detail &= novel | (stats[:, 2:4].max(1) <= _LONGEST_DIE).take(labels)
    company = cv2.boxFilter(detail.astype(np.uint8), -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT)
    thicker_than_a_line: Array = detail & grow(company >= _SOLID, 2)
    return thicker_than_a_line


def _outside(cells: Image, others: Image) -> Image:
    """How far each cell's colour lies outside the range of the others around it."""
    above = cv2.subtract(cells, cv2.dilate(others, NEIGHBOURS))
    return cv2.max(above, cv2.subtract(cv2.erode(others, NEIGHBOURS), cells))


def _arms(old: Image, new: Image, changed: Array) -> Array:
    ratio = (new[changed] + 4.0) / (old[changed] + 4.0)
    lightest, darkest = largest(ratio), -largest(-ratio)
    solid = np.zeros(changed.shape, np.uint8)
    solid[changed] = ~((lightest < 1) & (darkest > 0.45) & (darkest > 0.85 * lightest))  # not mere shade
    _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.morphologyEx(solid, cv2.MORPH_CLOSE, NEIGHBOURS))
    arms = np.zeros_like(changed)
    for label in np.unique(_border(labels)):
        if label and _ARM_AREAS[0] < stats[label, cv2.CC_STAT_AREA] / changed.size < _ARM_AREAS[1]:
            shape = (labels == label).astype(np.uint8)
            # An arm that has left changes the same cells, but its outline is in the old picture.
            rim = ranges(shape) > 0
            sharper = largest(ranges(new)[rim]).astype(int) - largest(ranges(old)[rim])
            if (sharper > _EDGE).mean() > max(0.2, (sharper < -_EDGE).mean()):
                outlines, _ = cv2.findContours(shape, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
                arms |= cv2.drawContours(shape, outlines, -1, (1,), cv2.FILLED).astype(bool)
    return arms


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
