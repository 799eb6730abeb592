"""One round's drawing: whose finger made it, and where each wipe began a new picture."""

from bisect import bisect
from collections import deque
from dataclasses import dataclass, field

import numpy as np

from companion.games.nobjects.pictures import Picture, picture_of
from companion.games.nobjects.strokes import SPACING, FingerLine, Sample, lines_of
from companion.games.nobjects.wipes import WipeDetector
from vision.sightings import CameraMoved, Hand, Hands, Place

GONE_SECONDS = 0.5
MOST_SAMPLES = 6000  # of one visit: the latest five minutes
IDLE_SAMPLES = 60  # kept of a hand that has yet to point
MOST_VISITS = 100
MOST_WIPES = 300  # of one visit
LEAST_DRAWN, LEAST_SECONDS = 12, 1.0  # finger widths of line: less is somebody pointing at something
SAME_SEAT = 0.45  # heights of the picture, within which one person's arm points back
OVERLAP_SECONDS = 0.3  # two fingers that draw together for longer are two people's


@dataclass(eq=False)
class Visit:
    """One hand, for as long as it stays in view."""

    samples: list[Sample]
    detector: WipeDetector
    seen_at: float
    pointed: bool = False
    wipes: set[float] = field(default_factory=set)
    lines: list[FingerLine] = field(default_factory=list)
    seat: complex = 0j

    def add(self, sample: Sample) -> None:
        self.seen_at = sample.time
        self.pointed |= sample.pose == "point"
        if self.samples and (wipe := self.detector.see(sample)) is not None:
            self.wipes = set(sorted({*self.wipes, wipe})[-MOST_WIPES:])
        self.samples.append(sample)
        del self.samples[: -(MOST_SAMPLES if self.pointed else IDLE_SAMPLES)]

    def trace(self, gone: bool) -> None:
        self.lines = lines_of(self.samples, gone)
        seats = np.array(
            [each.seat for each in [it for it in self.samples if it.pose == "point"] or self.samples]
        )
        self.seat = complex(np.median(seats.real), np.median(seats.imag))

    @property
    def drawn(self) -> float:
        return sum(line.length for line in self.lines)

    def overlaps(self, other: "Visit") -> bool:
        return any(
            min(ours.times[-1], theirs.times[-1]) - max(ours.times[0], theirs.times[0]) > OVERLAP_SECONDS
            for ours in self.lines
            for theirs in other.lines
        )


class RoundSketch:
    """Nobody says where the drawer sits. It is the seat from which most was drawn."""

    def __init__(self) -> None:
        self._present: dict[int, Visit] = {}
        self._past: deque[Visit] = deque(maxlen=MOST_VISITS)
        self._time = 0.0
        self._aspect = 1.0
        self._moves: list[CameraMoved] = []

    def see(self, seen: Hands) -> None:
        self._time, self._aspect = seen.time, seen.aspect
        for track, visit in list(self._present.items()):
            if seen.time > visit.seen_at + GONE_SECONDS:
                self._keep(self._present.pop(track))
        for hand in seen.hands:
            sample = self._sample(hand)
            if hand.track not in self._present:
                self._present[hand.track] = Visit([], WipeDetector(sample), seen.time)
            if not (visit := self._present[hand.track]).samples or seen.time > visit.seen_at:
                visit.add(sample)

    def follow(self, moved: CameraMoved) -> None:
        """After a bump, new places are taken back to where they would have been before it."""
        if moved.transform:
            back = np.linalg.inv(np.reshape(moved.transform, (3, 3)))
            self._moves.insert(0, CameraMoved(moved.time, tuple(back.ravel().tolist())))

    @property
    def wipes(self) -> int:
        """How many hands have wiped, whoever's they were."""
        return sum(bool(visit.wipes) for visit in (*self._past, *self._present.values()))

    def pictures(self) -> list[Picture]:
        """What has been drawn so far. It is empty if too little was seen."""
        for visit in self._present.values():
            visit.trace(gone=visit.seen_at < self._time)
        visits = sorted((*self._past, *self._present.values()), key=lambda each: -each.drawn)
        seats = ([other for other in visits if abs(other.seat - each.seat) < SAME_SEAT] for each in visits)
        own = max(seats, key=lambda near: sum(each.drawn for each in near), default=[])
        drawing: list[Visit] = []
        for visit in own:
            if visit.lines and not any(visit.overlaps(other) for other in drawing):
                drawing.append(visit)
        wipes = sorted(time for visit in own for time in visit.wipes)
        sheets: dict[int, list[FingerLine]] = {}
        for line in sorted(
            (line for visit in drawing for line in visit.lines), key=lambda each: each.times[0]
        ):
            sheets.setdefault(bisect(wipes, line.times[0]), []).append(line)
        enough = (lines for lines in sheets.values() if _is_enough(lines))
        return [picture_of(lines, self._side(drawing[0].seat)) for lines in enough]

    def _side(self, seat: complex) -> complex:
        """People sit square to a side of the table. An arm's slant is no guide to anything finer."""
        beyond = {-1: -seat.real, 1: seat.real - self._aspect, -1j: -seat.imag, 1j: seat.imag - 1}
        return max(beyond, key=beyond.__getitem__)

    def _keep(self, visit: Visit) -> None:
        visit.trace(gone=True)
        visit.samples = []
        if visit.lines or visit.wipes:
            self._past.append(visit)

    def _sample(self, hand: Hand) -> Sample:
        # The share of the way from the tip to the seat that lies inside the picture.
        share = min(
            (
                ((seat > 1) - tip) / (seat - tip)
                for tip, seat in zip(hand.tip, hand.seat, strict=True)
                if not 0 <= seat <= 1
            ),
            default=1,
        )
        tip, seat = self._place(hand.tip), self._place(hand.seat)
        return Sample(
            self._time, tip, seat, hand.finger_width * self._aspect, hand.pose, share * abs(seat - tip)
        )

    def _place(self, place: Place) -> complex:
        for move in self._moves:
            place = move.follow(place)
        return complex(place[0] * self._aspect, place[1])


def _is_enough(lines: list[FingerLine]) -> bool:
    seconds = sum((SPACING / line.speeds).sum() for line in lines)
    return bool(seconds >= LEAST_SECONDS and sum(line.drawn for line in lines) >= LEAST_DRAWN)
