"""Sums up each hand's way in from its place at the edge, and back."""

import math
from collections import deque
from dataclasses import dataclass, field

import cv2

from vision.hands.limbs import HAND, depth, inside_each_side, place_of
from vision.hands.tracker import LOST_SECONDS
from vision.hands.tracks import PAUSE_SECONDS, Glimpse, HandTrack
from vision.scene import Scene
from vision.scene.motion import STRIDE_SECONDS
from vision.sightings import Reached, Side

RESTING_DEPTH = 0.16  # of the picture's shorter side: people keep their hands and cards within this
SHORTEST_SECONDS = 0.15  # no hand is in and out again sooner
MOVING_SHARE = 0.1  # of an outline that is on the move
MOST_PAUSES = 100  # kept for a hand that stays all evening


@dataclass(eq=False)
class Reach:
    """A reach so far."""

    track: HandTrack  # the latest: an arm that comes apart against the table makes only one reach
    since: float
    last: Glimpse
    evidence: float = 0  # seconds for which it surely was a hand, less those for which it was a shadow
    largest: float = 0  # its outline's area
    withdrawn: bool = False  # the outline that is left is only what the hand put down or uncovered
    seats: complex = 0  # a weighted sum
    weight: float = 0
    pauses: deque[complex] = field(default_factory=lambda: deque(maxlen=MOST_PAUSES))

    @property
    def patience(self) -> float:
        return 0 if self.withdrawn and not self.last.landmarks else LOST_SECONDS

    def takes_in(self, track: HandTrack, scene: Scene) -> bool:
        ours, theirs = self.track.latest, track.latest
        if track is self.track or (ours.time == scene.time and ours.landmarks and theirs.landmarks):
            return track is self.track
        return abs(self.last.tip - theirs.tip) + abs(self.last.seat - theirs.seat) < min(scene.shape)

    def add(self, track: HandTrack, scene: Scene, elapsed: float) -> None:
        seen = track.latest
        self.largest = max(self.largest, seen.area)
        self.withdrawn = not seen.landmarks and seen.area < self.largest / 2
        if self.withdrawn:
            return
        self.track, self.last = track, seen
        self.evidence += _evidence(seen, scene) * elapsed
        # An arm that is mostly outside the picture points badly, and an outline may be of its shadow.
        weight = abs(seen.tip - seen.seat) ** 2 * (100 if seen.landmarks else 1)
        self.seats += weight * (seen.seat + (seen.seat - seen.tip))
        self.weight += weight
        elsewhere = not self.pauses or abs(self.pauses[-1] - seen.tip) > scene.side
        if seen.paused >= PAUSE_SECONDS and elsewhere:
            self.pauses.append(seen.tip)


class Reaches:
    def __init__(self) -> None:
        self._open: list[Reach] = []
        self._time = -math.inf

    def update(self, scene: Scene, tracks: list[HandTrack]) -> list[Reached]:
        """Gives those that have ended."""
        elapsed, self._time, served = min(scene.time - self._time, LOST_SECONDS), scene.time, []
        reaching = [it for it in tracks if it.latest.time == scene.time and is_reaching(it.latest, scene)]
        for track in sorted(reaching, key=lambda each: not each.latest.landmarks):
            likeliest = sorted(self._open, key=lambda each: each.track is not track)
            reach = next((each for each in likeliest if each.takes_in(track, scene)), None)
            if not reach and _is_coming(track) and _evidence(track.latest, scene) > 0:
                self._open.append(reach := Reach(track, scene.time, track.latest))
            if reach and reach not in served:
                reach.add(track, scene, elapsed)
                served.append(reach)
        return self.end(scene, scene.time)

    def end(self, scene: Scene, time: float = math.inf) -> list[Reached]:
        over = [each for each in self._open if time > each.last.time + each.patience]
        self._open = [each for each in self._open if each not in over]
        return [_summary(each, scene) for each in over if each.evidence > SHORTEST_SECONDS]


def is_reaching(seen: Glimpse, scene: Scene) -> bool:
    """Whether a hand is further from its owner's side of the picture than hands rest."""
    far = inside_each_side(seen.tip, scene)[_side_of(seen.seat, scene)] > RESTING_DEPTH * min(scene.shape)
    return far and bool(seen.landmarks or depth(seen.tip, scene) > HAND / 2 * scene.side)


def _is_coming(track: HandTrack) -> bool:
    return bool(track.latest.landmarks) or len(track.trail) < 2 or track.latest.area > track.trail[-2].area


def _evidence(seen: Glimpse, scene: Scene) -> int:
    """Most for a hand's looks. An outline that keeps still could be anything."""
    if seen.landmarks or not seen.limb:
        return 3
    # Nearer the edge, a shadow may be joined to the body that casts it.
    inside, margin = seen.limb.pixels(scene), round(depth(seen.tip, scene) / 3) + 1
    inside[:margin] = inside[-margin:] = inside[:, :margin] = inside[:, -margin:] = 0
    if cv2.mean(scene.motion.still_for(STRIDE_SECONDS), inside)[0] > 1 - MOVING_SHARE:
        return 0
    return -1 if scene.difference.is_shadow(inside) else 1


def _side_of(seat: complex, scene: Scene) -> Side:
    inside = inside_each_side(seat, scene)
    return min(inside, key=inside.__getitem__)


def _summary(reach: Reach, scene: Scene) -> Reached:
    seat, pauses = reach.seats / reach.weight, tuple(place_of(each, scene) for each in reach.pauses)
    side, times = _side_of(seat, scene), (reach.since, reach.last.time)
    return Reached(reach.track.number, *times, place_of(seat, scene), side, pauses)
