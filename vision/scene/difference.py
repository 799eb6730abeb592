"""How a thumbnail differs from the background, and whether by a thing or by a shadow."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.scene.thumbnails import EDGE_SLACK, Mask, edges, grey, grown, strongest, without, without_specks
from vision.sightings import Image

# Shares of a pixel's brightness.
CONTRAST = 0.05  # low, because an arm can be very nearly the colour of a wooden table
TINT = 0.08  # of the light lost: a shadow is lit by the rest of the room, which has its own colour
SOFT_SHADOW, DEEPEST_SHADOW = 0.7, 0.3  # of the light left: in a room's usual shadows, and in any
MOST_BOXES = 6  # with more differences than this, one box around them all is cheaper
SOLID_SHARE = 0.2  # of an arm together with its shadow, at least
SHOWS_THROUGH = 0.5  # correlation of the pattern under a shadow with the same in the light
RIM = 7  # pixels across the outline of a change, in which its inside is compared with its outside
GHOST_CONTRAST = 2  # how much more an outline stood out than it does, if the thing that made it has gone


@dataclass(frozen=True)
class Difference:
    """Two thumbnails under the same light, compared."""

    before: Image
    now: Image
    differs: Mask
    solid: Mask  # the part of that which no shadow explains
    outlined: Mask  # that, and the sharp edges of the rest: an arm of the table's hue has them

    def without(self, mask: Mask) -> "Difference":
        """The same, once this part of the picture has become background."""
        masks = (without(each, mask) for each in (self.differs, self.solid, self.outlined))
        return Difference(cv2.copyTo(self.now, mask, self.before.copy()), self.now, *masks)

    def is_shadow(self, region: Mask) -> bool:
        """Whether a change is a shadow: little of it is solid, or the table's pattern shows through."""
        logs = (cv2.log(grey(each) + np.float32(8)) for each in (self.before, self.now))
        then, latest = (cv2.Laplacian(each, -1)[region.view(bool)] for each in logs)
        shows_through = then @ latest > SHOWS_THROUGH * np.linalg.norm(then) * np.linalg.norm(latest)
        return bool(shows_through or cv2.mean(self.solid, region)[0] < SOLID_SHARE)

    def ghosts(self, still: Mask) -> Mask:
        """The still changes that look more like the table round them than the background does there."""
        found = np.zeros_like(still)
        changed, unchanged = cv2.min(self.differs, still), without(still, self.differs)
        for outline in cv2.findContours(changed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            left, top, width, height = cv2.boundingRect(outline)
            if min(width, height) < RIM:
                continue
            box = np.s_[max(top - 3, 0) : top + height + 3, max(left - 3, 0) : left + width + 3]
            part = cv2.drawContours(np.zeros_like(still), [outline], 0, (1,), cv2.FILLED)[box]
            weights = cv2.cvtColor(unchanged[box], cv2.COLOR_GRAY2BGR)
            totals = cv2.boxFilter(self.now[box] * weights, cv2.CV_16U, (RIM, RIM), normalize=False)
            counts = cv2.boxFilter(weights, cv2.CV_16U, (RIM, RIM), normalize=False)
            around = cv2.divide(totals, counts, dtype=cv2.CV_8U)
            rim: Mask = part * (counts[..., 0] >= RIM)
            was, now = (sum(cv2.mean(cv2.absdiff(it[box], around), rim)) for it in (self.before, self.now))
            if cv2.countNonZero(rim) > 2 * (width + height) and was > GHOST_CONTRAST * now:
                found[box] |= part
        return found


def no_difference(now: Image) -> Difference:
    return Difference(now, now, *np.zeros((3, *now.shape[:2]), np.uint8))


def excess(before: Image, now: Image, tolerance: float) -> Image:
    """By how many grey levels more than noise explains each pixel has changed."""
    allowed = cv2.convertScaleAbs(grey(before), alpha=CONTRAST, beta=tolerance)
    return cv2.subtract(strongest(cv2.absdiff(before, now)), allowed)


def compare(before: Image, now: Image, tolerance: float) -> Difference:
    """`tolerance` is the camera's noise, in grey levels."""
    differs, solid, outlined = np.zeros((3, *now.shape[:2]), np.uint8)
    beyond = excess(before, now, tolerance)
    # The finer tests run only on boxes around the differences.
    rough = grown(without_specks(cv2.min(beyond, 1), 5), 4)
    parts = cv2.findContours(rough, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    for left, top, width, height in map(cv2.boundingRect, parts if len(parts) <= MOST_BOXES else [rough]):
        box = np.s_[top : top + height, left : left + width]
        slack = cv2.convertScaleAbs(edges(before[box]), alpha=EDGE_SLACK)
        differs[box] = without_specks((beyond[box] > slack).view(np.uint8))
        no_shadow, sharp = _unlike_a_shadow(before[box], now[box], slack, tolerance)
        solid[box] = without_specks(differs[box] & no_shadow)
        outlined[box] = solid[box] | without_specks(differs[box] & sharp)
    return Difference(before, now, differs, solid, outlined)


def _unlike_a_shadow(before: Image, now: Image, slack: Image, tolerance: float) -> tuple[Mask, Mask]:
    """Where a change cannot be a shadow, and where it is too sharp or strong for most.

    A shadow scales all three colours alike, and leaves the pattern under it as it was. The brighter picture
    is dimmed to match the other, so that no noise is magnified.
    """
    was, became = cv2.max(grey(before), 1), cv2.max(grey(now), 1)
    dimmer, brighter = cv2.min(was, became), cv2.max(was, became)
    gains = (cv2.cvtColor(cv2.divide(dimmer, each, scale=255), cv2.COLOR_GRAY2BGR) for each in (was, became))
    then, latest = (cv2.multiply(picture, next(gains), scale=1 / 255) for picture in (before, now))
    allowed = cv2.add(cv2.convertScaleAbs(dimmer, alpha=CONTRAST, beta=tolerance), slack)
    lost = cv2.multiply(cv2.absdiff(was, became), cv2.divide(was, brighter, scale=255), scale=TINT / 255)
    left = cv2.divide(dimmer, brighter, scale=255)
    smooth = cv2.medianBlur(cv2.medianBlur(left, 3), 3)
    roughness = cv2.multiply(cv2.absdiff(left, smooth), brighter, scale=1 / 255)
    tinted = strongest(cv2.absdiff(then, latest)) > cv2.add(allowed, lost)
    no_shadow: Mask = tinted | (roughness > allowed) | (left < 255 * DEEPEST_SHADOW)
    steps = cv2.multiply(cv2.morphologyEx(left, cv2.MORPH_GRADIENT, np.ones((3, 3))), brighter, scale=1 / 255)
    sharp: Mask = (steps > cv2.add(allowed, allowed)) | (left < 255 * SOFT_SHADOW)
    return no_shadow.view(np.uint8), sharp.view(np.uint8)
