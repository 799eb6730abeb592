"""Cheap questions about how a place looks: as it did, or like the table?"""

import cv2
import numpy as np

from vision.cards.features import straighten
from vision.cards.poses import Array, pose_of
from vision.scene import Scene
from vision.scene.thumbnails import Mask
from vision.sightings import Corners, Image

KEPT_PIXELS = 144  # of the picture kept of each card: enough to teach the deck with
SIGNATURE_PIXELS = 20
# Correlations between signatures. Another card of the deck seldom reaches 0.85, and a change of lamp leaves
# 0.95. A card still resembles itself through a deep blur or glare, and bare table never resembles it.
UNCHANGED, SAME_LOOK, RESEMBLES = 0.98, 0.9, 0.6
TABLE_TINT, TABLE_SHADE = 0.07, 0.16  # in log units: a soft shadow may lie on a place and not around it
TABLE_SAMPLES = 150
LOG_FLOOR = 16  # grey levels added before a logarithm, so that noise in the dark counts for little


def picture_of(image: Image, corners: Corners | Array, pixels: int = KEPT_PIXELS, span: float = 1) -> Image:
    return straighten(image, pose_of(corners), pixels, span)


def signature_of(image: Image, corners: Corners | Array) -> Array:
    """A unit vector that stands for the drawing at a place, whatever the lamp."""
    logs = np.log(picture_of(image, corners, SIGNATURE_PIXELS, 0.85) + np.float32(LOG_FLOOR))
    drawing = (cv2.GaussianBlur(logs, (3, 3), 0) - cv2.blur(logs, (9, 9))).ravel()
    return np.asarray(drawing / (np.linalg.norm(drawing) + 1e-6))


def alike_at_any_turn(signature: Array, other: Array) -> bool:
    picture = other.reshape(SIGNATURE_PIXELS, SIGNATURE_PIXELS, 3)
    return any(signature @ np.rot90(picture, turn).ravel() > RESEMBLES for turn in range(4))


def table_colours(scene: Scene, place: complex, free: Mask) -> Array:
    """The colours of the free table: that nearest to a place, and a little of all the rest."""
    rows, columns = (2 * each for each in np.nonzero(free[::2, ::2]))
    nearest = np.argsort(np.abs(columns + 1j * rows - place))
    nearest = np.append(nearest[: TABLE_SAMPLES // 2], nearest[:: len(nearest) // TABLE_SAMPLES + 1])
    return np.asarray(scene.difference.before[rows[nearest], columns[nearest]])


def among(pixels: Array, colours: Array, least: int = 1) -> Array:
    """For each pixel, whether at least so many of these colours are like it."""
    seen, known = (_shade_and_tints(each) for each in (pixels, colours))
    return np.asarray((np.abs(seen[:, :, None] - known[:, None]).max(0) < 1).sum(1) >= least)


def _shade_and_tints(colours: Array) -> Array:
    blue, green, red = np.log(np.minimum(colours, 255).astype(np.float32) + LOG_FLOOR).T
    return np.array([green / TABLE_SHADE, (red - green) / TABLE_TINT, (blue - green) / TABLE_TINT])
