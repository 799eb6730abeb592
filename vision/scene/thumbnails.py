"""The tiny frame on which movement and change are watched, and masks over it."""

from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.sightings import Image, Point

Array = NDArray[Any]
Mask = NDArray[Any]  # uint8, 0 or 1, the size of a thumbnail

THUMBNAIL_PIXELS = 288 * 162  # a 60 pixel card in a 2304 pixel frame is still 7 across
PLAIN_PIXELS, PLAIN_CONTRAST = 31, 0.18  # wood grain strays less from its surroundings, and any card more
SQUARENESS = 0.8  # the least that a square's shorter side can be of its longer, and of its box be filled
EDGE_SLACK = 0.2  # of an edge's contrast: a camera on a stand trembles by a pixel or two


def thumbnail(image: Image, small: Image | None = None, shift: Point = (0, 0)) -> Image:
    """Samples rather than averages the frame, which is ten times cheaper; the blur makes up for it.

    `shift` is how far the picture has moved, in thumbnail pixels. It is moved back.
    """
    height, width = image.shape[:2]
    scale = (THUMBNAIL_PIXELS / (width * height)) ** 0.5
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    source = image if small is None else small
    if any(shift):
        step = np.divide(source.shape[1::-1], size)
        to_source = np.column_stack([np.diag(step), (np.add(shift, 0.5)) * step - 0.5])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        sampled = cv2.warpAffine(source, to_source, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    else:
        sampled = cv2.resize(source, size, interpolation=cv2.INTER_LINEAR)
    return cv2.GaussianBlur(sampled, (3, 3), 0)


def grey(image: Image) -> Image:
    return cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)


def strongest(image: NDArray[Any]) -> NDArray[Any]:
    """The largest of the three channels."""
    blue, green, red = cv2.split(image)
    return cv2.max(cv2.max(blue, green), red)


def edges(image: NDArray[Any]) -> NDArray[Any]:
    gradient = cv2.morphologyEx(image, cv2.MORPH_GRADIENT, _square(3))
    return strongest(gradient) if image.ndim == 3 else gradient


@cache
def _square(side: int) -> Mask:
    return np.ones((side, side), np.uint8)


def without(mask: Mask, other: Mask) -> Mask:
    return cv2.subtract(mask, other)


def grown(mask: Mask, pixels: float) -> Mask:
    return cv2.dilate(mask, _square(2 * max(round(pixels), 1) + 1))


def closed(mask: Mask, pixels: float) -> Mask:
    return cv2.morphologyEx(mask, cv2.MORPH_CLOSE, _square(2 * max(round(pixels), 1) + 1))


def opened(mask: Mask, pixels: float) -> Mask:
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, _square(2 * max(round(pixels), 1) + 1))


def without_specks(mask: Mask, least: int = 3) -> Mask:
    """The pixels of a mask that are among at least this many in their square of nine."""
    crowded: Mask = mask & (cv2.boxFilter(mask, -1, (3, 3), normalize=False) >= least)
    return crowded


def patch(picture: Array, place: complex, width: float) -> Array:
    """The square round a place, given as x + iy, cut to the picture. It has at least one pixel."""
    reach = round(width / 2)
    y = min(max(round(place.imag), 0), picture.shape[0] - 1)
    x = min(max(round(place.real), 0), picture.shape[1] - 1)
    return picture[max(y - reach, 0) : y + reach + 1, max(x - reach, 0) : x + reach + 1]


def unit(way: complex) -> complex:
    return complex(way / abs(way)) if way else 1


def standing_out(image: Image) -> Mask:
    """Whatever is not plain table. Searching a bare table for cards of every size would take a second."""
    usual = cv2.blur(image, (PLAIN_PIXELS, PLAIN_PIXELS))
    allowed = cv2.convertScaleAbs(strongest(usual), alpha=PLAIN_CONTRAST, beta=2)
    return without_specks((strongest(cv2.absdiff(image, usual)) > allowed).view(np.uint8))


def square_around(outline: Array) -> Any:
    """The centre, sides and angle of an outline, if it is about square."""
    square = _, (across, down), _ = cv2.minAreaRect(outline)
    filled = cv2.contourArea(outline) > SQUARENESS * across * down
    return square if filled and min(across, down) >= SQUARENESS * max(across, down) else None
