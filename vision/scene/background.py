"""The table as it lies when nobody reaches over it."""

import cv2
import numpy as np

from vision.scene.difference import excess
from vision.scene.light import CLIPPED, SPACING, light_gain, light_sample, with_bands_of
from vision.scene.thumbnails import Array, Mask, without
from vision.sightings import Image

FAINT_SHADOW = 22  # grey levels


class Background:
    """Kept as it would look under the first light, and shown under the present one.

    Something that reaches in and stays, such as a head or an elbow, is laid over the table and does not
    replace it. When it goes, the table is known again at once.
    """

    def __init__(self, first: Image, gain: Array | float = 1) -> None:
        self.gain: Array = np.ones(3) * gain  # of blue, green and red, since the first light
        self.overlaid: Mask = np.zeros(first.shape[:2], np.uint8)
        self.things = self.overlaid.copy()  # the part of that which is more than a faint shadow
        self._table = (first / self.gain).astype(np.float32)
        self._shown = self._table.copy()

    def under_light_of(self, now: Image, changed: Mask, flicker: bool, tolerance: float) -> Image:
        """The light is measured where nothing had `changed` a frame ago, if that leaves enough."""
        then, latest = light_sample(self._shown), light_sample(now)
        usable = ((changed | self.overlaid)[::SPACING, ::SPACING].ravel() == 0) & (latest.max(0) < CLIPPED)
        usable = usable if usable.mean() > 1 / 4 else slice(None)
        self.gain = light_gain(then[:, usable], latest[:, usable])
        left, top, width, height = cv2.boundingRect(self.overlaid)
        self.things = np.zeros_like(self.overlaid)
        if width:
            box = np.s_[top : top + height, left : left + width]
            beyond = excess(self._lit(self._table[box]), now[box], tolerance)
            returned: Mask = self.overlaid[box] & (beyond == 0)
            self._shown[box] = cv2.copyTo(self._table[box], returned, self._shown[box].copy())
            self.overlaid[box] ^= returned
            self.things[box] = self.overlaid[box] & (beyond > FAINT_SHADOW)
        lit = self._lit(self._shown)
        return with_bands_of(lit, now) if flicker else lit

    def learn(self, now: Image, where: Mask, visitors: Mask | None = None) -> None:
        """`visitors` marks what is to be laid over the table."""
        unlit = cv2.transform(now.astype(np.float32), np.diag(1 / self.gain))
        self.overlaid = without(self.overlaid, where) | (0 if visitors is None else visitors & where)
        cv2.copyTo(unlit, where, self._shown)
        cv2.copyTo(unlit, without(where, self.overlaid), self._table)

    def _lit(self, picture: Array) -> Image:
        return cv2.convertScaleAbs(cv2.transform(picture, np.diag(self.gain)))
