"""Leaves the exposure to a webcam until that is wrong for the cards. macOS lets nobody set it."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from hardware.frames import Image, Region
from hardware.sources.trim import Trim

_METERED_WIDTH = 384
_V4L2_MANUAL, _V4L2_UNIT_SECONDS = 1, 0.0001
# Once the exposure is ours, a lamp that changes the table's level this much hands it back to the webcam.
_NEW_LIGHT_RATIO, _NEW_LIGHT_SECONDS = 1.5, 2.0
_LANDING_SECONDS = 0.5
_GAMMA = 2.2
# Whole flashes, and Windows' doublings, can leave an exposure one and a half times off.
_NEAR_ENOUGH, _MOST_TRIES = 1.6, 4


class WebcamExposure:
    """While automatic, many webcams report a default exposure and not the one in use.

    So on taking over, the exposure is searched for by the picture's level, and those frames are held back.
    """

    def __init__(self, capture: cv2.VideoCapture, backend: int, mains_hz: int) -> None:
        self._capture, self._flash_seconds = capture, 1 / (2 * mains_hz)
        self._v4l2 = backend == cv2.CAP_V4L2
        self._own_mode = capture.get(cv2.CAP_PROP_AUTO_EXPOSURE) if self._v4l2 else 1
        self._trim = Trim()
        self._set_at: float | None = None
        self._level, self._steady_at = 1.0, 0.0
        self._sought: float | None = None  # the level to reach, during a search
        self._tries, self._hidden_until = 0, -math.inf

    def update(self, now: float, image: Image, cards: Sequence[Region]) -> bool:
        """Steer by this frame, and say whether it is fit to show."""
        stride = max(1, image.shape[1] // _METERED_WIDTH)
        small = cv2.resize(image, None, fx=1 / stride, fy=1 / stride, interpolation=cv2.INTER_NEAREST)
        level = float(np.median(small[::4, ::4])) + 8  # So that noise in the dark is no change.
        if self._set_at is not None and now - self._set_at < _LANDING_SECONDS:
            self._level, self._steady_at = level, now
        elif self._sought:
            self._search(now, (self._sought / level) ** _GAMMA)
        elif self._tries <= _MOST_TRIES:
            self._follow_light(now, level)
            if (factor := self._trim.factor(now, small, cards)) and self._multiply(factor):
                self._sought = level * factor ** (1 / _GAMMA) if self._set_at is None else None
                self._set_at = now
        return self._sought is None and now >= self._hidden_until

    def hand_back(self) -> None:
        if self._set_at is not None:
            self._capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, self._own_mode)
            self._set_at, self._trim = None, Trim()

    def _search(self, now: float, factor: float) -> None:
        """A webcam that never reaches the level is left to itself from then on."""
        self._tries += 1
        if 1 / _NEAR_ENOUGH < factor < _NEAR_ENOUGH:
            self._sought, self._tries = None, 0
        elif self._tries <= _MOST_TRIES and self._multiply(factor):
            self._set_at = now
        else:
            self.hand_back()
            self._sought, self._hidden_until = None, now + 2 * _LANDING_SECONDS

    def _follow_light(self, now: float, level: float) -> None:
        if self._set_at is None or 1 / _NEW_LIGHT_RATIO < level / self._level < _NEW_LIGHT_RATIO:
            self._steady_at = now
        elif now - self._steady_at >= _NEW_LIGHT_SECONDS:
            self.hand_back()

    def _multiply(self, factor: float) -> bool:
        setting = self._capture.get(cv2.CAP_PROP_EXPOSURE)
        if not self._v4l2:  # Windows counts in doublings, and goes manual by itself.
            return self._capture.set(cv2.CAP_PROP_EXPOSURE, setting + round(math.log2(factor)))
        if setting <= 0 or not self._capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, _V4L2_MANUAL):
            return False
        seconds = setting * _V4L2_UNIT_SECONDS * factor
        if seconds >= self._flash_seconds:
            seconds = round(seconds / self._flash_seconds) * self._flash_seconds
        self._capture.set(cv2.CAP_PROP_EXPOSURE, max(1, round(seconds / _V4L2_UNIT_SECONDS)))
        return True
