"""One hand, for as long as it is in view. Places are x + iy, in the pixels of the thumbnail."""

import math
from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from vision.hands.limbs import Limb, seat_behind
from vision.hands.models import Landmarks
from vision.scene import Scene
from vision.scene.thumbnails import unit

PAUSE_RADIUS = 0.4  # card sides: a hand that stays within this has paused
SMALLEST_HAND = 2.5  # cards' worth of outline: less may be a card or two that lie at the edge

PAUSE_SECONDS = 0.14
RECALL_SECONDS = 0.5  # for which a hand's looks, or its arm, still say where it is once they are lost
TRUSTED_SECONDS = 4.0  # for which an outline that has stopped moving is a hand, unless the models say so
TRAIL_SECONDS = 10.0  # a card that stays hidden for longer has no seat


@dataclass(frozen=True)
class Glimpse:
    """A hand at one time."""

    time: float
    tip: complex
    seat: complex
    paused: float  # seconds for which the hand has been where it is
    landmarks: Landmarks | None
    limb: Limb | None
    large_enough: bool  # if not, its outline may be only what a hand put down or uncovered

    @property
    def area(self) -> float:
        return cv2.contourArea(self.limb.outline) if self.limb else 0

    def behind(self, length: float) -> complex:
        """A place on the way from its tip to its seat."""
        return self.tip + unit(self.seat - self.tip) * length


class HandTrack:
    def __init__(self, number: int, time: float) -> None:
        self.number, self.since = number, time
        self.trail: deque[Glimpse] = deque()
        self.moved_at = self.searched_at = -math.inf
        self._rest: Glimpse | None = None  # where it came to a stop
        self._moves = 0
        self._largest = 0.0  # of its outlines, since it last came in

    @property
    def latest(self) -> Glimpse:
        return self.trail[-1]

    @property
    def is_hand(self) -> bool:
        """An outline is trusted while it moves, and for a while after. What a hand leaves behind is not."""
        seen = self.latest
        return bool(seen.landmarks) or (seen.large_enough and seen.time < self.trusted_until)

    @property
    def trusted_until(self) -> float:
        """What appeared all at once is likelier a lamp's shadow, or a board that has been slid."""
        return self.moved_at + TRUSTED_SECONDS * (self._moves > 1)

    def was_near(self, place: complex, reach: float, time: float) -> bool:
        """Whether it was already within reach of a place at this time."""
        then = next((each for each in reversed(self.trail) if each.time <= time), None)
        return bool(then and abs(then.tip - place) < reach)

    @property
    def recalled(self) -> Landmarks | None:
        """How it looked when the models last saw it, if that was just now."""
        return next((each.landmarks for each in self._lately(self.latest.time) if each.landmarks), None)

    def seat_around(self, time: float) -> complex:
        """Its seat at about this time. The more of an arm shows, the better it points."""
        near = [each for each in self.trail if abs(each.time - time) < RECALL_SECONDS]
        weights = np.array([abs(each.tip - each.seat) for each in near]) ** 4 + 1
        return complex(weights @ [each.seat for each in near] / weights.sum())

    def see(self, scene: Scene, landmarks: Landmarks | None, limb: Limb | None) -> None:
        """It was seen by its looks, by its outline, or both."""
        tip, last = (landmarks or limb or self.latest).tip, self.trail[-1] if self.trail else None
        if limb:
            seat = limb.seat
        elif landmarks and not any(each.limb for each in self._lately(scene.time)):
            seat = seat_behind(landmarks.wrist, landmarks.wrist - landmarks.palm, scene)
        else:
            seat = self.latest.seat
        area = cv2.contourArea(limb.outline) if limb else 0
        grew = last and last.limb and area > 1.2 * last.area + scene.side**2
        self._largest = area if grew else max(self._largest, area)
        large_enough = bool(landmarks) or area > max(self._largest / 2, SMALLEST_HAND * scene.side**2)
        rest = self._rest if self._rest and _stays(self._rest, landmarks, limb, scene) else None
        paused = scene.time - rest.time if rest else 0
        seen = Glimpse(scene.time, tip, seat, paused, landmarks, limb, large_enough)
        self.trail.append(seen)
        if not rest:
            self._rest, self.moved_at = seen, scene.motion.last_moved_near(tip, scene.side)
            self._moves += self.moved_at == scene.time
        elif landmarks and not rest.landmarks:
            self._rest = Glimpse(rest.time, tip, seat, 0, landmarks, limb, large_enough)
        while self.trail[0].time < scene.time - TRAIL_SECONDS:
            self.trail.popleft()

    def _lately(self, time: float) -> list[Glimpse]:
        """The latest first."""
        recent = []
        for seen in reversed(self.trail):
            if seen.time < time - RECALL_SECONDS:
                break
            recent.append(seen)
        return recent


def _stays(rest: Glimpse, landmarks: Landmarks | None, limb: Limb | None, scene: Scene) -> bool:
    """Like is compared with like, since the models and an outline put the tip in different places."""
    if landmarks and rest.landmarks:
        return abs(landmarks.palm - rest.landmarks.palm) < max(PAUSE_RADIUS * scene.side, landmarks.size / 3)
    return bool(limb and rest.limb and abs(limb.tip - rest.limb.tip) < PAUSE_RADIUS * scene.side)
