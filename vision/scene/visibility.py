"""How well each place can be seen. Cover, blur, glare and darkness are decided here and nowhere else."""

import math
from typing import Literal

import cv2
import numpy as np

from vision.scene.difference import Difference
from vision.scene.light import CLIPPED, DEEPEST_BAND
from vision.scene.thumbnails import Array, Mask, closed, grey, strongest
from vision.sightings import Cell, Image, Visibility

Cause = Literal["hand", "flicker", "bright", "dark", "blur", "shaking"]

BLIND_SECONDS = 1.8  # longer than any ordinary reach, or than a camera takes to follow a lamp
CLEAR_SECONDS = 0.4  # without trouble, so that a warning does not come and go with each frame
BURNT_SHARE = 0.3  # of a card
DIM = 32  # grey levels: where nothing is brighter, noise drowns the colours of a card
COARSE_PIXELS = 32  # across a card: a blur that shows at this size spoils its reading
BLURRED, SLIPPED = 0.4, 0.7  # focus at that size; and as a share of what one card has had
SHARPEST = 0.33  # share of an edge's slope that a further blur takes from a perfectly focused card


class VisibilityMap:
    """What covers each part of the thumbnail.

    Whatever has changed and reaches in from the picture's edge is cover: an arm, a head, a hand of cards, and
    their shadows. The hand tracker adds the hands whose arms do not show.
    """

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.covered: Mask = np.zeros(shape, np.uint8)
        self.changed = self.covered  # everything with an outline that differs from the background
        self.visitors: list[Array] = []  # the outlines of what reaches in
        self.islands: list[Array] = []  # and of the other changes
        self.has_changes = False

    def update(self, difference: Difference, side: float) -> None:
        self.visitors, self.islands = [], []
        # An outline takes in what it encloses: the middle of a flat sleeve may match the table.
        joined = closed(difference.differs & closed(difference.outlined, side / 2), side / 6)
        self.changed, (height, width) = joined, joined.shape
        for outline in cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
            left, top, across, down = cv2.boundingRect(outline)
            at_edge = min(left, top, width - left - across, height - top - down) == 0
            (self.visitors if at_edge else self.islands).append(outline)
        self.has_changes = cv2.countNonZero(difference.differs) > 0
        self.covered = cv2.drawContours(np.zeros_like(joined), self.visitors, -1, (1,), cv2.FILLED)

    def cover(self, hand: Mask) -> None:
        self.covered |= hand


class Warnings:
    """Reports trouble once it has lasted, and again when it is over."""

    def __init__(self) -> None:
        self.said = Visibility(None, -math.inf)
        self._since, self._until = math.inf, -math.inf  # of the present spell of trouble

    def update(self, why: Cause | None, cell: Cell | None, time: float) -> Visibility | None:
        if why:
            self._since, self._until = min(self._since, time), time
            if why == self.said.why or time < max(self._since, self.said.time) + BLIND_SECONDS:
                return None
        elif self._until <= time < self._until + CLEAR_SECONDS:
            return None
        else:
            self._since = math.inf
            if not self.said.why:
                return None
        self.said = Visibility(why, time, cell)
        return self.said


def picture_fault(small: Image, darkest_band: float) -> Cause | None:
    """What makes a whole thumbnail unfit to read."""
    return "dark" if small.max() < DIM else "flicker" if darkest_band < DEEPEST_BAND else None


def card_fault(picture: Image) -> Cause | None:
    """What is wrong with the straightened picture of a card, which may have a margin."""
    rim = len(picture) // 6
    if strongest(picture).max() < DIM:
        return "dark"
    if is_burnt_out(picture[rim:-rim, rim:-rim]):
        return "bright"
    return "blur" if focus(picture) < BLURRED else None


def has_blurred(best_focus: float, now: float) -> bool:
    return now < SLIPPED * best_focus


def is_washed_out(picture: Image) -> bool:
    """Whether a picture is of something so bright, or so deep in the lamp's reflection, that no ink shows."""
    darkest, usual = np.quantile(grey(picture), (0.1, 0.5))
    return is_burnt_out(picture) or bool(usual > 0.9 * CLIPPED and darkest > 0.75 * usual)


def is_burnt_out(picture: Image) -> bool:
    return burnt_share(picture) > BURNT_SHARE


def burnt_share(picture: Image) -> float:
    """How much of a picture is too bright to record in every colour."""
    return float(cv2.mean(cv2.inRange(picture, (CLIPPED,) * 3, (255,) * 3))[0]) / 255


def focus(picture: Image, pixels: int = COARSE_PIXELS) -> float:
    """From 0 to 1, at this size. Blurring flattens sharp edges, but a blurred picture has little to lose."""
    picture = cv2.resize(picture, (pixels, pixels), interpolation=cv2.INTER_AREA)
    smooth = cv2.GaussianBlur(grey(picture).astype(np.float32), (0, 0), 0.6)
    slopes = (np.hypot(*np.gradient(each)) for each in (smooth, cv2.GaussianBlur(smooth, (0, 0), 1.2)))
    sharp, soft = (np.sort(each, None)[-(pixels**2) // 50] for each in slopes)
    return float(np.clip((1 - soft / (sharp + 1e-6)) / SHARPEST, 0, 1))
