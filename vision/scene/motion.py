"""When each part of the picture last moved."""

import statistics
from collections import deque

import cv2
import numpy as np

from vision.scene.light import relit
from vision.scene.thumbnails import EDGE_SLACK, Mask, edges, grey, grown, patch, strongest, without_specks
from vision.sightings import Image

# Frames are compared this far apart at least, so that a fast camera does not make a slow hand look still.
STRIDE_SECONDS = 0.04
CONTRAST = 0.06  # share of a pixel's brightness; less is compression and vibration
NOISE_SPREADS = 4.5  # noise goes further than this in a stray pixel or two at most
QUANTISATION = 2.5  # grey levels that rounding and compression alone can give
STRAY_PIXELS = 6  # counting each colour apart
MEASUREMENTS = 7  # of noise, a second apart; the calmer ones count, since a bump or an arm spoils a few


class Motion:
    """Ignores noise, flicker and the whole picture changing brightness or colour."""

    def __init__(self, first: Image, time: float) -> None:
        self.moved_at = np.full(first.shape[:2], float(time))
        self.last_moved = self.time = time
        self.tolerance = QUANTISATION  # grey levels by which two thumbnails of a still table can differ
        self._earlier, self._earlier_time = first, time
        self._measured_at = time
        self._spreads: deque[float] = deque(maxlen=MEASUREMENTS)

    def stirs(self, now: Image) -> bool:
        """Whether a thumbnail differs at all from the one before, in whatever way."""
        return cv2.countNonZero(self._excess(self._earlier, now).reshape(len(now), -1)) > STRAY_PIXELS

    def update(self, now: Image, time: float, darkest_band: float, stirred: bool) -> bool:
        """Whether anything has moved, or the light has changed, since the frame before."""
        flicker, self.time = darkest_band < 1, time
        if time > self._measured_at + (1 if len(self._spreads) == MEASUREMENTS else 0):
            self._measure(now, flicker)
            self._measured_at = time
        # Brightening a dark band brightens its noise too, and a video's blocks, which trail behind the band.
        noise = NOISE_SPREADS * statistics.median_low(self._spreads or [0])
        self.tolerance = max(QUANTISATION * (3 / darkest_band - 2), noise)
        if stirred:
            excess = self._excess(self._earlier, now)
            if flicker or cv2.countNonZero(excess.reshape(len(now), -1)) > now.size / 8:
                excess = self._excess(relit(self._earlier, now, flicker), now)
                self.last_moved = self.last_moved if flicker else time
            slack = cv2.convertScaleAbs(edges(grey(now)), alpha=1.3 * EDGE_SLACK)
            moved = without_specks((strongest(excess) > slack).view(np.uint8))
            if cv2.countNonZero(moved):
                np.copyto(self.moved_at, time, where=moved.view(bool))
                self.last_moved = time
        if time >= self._earlier_time + STRIDE_SECONDS:
            self._earlier, self._earlier_time = now, time
        return self.last_moved == time

    def still_for(self, seconds: float, within: float = 0) -> Mask:
        """Where nothing has moved for this long, nor `within` so many pixels."""
        moving = (self.moved_at > self.time - seconds).view(np.uint8)
        return 1 - (grown(moving, within) if within else moving)

    def last_moved_near(self, place: complex, reach: float) -> float:
        return float(patch(self.moved_at, place, 2 * reach).max())

    def _excess(self, before: Image, now: Image) -> Image:
        allowed = cv2.convertScaleAbs(now, alpha=CONTRAST, beta=self.tolerance)
        return cv2.subtract(cv2.absdiff(now, before), allowed)

    def _measure(self, now: Image, flicker: bool) -> None:
        difference = cv2.absdiff(now, relit(self._earlier, now, flicker))[::2, ::2, 1]
        counts = np.bincount(difference.ravel(), minlength=2).cumsum() / difference.size
        # Two thirds of a normal distribution lie within one spread. Whole levels are smeared out.
        spread = float(np.interp(0.68, [0, *counts], [0, *(np.arange(len(counts)) + 0.5)]))
        self._spreads.append(spread)
