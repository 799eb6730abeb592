"""Lays a state, events and the pips over each other. It has no clock, thread or pins of its own."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import cycle
from math import inf

from hardware import patterns
from hardware.patterns import AMBER, GREEN, RED, Step
from hardware.signals import Cue, Light

# One move can bring a verdict, a finished nob, a last card and a win. More than that is a backlog.
_MOST_WAITING_CUES = 4


@dataclass(frozen=True)
class Output:
    lit: frozenset[str] = frozenset()
    hertz: int = 0


class _Track:
    """A step's time counts from when it is first shown, so a late thread skips no click or flash."""

    def __init__(self, steps: Iterable[Step] = ()) -> None:
        self._steps: Iterator[Step] = iter(steps)
        self.step: Step | None = None
        self.ends = -inf

    def advance(self, now: float) -> None:
        if now >= self.ends:
            self.step = next(self._steps, None)
            self.ends = now + self.step.seconds if self.step else inf

    @property
    def finished(self) -> bool:
        return self.step is None and self.ends == inf


class Mixer:
    def __init__(self) -> None:
        self.sounds = "all"
        self._light = Light.OFF
        self._waiting: deque[Cue] = deque(maxlen=_MOST_WAITING_CUES)
        self._playing = Cue.PRESS
        self._is_holding = False
        self._face: int | None = None
        self._state, self._cue, self._press, self._holding, self._die, self._seat = (
            _Track() for _ in range(6)
        )

    def show(self, light: Light) -> None:
        if light != self._light:
            self._light = light
            self._state = _Track(cycle(patterns.LIGHTS[light]))

    def play(self, cue: Cue) -> None:
        if cue == Cue.PRESS:
            self._press = _Track(patterns.CUES[cue])
        elif cue in patterns.URGENT:
            self._start(cue)
        elif cue != Cue.TICK or self._cue.step is None:  # A tick that has to wait is no tick.
            self._waiting.append(cue)

    def show_die(self, face: int | None, tumble: bool) -> None:
        if tumble or face != self._face:
            self._face = face
            self._die = _Track(patterns.die_pattern(face, tumble))

    def show_seat(self, seat: int | None) -> None:
        """It has the pips whenever they show no die."""
        self._seat = _Track(cycle(patterns.NUMBERS[seat]) if seat else ())

    def show_holding(self, holding: bool) -> None:
        if holding != self._is_holding:
            self._is_holding = holding
            self._holding = _Track(cycle(patterns.HOLDING) if holding else ())

    def advance(self, now: float) -> Output:
        """What the pins should do from now until `next_change`."""
        for track in self._tracks():
            track.advance(now)
        if self._cue.finished and self._waiting:
            self._start(self._waiting.popleft())
            self._cue.advance(now)
        pips = (self._die if self._face else self._seat).step
        return Output(frozenset((*self._lamps(), *(pips.lit if pips else ()))), self._hertz())

    @property
    def next_change(self) -> float:
        return min(track.ends for track in self._tracks())

    def _tracks(self) -> tuple[_Track, ...]:
        return self._state, self._cue, self._press, self._holding, self._die, self._seat

    def _start(self, cue: Cue) -> None:
        self._playing = cue
        self._cue = _Track(patterns.CUES[cue])

    def _lamps(self) -> set[str]:
        if self._light == Light.SHUTTING_DOWN:
            return set(patterns.LAMPS)
        step = self._holding.step or self._cue.step or self._state.step
        lamps = set(step.lit if step else ())
        if self._light == Light.FOUL:
            lamps = lamps - {GREEN} | {RED}
        if self._press.step:
            lamps.add(GREEN if AMBER in lamps else AMBER)
        return lamps

    def _hertz(self) -> int:
        audible = patterns.AUDIBLE[self.sounds]
        # The die's clicks are as optional as a button's.
        voices = ((self._playing, self._cue), (Cue.PRESS, self._die), (Cue.PRESS, self._press))
        return next((t.step.hertz for cue, t in voices if cue in audible and t.step and t.step.hertz), 0)
