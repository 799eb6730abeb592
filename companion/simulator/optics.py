"""Where a point on the table lands in the picture. Table lengths are in card sides."""

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from companion.simulator.conditions import Conditions

Points = NDArray[Any]  # ... x 2
Size = tuple[int, int]  # width, height

FOCAL_LENGTH = 0.8  # in picture widths: a 64 degree lens
UNIT_SQUARE = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])


def turned(points: ArrayLike, degrees: float) -> Points:
    """Points turned clockwise about the origin, as a picture shows them."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    result: Points = np.asarray(points, float) @ np.array([[cos, sin], [-sin, cos]])
    return result


class Optics:
    """A tilted pinhole camera behind a barrel lens."""

    def __init__(self, conditions: Conditions, size: Size, tilt_towards: float) -> None:
        self.size = size
        self._conditions = conditions
        self._towards = tilt_towards
        self._middle = np.array(size) / 2
        self._reach = float(self._middle @ self._middle)
        self._target = np.array(conditions.centre) * (1 + conditions.gap)
        self._squash = math.cos(math.radians(conditions.tilt))
        self._recede = math.sin(math.radians(conditions.tilt)) / (FOCAL_LENGTH * size[0])
        # Away from the camera: how far a thing seems to move for each side that it is above the table.
        self.lean = complex(
            *turned((0, math.tan(math.radians(conditions.tilt))), tilt_towards - conditions.roll)
        )
        flat = turned(np.eye(2), conditions.roll - tilt_towards) * conditions.card_pixels
        self._projection = np.hstack(
            [turned(flat * (1, self._squash), tilt_towards), flat[:, 1:] * self._recede]
        )

    def to_picture(self, points: ArrayLike) -> Points:
        projected = (np.asarray(points) - self._target) @ self._projection
        seen: Points = projected[..., :2] / np.maximum(1 + projected[..., 2:], 0.2)
        if lens := self._conditions.lens:
            # The division model, whose inverse is exact.
            seen *= 2 / (1 + np.sqrt(1 + 4 * lens * (seen**2).sum(-1, keepdims=True) / self._reach))
        seen += self._middle
        return seen

    def to_table(self, pixels: ArrayLike) -> Points:
        conditions = self._conditions
        seen = np.asarray(pixels) - self._middle
        bend = conditions.lens * (seen**2).sum(-1, keepdims=True) / self._reach
        ideal = turned(seen / (1 - bend), -self._towards)
        depth = self._squash / (self._squash - ideal[..., 1:] * self._recede)
        flat = ideal * depth / (1, self._squash) / conditions.card_pixels
        table: Points = turned(flat, self._towards - conditions.roll) + self._target
        return table

    def table_map(self, step: int) -> Points:
        """The table point behind each pixel of a picture `step` times smaller."""
        width, height = self.size
        columns, rows = math.ceil(width / step), math.ceil(height / step)
        xs = (np.arange(columns) + 0.5) * width / columns - 0.5
        ys = (np.arange(rows) + 0.5) * height / rows - 0.5
        return self.to_table(np.stack(np.meshgrid(xs, ys), -1)).astype(np.float32)

    def enlarged(self, coarse: NDArray[Any]) -> NDArray[Any]:
        return cv2.resize(coarse, self.size, interpolation=cv2.INTER_LINEAR)
