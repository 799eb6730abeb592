"""Where cards fall on the thumbnail. `span` is always in card sides, and corners in the frame's pixels."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.cards.poses import SQUARE, Array
from vision.scene import Scene
from vision.scene.thumbnails import Mask
from vision.sightings import Corners

Cards = Corners | Sequence[Corners] | Array

CORE = 0.7  # a thumbnail smears a card's edge by about a fifth of a side
SMEAR_PIXELS = 1.6  # of the thumbnail, by which a card and its own shadow spread
OVERHANG = 0.05  # card sides that may be cut off by the picture's edge without harm
_STEPS = np.stack(np.meshgrid(*[np.linspace(-0.5, 0.5, 7)] * 2), -1).reshape(-1, 1, 2)
_WEIGHTS = np.prod(0.5 + 2 * _STEPS * SQUARE, axis=-1)  # of the four corners, for each of 7 x 7 points


def outlines(scene: Scene, cards: Cards, span: float) -> Array:
    corners = (np.reshape(cards, (-1, 4, 2)) + 0.5) * scene.scale - 0.5
    middles = corners.mean(1, keepdims=True)
    return np.asarray(middles + (corners - middles) * span)


def middle(scene: Scene, card: Cards) -> complex:
    return complex(*outlines(scene, card, 0)[0, 0])


def points(scene: Scene, cards: Cards, span: float = CORE) -> tuple[Array, Array]:
    """An index of thumbnail pixels spread over each card, a row for each card."""
    corners, (height, width) = outlines(scene, cards, span), scene.shape
    columns, rows = (np.rint(corners[..., axis] @ _WEIGHTS.T).astype(int) for axis in (0, 1))
    return rows.clip(0, height - 1), columns.clip(0, width - 1)


def footprint(scene: Scene, cards: Cards, span: float = 1, smears: float = 0) -> Mask:
    mask = np.zeros(scene.shape, np.uint8)
    # A remembered card may lie anywhere, but drawing takes integers, here sixteenths of a pixel.
    corners = outlines(scene, cards, span + 2 * smears * SMEAR_PIXELS / scene.side).clip(-1e4, 1e4)
    for outline in np.rint(16 * corners).astype(np.int32):
        cv2.fillConvexPoly(mask, outline, (1,), cv2.LINE_8, 4)
    return mask


def in_picture(scene: Scene, cards: Cards) -> Array:
    """For each card, whether it lies inside the picture."""
    corners = outlines(scene, cards, 1 - 2 * OVERHANG) + 0.5
    return np.asarray(((corners >= 0) & (corners <= scene.shape[::-1])).all((1, 2)))
