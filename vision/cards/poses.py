"""Where a card lies: a homography from the card's square, centred and one unit wide, to pixels."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.sightings import Corners

Array = NDArray[Any]
Pose = NDArray[Any]  # 3 x 3

SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])


def similarity(x: float = 0, y: float = 0, scale: float = 1, angle: float = 0) -> Pose:
    """Scale, turn clockwise by `angle` radians, then move."""
    cos, sin = scale * np.cos(angle), scale * np.sin(angle)
    return np.array([(cos, -sin, x), (sin, cos, y), (0, 0, 1)])


QUARTER_TURNS = np.array([similarity(angle=turn * np.pi / 2) for turn in range(4)]).round()


def project(pose: Pose, points: Array) -> Array:
    mapped = points @ pose[:, :2].T + pose[:, 2]
    projected: Array = mapped[..., :2] / mapped[..., 2:]
    return projected


def pose_of(corners: Corners | Array) -> Pose:
    return cv2.getPerspectiveTransform(SQUARE.astype(np.float32), np.array(corners, np.float32))


def corners_of(pose: Pose) -> Corners:
    a, b, c, d = ((x, y) for x, y in project(pose, SQUARE).tolist())
    return a, b, c, d


def centre_of(pose: Pose) -> Array:
    centre: Array = pose[:2, 2] / pose[2, 2]
    return centre


def axes_of(pose: Pose) -> Array:
    """The card's right and down, in pixels at its centre, as columns."""
    axes: Array = (pose[:2, :2] - centre_of(pose)[:, None] * pose[2, :2]) / pose[2, 2]
    return axes


def side_of(pose: Pose) -> float:
    (a, b), (c, d) = axes_of(pose).tolist()
    return float(abs(a * d - b * c) ** 0.5)


def squareness(axes: Array) -> float:
    """1 for axes that make a square, and less the more it is squashed."""
    longest, shortest = np.linalg.svd(axes, compute_uv=False)
    return float(shortest / longest)


def share_inside(pose: Pose, image: Array) -> float:
    """How much of the card lies within the picture."""
    corners = project(pose, SQUARE)
    height, width = image.shape[:2]
    if corners.min() >= -1 and corners[:, 0].max() <= width and corners[:, 1].max() <= height:
        return 1.0
    steps = np.linspace(-0.475, 0.475, 20)
    points = project(pose, np.dstack(np.meshgrid(steps, steps)))
    return float(((points >= -1) & (points <= (width, height))).all(axis=-1).mean())


def turns_to_upright(axes: Array) -> int:
    """The quarter turns that bring these axes nearest to the picture's right and down."""
    (a, b), (c, d) = axes / np.linalg.norm(axes, axis=0)
    return round(-float(np.arctan2(c - b, a + d)) / (np.pi / 2)) % 4
