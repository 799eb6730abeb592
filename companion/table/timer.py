"""A countdown on the engine's clock."""

import math
from collections.abc import Callable
from typing import Any

from hardware.signals import Cue

DEFAULT_SECONDS, LONGEST_SECONDS = 60, 3600
TICKING_SECONDS = 10
_NOTE_SECONDS = 5  # how often a running timer is saved: SD cards wear out


class Timer:
    def __init__(self, clock: Callable[[], float], seconds: int) -> None:
        self._clock = clock
        self.reset(seconds)

    def reset(self, seconds: int | None = None) -> None:
        self.seconds: int = self.seconds if seconds is None else seconds
        self.state, self.changed_at = "idle", -math.inf
        self._left = float(self.seconds)
        self._ends_at: float | None = None
        self._next_tick = 0

    def start(self) -> None:
        if self.state == "done":
            self.reset()
        if self.seconds and self.state != "running":
            self.state, self._ends_at = "running", self._clock() + self._left
            self.changed_at = self._clock()
            self._next_tick = min(TICKING_SECONDS, math.ceil(self._left) - 1)

    def pause(self) -> None:
        if self.state == "running":
            self._left = self.remaining
            self.state, self._ends_at, self.changed_at = "paused", None, self._clock()

    @property
    def remaining(self) -> float:
        return self._left if self._ends_at is None else max(0.0, self._ends_at - self._clock())

    @property
    def next_due(self) -> float:
        return math.inf if self._ends_at is None else self._ends_at - max(0, self._next_tick)

    def advance(self) -> Cue | None:
        """The sound that has come due, if any."""
        if self._clock() < self.next_due:
            return None
        if self.remaining <= 0:
            self.state, self._left, self._ends_at, self.changed_at = "done", 0.0, None, self._clock()
            return Cue.TIME_UP
        self._next_tick = min(self._next_tick, math.ceil(self.remaining)) - 1
        return Cue.TICK

    def describe(self) -> dict[str, Any]:
        """While it runs, `remaining` is as of its start: readers count down to `ends_at`."""
        return {
            "state": self.state,
            "seconds": self.seconds,
            "remaining": self._left,
            "ends_at": self._ends_at,
        }

    def note(self) -> dict[str, Any]:
        left = self.remaining
        if self.state == "running":
            left = min(self.seconds, math.ceil(left / _NOTE_SECONDS) * _NOTE_SECONDS)
        return {"seconds": self.seconds, "left": left if self.state in ("running", "paused") else None}

    def restore(self, note: dict[str, Any]) -> None:
        """It comes back paused: nobody was playing while the power was off."""
        self.reset(note["seconds"])
        if note["left"] is not None:
            self.state, self._left = "paused", note["left"]
