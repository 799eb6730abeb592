"""The lights, die, buzzer and buttons. One thread owns the pins, so no caller ever waits for a pattern."""

import atexit
import logging
import queue
import threading
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from hardware import locks
from hardware.errors import HardwareError
from hardware.gestures import Gestures
from hardware.mixer import Mixer
from hardware.parts import Parts
from hardware.patterns import AUDIBLE, FACES, NUMBERS
from hardware.pins import NO_PINS, load_pins
from hardware.signals import Cue, Light, Press

_log = logging.getLogger(__name__)
# How often to look for a changed pins file or a waiting doctor, and to try failed pins again.
LOOK_SECONDS, RETRY_SECONDS = 1.0, 30.0
LENT = "companion doctor is testing the lights and buttons"
_STUCK_SECONDS = 15.0
_PROBLEMS_SHOWN = 2


class Panel:
    def __init__(
        self,
        pins_file: Path,
        on_press: Callable[[Press], None],
        on_change: Callable[[], None],
        pin_factory: Any = None,
    ) -> None:
        """Never raises: with a bad pins file or no GPIO, no pin is driven and `problem` says why.

        The callbacks run on the panel's thread, and should only pass the news on.
        """
        self._pins_file, self._factory = pins_file, pin_factory
        self._on_press, self._on_change = on_press, on_change
        self._jobs: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._mixer = Mixer()
        self._connect()
        self._state, self.problem = self._parts.read(), self._describe_problem()
        self._beat = time.monotonic()
        self._thread = threading.Thread(target=self._run, name="panel", daemon=True)
        self._thread.start()
        atexit.register(self.close)

    def show(self, light: Light) -> None:
        self._jobs.put(partial(self._mixer.show, Light(light)))

    def play(self, cue: Cue) -> None:
        self._jobs.put(partial(self._mixer.play, Cue(cue)))

    def show_die(self, face: int | None, tumble: bool = False) -> None:
        if face is not None and face not in FACES:
            raise ValueError(f"a die has no face {face!r}")
        self._jobs.put(partial(self._mixer.show_die, face, tumble))

    def show_seat(self, seat: int | None) -> None:
        if seat is not None and seat not in NUMBERS:
            raise ValueError(f"the pips cannot show seat {seat!r}")
        self._jobs.put(partial(self._mixer.show_seat, seat))

    def set_sounds(self, sounds: str) -> None:
        if sounds not in AUDIBLE:
            raise ValueError(f"sounds must be one of {', '.join(AUDIBLE)}, not {sounds!r}")
        self._jobs.put(partial(setattr, self._mixer, "sounds", sounds))

    def state(self) -> dict[str, Any]:
        """As last read back from the pins. The pips are in reading order, as `patterns.PIPS` names them."""
        return dict(self._state)

    def healthy(self) -> bool:
        return self._thread.is_alive() and time.monotonic() - self._beat < _STUCK_SECONDS

    def close(self) -> None:
        """Switch everything off and let go of the pins."""
        atexit.unregister(self.close)
        self._jobs.put(None)
        if threading.current_thread() is not self._thread:
            self._thread.join(_STUCK_SECONDS)

    def _read_circumstances(self) -> tuple[bool, int | None]:
        """Whether the doctor wants the pins, and when the pins file was last changed."""
        wanted = locks.is_held(self._pins_file.with_name(locks.PINS_WANTED))
        try:
            return wanted, self._pins_file.stat().st_mtime_ns
        except OSError:
            return wanted, None

    def _connect(self) -> None:
        self._circumstances = wanted, _ = self._read_circumstances()
        self._connected_at = self._looked_at = time.monotonic()
        self._gestures = Gestures()
        self._failure = LENT if wanted else None
        try:
            self._parts = Parts(
                NO_PINS if wanted else load_pins(self._pins_file), self._factory, self._queue_edge
            )
        except HardwareError as error:
            self._failure = str(error)
            self._parts = Parts(NO_PINS, None, self._queue_edge)

    def _reconnect_if_needed(self, now: float) -> None:
        if now - self._looked_at < LOOK_SECONDS:
            return
        self._looked_at = now
        retry = self.problem is not None and now - self._connected_at > RETRY_SECONDS
        if retry or self._read_circumstances() != self._circumstances:
            self._parts.close()
            self._connect()

    def _describe_problem(self) -> str | None:
        failed = list(self._parts.problems.values())
        more = len(failed) - _PROBLEMS_SHOWN
        return "; ".join(failed[:_PROBLEMS_SHOWN] + [f"and {more} more"] * (more > 0)) or self._failure

    def _queue_edge(self, button: str, down: bool) -> None:
        self._jobs.put(partial(self._take_edge, button, down, time.monotonic()))

    def _take_edge(self, button: str, down: bool, when: float) -> None:
        if down:
            self._mixer.play(Cue.PRESS)
            self._refresh(time.monotonic())
        self._announce((self._gestures.press if down else self._gestures.release)(button, when))

    def _run(self) -> None:
        try:
            while job := self._next_job():
                job()
                self._beat = now = time.monotonic()
                self._refresh(now)
        finally:
            self._parts.close()
            self._state = self._parts.read()

    def _next_job(self) -> Callable[[], None] | None:
        due = min(self._mixer.next_change, self._gestures.next_change(self._beat))
        try:
            return self._jobs.get(timeout=min(max(due - time.monotonic(), 0), LOOK_SECONDS))
        except queue.Empty:
            return self._pass_time

    def _pass_time(self) -> None:
        now = time.monotonic()
        if not self._gestures.down:
            self._reconnect_if_needed(now)
        if now < self._gestures.next_change(self._beat):
            return
        # A release can get lost, and must not turn a tap into an undo or a shutdown.
        for button in list(self._gestures.down):
            if not self._parts.is_on(button):
                self._gestures.forget(button)
        self._announce(self._gestures.advance(now))

    def _refresh(self, now: float) -> None:
        self._mixer.show_holding(self._gestures.holding(now))
        self._parts.write(self._mixer.advance(now))
        before = self._state, self.problem
        self._state, self.problem = self._parts.read(), self._describe_problem()
        if (self._state, self.problem) != before:
            _call_safely(self._on_change)

    def _announce(self, presses: Iterable[Press]) -> None:
        for press in presses:
            _call_safely(partial(self._on_press, press))


def _call_safely(listener: Callable[[], None]) -> None:
    try:
        listener()
    except Exception:
        _log.exception("A listener of the panel failed")
