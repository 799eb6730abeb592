"""What has changed since the table was last at rest, cell by cell."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.dice.motion import NEIGHBOURS, TREMBLE, largest, ranges
from vision.dice.pyramid import Array, median
from vision.sightings import Image

Box = tuple[int, int, int, int]  # left, top, right, bottom, in pixels

_CHANGED = 22  # grey levels between a hand and the table
_NEW_DETAIL = 9  # grey levels by which a cell changed more than its neighbours: one pip on a white table
_EDGE = 14  # grey levels from cell to cell: a shadow's edge is softer
_BOLD_EDGE = 40  # grey levels from cell to cell: well above noise
_MANY_EDGES = 300  # cells: more than a few small dice have
_STEADY = 0.1  # the share of its contrast by which an edge changes under a steady camera
_LONGEST_DIE = 30  # cells
_SOLID = 7  # of the nine cells in a block: a line fills six at most
_ARM_AREAS = (0.004, 0.7)  # of the picture: from two fingertips; any more is a change of light
_BUMPED = 0.6  # of the rows, and of the columns, that have a change in them


@dataclass(frozen=True)
class Changes:
    """Masks of cells."""

    detail: Array  # something with edges came or went; shadows and dimmer light do not count
    arrived: Array  # the part of that which has edges now
    arms: Array  # something large reaches in from outside the picture


def compare(before: Image, now: Image) -> Changes:
    # The exposure may have changed, and the white balance with it.
    gain = median(((now[::8, ::8] + 4.0) / (before[::8, ::8] + 4.0)).reshape(-1, 3), 0)
    before = cv2.transform(before, np.diag(gain))
    changed = largest(cv2.absdiff(now, before)) > _CHANGED
    arms = _arms(before, now, changed) if changed.mean() > _ARM_AREAS[0] else np.zeros_like(changed)
    detail = _new_detail(before, now)
    return Changes(detail, detail & (largest(ranges(now)) > _EDGE), arms)


def _new_detail(old: Image, new: Image) -> Array:
    shared_edges = cv2.min(ranges(old), ranges(new))
    difference = cv2.subtract(new, old, dtype=cv2.CV_16S)
    difference = cv2.convertScaleAbs(difference - cv2.blur(difference, (5, 5)))
    allowance = cv2.convertScaleAbs(shared_edges, alpha=TREMBLE, beta=_NEW_DETAIL)
    detail = largest(difference > allowance)
    edges = largest(shared_edges) > _BOLD_EDGE
    if _has_shifted(largest(difference[edges]), largest(shared_edges[edges])):
        # Every long edge has changed, but only to the colour of a cell beside it.
        novel = largest(cv2.max(_outside(new, old), _outside(old, new)) > allowance)
        _, labels, stats, _ = cv2.connectedComponentsWithStats(grow(detail, 1).astype(np.uint8))
        return _solid(detail & (novel | (stats[:, 2:4].max(1) <= _LONGEST_DIE).take(labels)))
    # A die that lands just where another lay changes only a few pips, so take in what surrounds them.
    whole = _solid(detail)
    altered = edges & (largest(difference) > _CHANGED) & ~grow(whole, 2)
    return whole | grow(altered, _LONGEST_DIE // 4) & edges if altered.any() else whole


def _has_shifted(differences: Array, edges: Array) -> bool:
    """Whether the camera has sagged or trembled, going by the bold edges that both pictures have."""
    return len(edges) > _MANY_EDGES and bool((differences > _STEADY * edges).mean() > 0.1)


def _solid(mask: Array) -> Array:
    """The parts of a mask that are thicker than a line."""
    cells = mask.astype(np.uint8)
    company = cv2.boxFilter(cells, -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT)
    solid: Array = mask & grow(company >= _SOLID, 2)
    return solid


def _outside(cells: Image, others: Image) -> Image:
    """How far each cell's colour lies outside the range of the others around it."""
    above = cv2.subtract(cells, cv2.dilate(others, NEIGHBOURS))
    return cv2.max(above, cv2.subtract(cv2.erode(others, NEIGHBOURS), cells))


def _arms(old: Image, new: Image, changed: Array) -> Array:
    ratio = (new[changed] + 4.0) / (old[changed] + 4.0)
    lightest, darkest = largest(ratio), -largest(-ratio)
    solid = np.zeros(changed.shape, np.uint8)
    solid[changed] = ~((lightest < 1) & (darkest > 0.45) & (darkest > 0.85 * lightest))  # not mere shade
    _, labels, stats, _ = cv2.connectedComponentsWithStats(
        cv2.morphologyEx(solid, cv2.MORPH_CLOSE, NEIGHBOURS)
    )
    arms = np.zeros_like(changed)
    for label in set(_border(labels).tolist()):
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
    return [
        tuple((np.array([x, y, x + w, y + h]) * scale).round().astype(int).tolist())
        for x, y, w, h, _ in parts
    ]


def bump(before: Image, now: Image, changes: Changes) -> complex:
    """How many cells the whole picture has slid, if that explains most of the changes."""
    # A lone die thrown elsewhere on a plain table also looks like a slide, but only a bump stirs every part.
    if min(changes.detail.any(0).mean(), changes.detail.any(1).mean()) < _BUMPED:
        return 0
    old, new = (cv2.cvtColor(cells, cv2.COLOR_BGR2GRAY).astype(np.float32) for cells in (before, now))
    shift = complex(*cv2.phaseCorrelate(old, new, cv2.createHanningWindow(old.shape[::-1], cv2.CV_32F))[0])
    if abs(shift) < 1 or _new_detail(slid(before, shift, now), now).mean() > changes.detail.mean() / 2:
        return 0
    return shift


def slid(picture: Image, shift: complex, behind: Image) -> Image:
    """A picture moved over another, which shows at the edges."""
    move = np.array([[1, 0, shift.real], [0, 1, shift.imag]])
    return cv2.warpAffine(
        picture, move, picture.shape[1::-1], behind.copy(), borderMode=cv2.BORDER_TRANSPARENT
    )
