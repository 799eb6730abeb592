"""What is compared: log brightness and two log colour ratios, which a lamp only shifts."""

import math
from functools import cache

import cv2
import numpy as np

from vision.cards.poses import Array, Pose, axes_of, similarity
from vision.sightings import Image

# Added before the logarithm, as a share of the mean, so that noise in black ink counts for little.
BLACK_FLOOR = 0.35
# Brightness that varies more slowly than this, in card sides, is shadow or glare rather than art.
SHADING_WIDTH = 0.12
# From log blue, green and red to brightness, red against green, and yellow against blue.
OPPONENTS = np.array([(0.25, 0.45, 0.30), (0.0, -0.6, 0.6), (-0.5, 0.25, 0.25)], np.float32)
# Brightness counts for less than colour, since shadows change it and line work varies between printings.
CHANNEL_WEIGHTS = np.array([0.7, 1, 1], np.float32)
_RIM = np.flatnonzero(np.pad(np.zeros((8, 8)), 1, constant_values=1))


def straighten(image: Image, pose: Pose, pixels: int, span: float = 1.0, finest: int = 4) -> Image:
    """The square `span` card sides wide around a pose, seen from straight above."""
    shrink = float(np.abs(axes_of(pose)).max()) * span / pixels
    # Sampled finely, then averaged, against aliasing. Halving is OpenCV's quickest way to average.
    size = pixels * min(1 if shrink < 1.4 else 2 if shrink < 4 else 4, finest)
    corner = span * (0.5 / size - 0.5)
    flat = cv2.warpPerspective(
        image,
        pose @ similarity(corner, corner, span / size),
        (size, size),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return flat if size == pixels else resized(flat, pixels)


def outline_turn(image: Image, pose: Pose) -> float:
    """The angle, within an eighth of a turn, from a pose to the straight edges just around its art."""
    pixels, span = 48, 1.6
    grey = cv2.GaussianBlur(straighten(image, pose, pixels, span).mean(axis=2), (0, 0), 1)
    down, across = np.gradient(grey)
    steps = np.linspace(-span / 2, span / 2, pixels)
    edges = (across + 1j * down)[np.abs(np.hypot(steps, steps[:, None]) - 0.65) < 0.15]
    # Four times an angle is the same for all four sides of a square.
    return float(np.angle((edges**4 / (np.abs(edges) ** 2 + 1e-9)).sum())) / 4


def resized(image: Array, pixels: int) -> Array:
    return cv2.resize(image, (pixels, pixels), interpolation=cv2.INTER_AREA)


def mean_colour(image: Image) -> Array:
    colour: Array = np.array(cv2.mean(image)[:3]) + 4.0  # never zero, even for a black picture
    return colour


def tint_of(colour: Array) -> Array:
    """A mean colour, or each row of them, as the three features."""
    tint: Array = np.log(colour + BLACK_FLOOR / 3 * colour.sum(axis=-1, keepdims=True)) @ OPPONENTS.T
    return tint


def look_of(patches: Image) -> Array:
    """The colours in 10 x 10 patches: five quantiles of each feature, then the median of the rim."""
    pixels = patches.reshape(*patches.shape[:-3], -1, 3).astype(np.float32) + 4
    floor = BLACK_FLOOR * pixels.mean(axis=(-2, -1), keepdims=True)
    planes = OPPONENTS @ np.log(pixels + floor).swapaxes(-1, -2)
    return np.concatenate([np.sort(planes)[..., 10::20], np.sort(planes[..., _RIM])[..., 18:19]], axis=-1)


def features_of(image: Image, mean: Array) -> Array:
    """Height x width x 3 features of a picture whose mean colour, where it matters, is `mean`."""
    balance = np.column_stack([np.diag(1 / mean), BLACK_FLOOR * np.sqrt(mean.max() / mean)])
    return cv2.transform(cv2.log(cv2.transform(image.astype(np.float32), balance)), OPPONENTS)


def features_everywhere(image: Image, per_side: int) -> Array:
    """Much the same features for a whole picture, where the mean is that of each spot's surroundings."""
    window = per_side * 3 // 4 | 1
    colour = image.astype(np.float32)
    floor = cv2.transform(cv2.blur(image, (window, window)), BLACK_FLOOR * (np.eye(3) / 2 + 1 / 6))
    return cv2.transform(cv2.log(cv2.add(colour, cv2.add(floor, (2, 2, 2, 0)), dtype=cv2.CV_32F)), OPPONENTS)


@cache
def blur_matrix(pixels: int, sigma: float) -> Array:
    """`M @ patch @ M.T` blurs a whole stack of patches at once, using no pixel from outside them."""
    steps = np.arange(pixels)
    weights = np.exp(-0.5 * ((steps[:, None] - steps) / sigma) ** 2)
    weights[weights < 1e-6] = 0  # denormal numbers are slow
    matrix: Array = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32, order="F")
    return matrix


def blurred(patches: Array, sigma: float) -> Array:
    matrix = blur_matrix(patches.shape[-1], sigma)
    across = patches.reshape(-1, len(matrix)) @ matrix.T  # one product for all rows is the quickest
    result: Array = matrix @ across.reshape(patches.shape)
    return result


def without_light(patches: Array, per_side: int) -> Array:
    """Patches (count x 3 x n x n) with shading and the lamp's colour taken out, one to a row."""
    count, _, pixels, _ = patches.shape
    flat = np.array(patches, np.float32, order="C")
    flat[:, 0] -= blurred(flat[:, 0], SHADING_WIDTH * per_side)
    planes = flat.reshape(count * 3, pixels * pixels)
    planes -= (planes @ np.full(pixels * pixels, pixels**-2, np.float32))[:, None]
    return planes.reshape(count, -1)


def rim_weights(pixels: int, rim: int = 4) -> Array:
    """Falls from 1 to nothing over the outer `rim` pixels, where worn edges, sleeves and loose crops show."""
    steps = np.arange(pixels, dtype=np.float32) + 0.5
    ramp = np.minimum(np.minimum(steps, steps[::-1]) / rim, 1)
    return np.outer(ramp, ramp)


def lengths(rows: Array) -> Array:
    length: Array = np.sqrt(np.einsum("ij,ij->i", rows, rows)) + np.float32(1e-6)
    return length


def with_grain(rows: Array, grain: Array | float) -> Array:
    """Unit rows whose products are correlations in which art as faint as `grain` counts for little.

    Each gains a column of that value, so two plain patches correlate fully, whatever their noise.
    """
    longer = np.empty((len(rows), rows.shape[1] + 1), np.float32)
    longer[:, :-1], longer[:, -1] = rows, grain
    return unit(longer)


def correlation(one: Array, other: Array, grain: float = 0) -> float:
    """`grain` is the squared length of art that is too faint to count, as in `with_grain`."""
    squares = (float(np.vdot(one, one)) + grain) * (float(np.vdot(other, other)) + grain)
    return (float(np.vdot(one, other)) + grain) / (math.sqrt(squares) + 1e-9)


def unit(rows: Array) -> Array:
    scaled: Array = rows / lengths(rows)[:, None]
    return scaled
