"""Lines as they are stored and shown: upright for the drawer, filling a square, strong or faint."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import cv2
import numpy as np

from companion.games.nobjects.strokes import SPACING, FingerLine
from vision.scene.thumbnails import Array

Picture = list[dict[str, Any]]  # strokes, each {"strength", "seconds", "points"}

SIDE = 1000  # of the square
MOST_PICTURES, MOST_POINTS = 9, 3000  # in a round
PRECISION = 2  # of SIDE: points that matter less are left out
# One camera cannot tell touching from hovering, so strength goes by speed, against the drawer's usual pace.
STRENGTHS = (1.0, 0.5, 0.15)
HURRIED = (2.0, 2.6)  # times that pace, beyond which a line is the next fainter
PACE = 6, 28  # finger widths a second: the least and the most that it is taken to be


def picture_of(lines: Sequence[FingerLine], down: complex) -> Picture:
    """`down` is the direction in which the drawer sits."""
    points, speeds = (
        np.concatenate([getattr(line, name) for line in lines]) for name in ("points", "speeds")
    )
    turn = 1j / down
    corners = _pairs(points * turn)
    low, high = corners.min(0), corners.max(0)
    scale, pace = SIDE / (high - low).max(), np.clip(_usual(speeds), *PACE)
    strokes = []
    for line in lines:
        placed = (_pairs(line.points * turn) - (low + high) / 2) * scale + SIDE / 2
        faintness = np.searchsorted(HURRIED, line.speeds[1:] / pace)
        for first, last in pairwise([0, *np.flatnonzero(np.diff(faintness)) + 1, len(faintness)]):
            part = placed[first : last + 1].astype(np.float32)
            part[-1] += 0.01  # OpenCV would drop the last side of a line that ends just where it began
            kept = cv2.approxPolyDP(part, PRECISION, False)
            strokes.append(
                {
                    "strength": STRENGTHS[faintness[first]],
                    "seconds": round(float((SPACING / line.speeds[first:last]).sum()), 2),
                    "points": kept.reshape(-1, 2).round().astype(int).tolist(),
                }
            )
    return strokes


def within_limits(pictures: Sequence[Picture]) -> list[Picture]:
    """The latest pictures and strokes come first, since the last is the one that was guessed."""
    kept: list[Picture] = []
    room = MOST_POINTS
    for picture in reversed(pictures[-MOST_PICTURES:]):
        strokes: Picture = []
        for stroke in reversed(picture):
            if room > 1 and len(points := stroke["points"][-room:]) > 1:
                strokes.insert(0, {**stroke, "points": points})
                room -= len(points)
        if strokes:
            kept.insert(0, strokes)
    return kept


def _usual(speeds: Array) -> float:
    """The speed that is not passed for most of the time. Quick travel takes little, however far it goes."""
    ordered = np.sort(speeds)
    seconds = np.cumsum(1 / ordered)
    return float(ordered[np.searchsorted(seconds, seconds[-1] * 2 / 3)])


def _pairs(points: Array) -> Array:
    return np.stack([points.real, points.imag], 1)
