"""From one hand's visit to the table to the lines that it drew. Lengths are in finger widths."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision.scene.thumbnails import Array

FASTEST = 70  # a second, which is over a metre: a tip that goes faster has been mistaken
SUDDEN = 3  # times the steps before and after: so has one that takes such a step
SLACK = 1.0  # by which a tip may jump even so
STEADY_SECONDS = 0.15  # a tip that stays on course for less was a knuckle or a shadow
BRIDGED_SECONDS = 0.6  # a line goes on through a gap this long
UNSEEN_SECONDS = 2.0  # and on with the hand for this long, when its finger cannot be made out
NOTICED_SECONDS = 0.3  # a finger has been pointing for this long when vision says so
TREMOR = 0.35  # less is no movement
SPACING = 0.4  # between the points of a line
CORNER_REACH, CORNER_DEGREES = 1.6, 48  # a line that turns this much within this reach has a corner
SMOOTHING = 14  # passes, which together spread a point over about two fingers
SHORTEST_LINE = 1.5
AT_EDGE = 5  # a hand first or last seen this near to the picture's edge came in or went out there
PAUSE_SECONDS = 0.19  # within a finger's width
HOP_SECONDS = 0.45
DARTING = 15, 4.5  # a second; and the quick parts of a line over its slow ones
QUICK = 18  # a second
STRAIGHT = 0.7  # the cosine within which a reach keeps its direction


class Sample(NamedTuple):
    """A hand in one frame. Places are x + iy, in heights of the picture."""

    time: float
    tip: complex
    seat: complex
    width: float  # of a finger
    pose: str
    inside: float  # how far the tip is from the edge that the arm crosses


@dataclass(frozen=True, eq=False)
class FingerLine:
    """An unbroken movement of a pointing finger. The arrays have a row for each of its points."""

    points: Array  # x + iy, in heights of the picture
    times: Array
    speeds: Array

    @property
    def length(self) -> float:
        return SPACING * (len(self.points) - 1)

    @property
    def drawn(self) -> float:
        """Its length, leaving out hops between one tap and the next. Darting about is no drawing at all."""
        slow, usual, fast = np.quantile(self.speeds, (0.1, 0.5, 0.9))
        if usual > DARTING[0] and fast > DARTING[1] * slow:
            return 0
        stops = np.diff(self.times) * self.speeds[1:] > 2 * SPACING  # the speeds leave pauses out
        stretches = np.split(self.times, np.flatnonzero(stops) + 1)
        return sum(SPACING * (len(each) - 1) for each in stretches if np.ptp(each) > HOP_SECONDS)


def lines_of(samples: Sequence[Sample], gone: bool) -> list[FingerLine]:
    """`gone` says that the hand has left the picture."""
    if not (widths := [each.width for each in samples if each.pose == "point"]):
        return []
    finger = float(np.median(widths))
    last = len(samples) - (_reach(samples[::-1], finger) if gone else 0)
    runs = _joined(_steady_runs(samples[_reach(samples, finger) : last], finger), finger)
    lines = (_smoothed(part, finger) for run in runs for part in _pointing(run))
    return [line for line in lines if line]


def _reach(samples: Sequence[Sample], finger: float) -> int:
    """How many of the first samples are the way in from the edge, up to the first pause or turn."""
    start, stride = samples[0], abs(samples[:2][-1].tip - samples[0].tip)
    if start.inside > AT_EDGE * finger + 2.5 * stride:
        return 0
    # A quick arm is well inside by its first frame, and its reach lasts for as long as it is quick.
    slowest = QUICK * finger if start.inside > AT_EDGE * finger else 0
    last, heading = 0, 0j
    for index, sample in enumerate(samples):
        before = samples[last]
        step, way = sample.tip - before.tip, before.tip - before.seat
        arrived = before.inside > AT_EDGE * finger
        if abs(step) >= finger:
            turned = cosine(step, way) < 0 or cosine(step, heading or way) < STRAIGHT
            if arrived and (turned or abs(step) < slowest * abs(sample.time - before.time)):
                break
            last, heading = index, step
        elif arrived and abs(sample.time - before.time) > PAUSE_SECONDS:
            return index
    return last


def cosine(one: complex, other: complex) -> float:
    return math.cos(cmath.phase(one * other.conjugate()))


def _can_follow(before: Sample, after: Sample, finger: float, speed: float) -> bool:
    seconds = after.time - before.time
    return seconds <= BRIDGED_SECONDS and abs(after.tip - before.tip) < finger * (SLACK + speed * seconds)


def _steady_runs(samples: Sequence[Sample], finger: float) -> list[list[Sample]]:
    if len(samples) < 2:
        return []
    speeds = [abs(b.tip - a.tip) / (b.time - a.time) / finger for a, b in pairwise(samples)]
    usual = np.median(sliding_window_view(np.pad(speeds, 4, "edge"), 9), axis=1)
    runs = [[samples[0]]]
    for sample, fastest in zip(samples[1:], np.minimum(SUDDEN * usual, FASTEST), strict=True):
        if _can_follow(runs[-1][-1], sample, finger, fastest):
            runs[-1].append(sample)
        else:
            runs.append([sample])
    return [run for run in runs if run[-1].time - run[0].time >= STEADY_SECONDS]


def _joined(runs: list[list[Sample]], finger: float) -> list[list[Sample]]:
    joined: list[list[Sample]] = []
    for run in runs:
        if joined and _can_follow(joined[-1][-1], run[0], finger, FASTEST / 3):
            joined[-1] += run
        else:
            joined.append(run)
    return joined


def _pointing(run: list[Sample]) -> Iterator[list[Sample]]:
    times = np.array([each.time for each in run])
    pointed = times[[each.pose == "point" for each in run]]
    flat_by = np.searchsorted(times[[each.pose == "flat" for each in run]], pointed)
    allowed = np.where(np.diff(flat_by), BRIDGED_SECONDS, UNSEEN_SECONDS)
    for spell in np.split(pointed, np.flatnonzero(np.diff(pointed) > allowed) + 1):
        if len(spell):
            first, last = np.searchsorted(times, (spell[0] - NOTICED_SECONDS, spell[-1]))
            if 2 * len(spell) > last - first:  # a hand that shifts things about points only now and then
                yield [each for each in run[first : last + 1] if each.pose != "flat"]


def _smoothed(run: list[Sample], finger: float) -> FingerLine | None:
    moved, seconds = run[:1], []
    for before, sample in pairwise(run):
        if abs(sample.tip - moved[-1].tip) > TREMOR * finger:
            # A pause is no part of the step that follows it.
            seconds.append(min(sample.time - moved[-1].time, sample.time - before.time + PAUSE_SECONDS / 2))
            moved.append(sample)
    tips = np.array([each.tip for each in moved])
    along = np.append(0, np.cumsum(np.abs(np.diff(tips)))) / finger
    if along[-1] < SHORTEST_LINE:
        return None
    even = np.linspace(0, along[-1], round(along[-1] / SPACING) + 1)
    points = np.interp(even, along, tips)
    free = ~_corners(points)[1:-1]
    for _ in range(SMOOTHING):
        points[1:-1] += free * (points[:-2] + points[2:] - 2 * points[1:-1]) / 4
    clock, window = np.append(0, np.cumsum(seconds)), (even - CORNER_REACH, even + CORNER_REACH)
    behind, ahead = (np.clip(each, 0, along[-1]) for each in window)
    took = np.interp(ahead, along, clock) - np.interp(behind, along, clock)
    return FingerLine(points, np.interp(even, along, [each.time for each in moved]), (ahead - behind) / took)


def _corners(points: Array) -> Array:
    """Where the line turns sharply, more than anywhere near, and for good: a wobble turns back."""
    reach = round(CORNER_REACH / SPACING)
    turns = np.minimum(_turns(points, reach), 1.2 * _turns(points, 2 * reach))
    nearby = sliding_window_view(np.pad(turns, reach), 2 * reach + 1).max(1)
    return np.asarray((turns == nearby) & (turns > math.radians(CORNER_DEGREES)))


def _turns(points: Array, reach: int) -> Array:
    padded = np.pad(points, reach, "edge")
    ahead, behind = padded[2 * reach :] - points, points - padded[: -2 * reach]
    return np.asarray(np.abs(np.angle(ahead * behind.conj() + 1e-12)))
