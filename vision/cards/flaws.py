"""Measures the worst patch in which a cell differs from a card's picture. Patches are 3 x n x n features."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from vision.cards.features import SHADING_WIDTH, blurred, correlation, rim_weights
from vision.cards.poses import Array
from vision.cards.templates import FINE, FINE_INNER

SPOT = 0.04 * FINE  # the blur that suits the smallest mark worth seeing, such as an umlaut's dot
# The next card may cover a tenth of a side. Marks are printed right up to that, but colours reach further in.
_NARROW_RIM, _WIDE_RIM = rim_weights(FINE_INNER, 3), rim_weights(FINE_INNER, 7)


class Flaws(NamedTuple):
    """The first four are logarithms, so that a weighted sum can divide them by those of the cards around.

    A little is added to each first, since a flaw too small to see tells nothing even if others are smaller.
    """

    line: float
    mark: float
    hue: float
    shortfall: float
    blur: float


def line_flaw(seen: Array, shown: Array, grain: float) -> float:
    """Line work that is missing or added, against the strength of the lines at that spot."""
    pair = np.array([seen, shown])
    seen, shown = blurred(pair, SPOT / 2) - blurred(pair, 2.5 * SPOT)
    wrong, seen, shown = blurred(np.square([seen - shown, seen, shown]).sum(axis=1) * _NARROW_RIM, SPOT)
    art = np.maximum(seen, shown) + shown.mean() / 3 + 6 * grain**2
    return math.log((wrong * _NARROW_RIM / art).max() + 0.03)


def mark_flaw(difference: Array, palette: Array, grain: float) -> float:
    """A spot whose colour is rare in this deck, and in the rest of the difference: a Mahalanobis distance.

    `palette` is the covariance of the deck's colours in this light.
    """
    spots = ((blurred(difference, SPOT) - blurred(difference, 3.5 * SPOT)) * _NARROW_RIM).reshape(3, -1)
    spread = palette + np.eye(3) * grain**2 / 3 + spots @ spots.T * 10 / spots.shape[1]
    return math.log(((cv2.invert(spread.astype(np.float32))[1] @ spots) * spots).sum(axis=0).max() + 0.02)


def colour_flaws(seen: Array, printed: Array, grain: float, tint_cost: float) -> tuple[float, float]:
    """The sine by which any patch's hue is turned, and how far the colours' correlation is below 1."""
    colours = blurred(np.array([seen[1:], printed[1:]]) * _WIDE_RIM, 1.5 * SPOT)
    (seen_red, seen_yellow), (red, yellow) = colours
    turned, (seen, printed) = seen_red * yellow - seen_yellow * red, np.square(colours).sum(axis=1)
    hue = (np.abs(turned) / (np.sqrt(seen * printed) + printed.max() / 2 + 2 * grain**2)).max()
    shortfall = 1 - correlation(colours[0], colours[1], 1.5 * (grain * FINE_INNER) ** 2)
    tinted = 5 * tint_cost**2  # squared, since sheen takes a card a little past the tolerance
    return math.log(hue + tinted + 0.08), math.log(shortfall + tinted + 0.015)


def blur_of(seen: Array, printed: Array, grain: float) -> float:
    """How much of the picture's finest brightness is lost, against the rest of it."""
    faint, finest = (grain * FINE_INNER) ** 2 / 100, (printed - blurred(printed, SPOT)) * _NARROW_RIM
    gain = max((np.vdot(seen, printed) + faint) / (np.vdot(printed, printed) + faint), 0.1)
    return float(
        np.clip(1 - (np.vdot(seen, finest) / gain + faint) / (np.vdot(printed, finest) + faint), -0.5, 1)
    )


def shadow_edges(unexplained: Array) -> Array:
    """The steps in a difference of brightness that are too broad to be lines or marks."""
    levels = cv2.convertScaleAbs(unexplained - unexplained.min(), alpha=100)  # wide medians take only bytes
    shade = cv2.medianBlur(levels, FINE // 3 | 1).astype(np.float32) / 100
    shade = np.maximum(shade, shade.max() - 0.7)  # what is darker than a third of the light is a sleeve
    edges: Array = shade - blurred(shade, SHADING_WIDTH * FINE)
    return edges
