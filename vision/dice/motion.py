"""Follows motion from frame to frame, on cells of a few pixels."""

import cv2
import numpy as np

from vision.dice.pyramid import Array
from vision.sightings import Image

CELL = 6  # pixels: the smallest die covers four by four
NEIGHBOURS = np.ones((3, 3), np.uint8)
TREMBLE = 0.3  # cells that an edge may shift without having stirred
_JOLT = 0.75  # cells that an edge may jump in a frame, as under a camera held in the hand, without moving
_NOISE = 12  # grey levels in a cell: well above the sensor's and a lamp's flicker, well below a pip
_FEWEST_MOVED = 4  # cells: a quarter of the smallest die
_INSIDE = np.s_[2:-2, 2:-2]  # at the very edge, a tremble brings new things into view


def shrink(image: Image, shape: tuple[int, ...]) -> Image:
    """The cells of a picture of this shape, from it or from a smaller copy."""
    size = max(shape[1] // CELL, 1), max(shape[0] // CELL, 1)
    # Sixteen pixels of each cell are as good as all of them, at a fraction of the cost.
    finer = cv2.resize(image, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(finer, size, interpolation=cv2.INTER_AREA)


def ranges(cells: Array) -> Array:
    """How much the colour varies around each cell."""
    return cv2.morphologyEx(cells, cv2.MORPH_GRADIENT, NEIGHBOURS)


def largest(channels: Array) -> Array:
    result: Array = np.maximum(np.maximum(channels[..., 0], channels[..., 1]), channels[..., 2])
    return result


class Clocks:
    """When something last happened to each cell."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._times = np.full(shape, -np.inf)
        self.latest = -np.inf

    def mark(self, mask: Array, time: float) -> None:
        self._times[mask] = self.latest = time

    def since(self, time: float) -> Array:
        return self._times > time


class Motion:
    """Which cells have stirred at all, and which have plainly moved. Soft shadows do neither."""

    def __init__(self, cells: Image) -> None:
        self.stirred, self.moved = Clocks(cells.shape[:2]), Clocks(cells.shape[:2])
        self._hold(cells)

    def _hold(self, cells: Image) -> None:
        # Frames are compared with the last that stirred, so that slow creep adds up.
        self._detail, self._ranges = _detail(cells), ranges(cells)
        self._tremble = cv2.convertScaleAbs(self._ranges, alpha=TREMBLE, beta=_NOISE)

    def see(self, cells: Image, time: float) -> bool:
        """Whether anything stirred."""
        difference = cv2.absdiff(_detail(cells), self._detail)
        excess = cv2.subtract(difference, self._tremble)
        if not excess[_INSIDE].any():
            return False
        self.stirred.mark(largest(excess) > 0, time)
        moved = (
            largest(cv2.subtract(difference, cv2.convertScaleAbs(self._ranges, alpha=_JOLT, beta=_NOISE))) > 0
        )
        if np.count_nonzero(moved[_INSIDE]) >= _FEWEST_MOVED:
            self.moved.mark(moved, time)
        self._hold(cells)
        return True


def _detail(cells: Image) -> Image:
    return cv2.addWeighted(cells, 1, cv2.blur(cells, (5, 5)), -1, 128)
