"""Takes changes of light out of a comparison: a lamp or exposure that changes, and a lamp that flickers."""

import math

import cv2
import numpy as np

from vision.scene.thumbnails import Array
from vision.sightings import Image

SPACING = 7  # thumbnail pixels between those at which the light is measured
CLIPPED = 250  # grey levels, at which nothing more can be recorded
COLUMNS = 32  # at which the brightness of each row is sampled
RIPPLE = 0.008  # typical change of a row's brightness between frames, above which the lamp flickers
DEEPEST_BAND = 0.18  # of the light left in a row; brightening it further would only show noise
LEFTOVER = 0.15  # once bands are out, whatever changes by more than this is something on the table
AVERAGING_SECONDS = 5.0  # in which rolling bands pass over every row alike
FLICKER_SECONDS = 1.0  # in which a band rolls past; after so long without any, the lamp is steady


class Bands:
    """A mains lamp flickers, and a camera reads its rows one after another, so dark bands roll over them."""

    def __init__(self, first: Image, time: float) -> None:
        self.gains: Array | None = None  # how brightly each row of the last thumbnail was lit, if unevenly
        self._last = self._even = _columns(first)
        self._started = self._time = time
        self._rippled = False
        self._until = -math.inf

    @property
    def darkest(self) -> float:
        """The share of the light that is left in the deepest band: 1 under a steady lamp."""
        return 1.0 if self.gains is None else min(float(self.gains.min()), 1 - RIPPLE)

    def remove(self, now: Image, time: float) -> Image:
        """The next thumbnail, evenly lit."""
        columns = _columns(now)
        rippled = _is_banded(columns / self._last)
        if rippled and self._rippled:  # once could be a lamp going on
            self._until = time + FLICKER_SECONDS
        share = (time - self._time) / min(time - self._started + 0.1, AVERAGING_SECONDS)
        self._last, self._rippled, self._time, self.gains = columns, rippled, time, None
        if time >= self._until:
            self._even = self._even if rippled else columns
            return now
        # Drift towards the average over time, in case the bands were there from the first frame.
        ratios = _by_row(columns / self._even)
        gains = ratios ** max(1 - share, 0)
        gains /= np.sort(gains, 0)[-len(gains) // 10]
        self._even = np.where(gains > DEEPEST_BAND, columns, self._even * ratios) / gains
        self.gains = np.maximum(gains, DEEPEST_BAND / 2)
        return with_rows_scaled(now, 1 / self.gains)


def relit(before: Image, now: Image, flicker: bool) -> Image:
    """An earlier thumbnail as it would look under the present light."""
    lit = cv2.transform(before, np.diag(light_gain(light_sample(before), light_sample(now))))
    return with_bands_of(lit, now) if flicker else lit


def with_bands_of(lit: Image, now: Image) -> Image:
    """What is left of a flickering lamp's bands in one thumbnail, put into another."""
    ratios = _columns(now) / _columns(lit)
    return with_rows_scaled(lit, _by_row(np.where(np.abs(ratios - 1) < LEFTOVER, ratios, np.float32(1))))


def light_sample(image: Image) -> Array:
    """Enough of a thumbnail to tell later how the light has changed: a row each of blue, green and red."""
    return cv2.transpose(image[::SPACING, ::SPACING].reshape(-1, 3)) + np.float32(1)


def light_gain(before: Array, now: Array) -> Array:
    """By how much each colour has been multiplied between two samples, over most of the picture."""
    return _middle(now / before)


def with_rows_scaled(image: Image, gains: Array) -> Image:
    """`gains` is a column, of any length."""
    spread = cv2.resize(gains, (1, len(image)))
    return np.asarray(cv2.convertScaleAbs(image.reshape(len(image), -1) * spread)).reshape(image.shape)


def _is_banded(ratios: Array) -> bool:
    """Bands run right across the picture, which an arm or its shadow seldom does."""
    left, right = (_by_row(half) for half in (ratios[:, : COLUMNS // 2], ratios[:, COLUMNS // 2 :]))
    shared = (left + right).ravel() / 2
    ripple = _middle(np.abs(shared - _middle(shared)))
    return bool(ripple > RIPPLE and ripple > _middle(np.abs(left - right).ravel()))


def _columns(image: Image) -> Array:
    """The brightness of a few columns."""
    sampled = cv2.resize(image, (COLUMNS, len(image)), interpolation=cv2.INTER_NEAREST)
    return cv2.cvtColor(sampled, cv2.COLOR_BGR2GRAY) + np.float32(1)


def _by_row(ratios: Array) -> Array:
    return np.asarray(cv2.blur(_middle(ratios)[:, None], (1, 3)))


def _middle(values: Array) -> Array:
    """The median of each row, without the overhead that makes numpy's own too slow for every frame."""
    median: Array = np.sort(values)[..., values.shape[-1] // 2]
    return median
