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

from gpiozero.pins.mock import MockFactory

from hardware import gpio, service
from hardware.errors import HardwareError
from hardware.gestures import Gestures
from hardware.mixer import Mixer
from hardware.parts import Parts
from hardware.patterns import AUDIBLE, FACES
from hardware.pins import Pins, load_pins
from hardware.signals import Cue, Light, Press

_log = logging.getLogger(__name__)
_IDLE_SECONDS = 2.0
_STUCK_SECONDS = 15.0
_PROBLEMS_SHOWN = 2


class Panel:
    def __init__(
        self,
        pins: Pins,
        factory: Any,
        on_press: Callable[[Press], None],
        on_change: Callable[[], None],
        *,
        problem: str | None = None,
        close_factory: bool = False,
    ) -> None:
        """The callbacks run on the panel's thread, and should only pass the news on."""
        self._on_press, self._on_change = on_press, on_change
        self._problem = problem
        self._own_factory = factory if close_factory else None
        self._mock = factory is None or isinstance(factory, MockFactory)
        self._jobs: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._mixer = Mixer()
        self._gestures = Gestures()
        self._parts = Parts(pins, factory, self._queue_edge)
        self._state = self._parts.read()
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

    def set_sounds(self, sounds: str) -> None:
        if sounds not in AUDIBLE:
            raise ValueError(f"sounds must be one of {', '.join(AUDIBLE)}, not {sounds!r}")
        self._jobs.put(partial(setattr, self._mixer, "sounds", sounds))

    def state(self) -> dict[str, Any]:
        """As last read back from the pins. The pips are in reading order, as `patterns.PIPS` names them."""
        return {**self._state, "mock": self._mock}

    @property
    def problem(self) -> str | None:
        failed = list(self._parts.problems.values())
        if not failed:
            return self._problem
        more = len(failed) - _PROBLEMS_SHOWN
        return "; ".join(failed[:_PROBLEMS_SHOWN]) + (f"; and {more} more" if more > 0 else "")

    def healthy(self) -> bool:
        return self._thread.is_alive() and time.monotonic() - self._beat < _STUCK_SECONDS

    def close(self) -> None:
        """Switch everything off and let go of the pins."""
        atexit.unregister(self.close)
        self._jobs.put(None)
        if threading.current_thread() is not self._thread:
            self._thread.join(_STUCK_SECONDS)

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
            if self._own_factory is not None:
                self._own_factory.close()

    def _next_job(self) -> Callable[[], None] | None:
        due = min(self._mixer.next_change, self._gestures.next_change(self._beat))
        try:
            return self._jobs.get(timeout=min(max(due - time.monotonic(), 0), _IDLE_SECONDS))
        except queue.Empty:
            return self._check_holds

    def _check_holds(self) -> None:
        now = time.monotonic()
        if now < self._gestures.next_change(self._beat):
            return
        # A release can get lost, and must not turn a tap into an undo or a shutdown.
        for button in list(self._gestures.down):
            if not self._parts.is_on(button):
                self._gestures.forget(button)
        self._announce(self._gestures.advance(now))

    def _refresh(self, now: float) -> None:
        known_problems = len(self._parts.problems)
        self._mixer.show_holding(self._gestures.holding(now))
        self._parts.write(self._mixer.advance(now))
        before, self._state = self._state, self._parts.read()
        if self._state != before or len(self._parts.problems) != known_problems:
            _call_safely(self._on_change)

    def _announce(self, presses: Iterable[Press]) -> None:
        for press in presses:
            _call_safely(partial(self._on_press, press))


def _call_safely(listener: Callable[[], None]) -> None:
    try:
        listener()
    except Exception:
        _log.exception("A listener of the panel failed")


def open_panel(
    pins_file: Path | None,
    on_press: Callable[[Press], None],
    on_change: Callable[[], None],
    pin_factory: Any = None,
) -> Panel:
    """Never raises. With a bad pins file or no GPIO, no pin is driven and `problem` says why."""
    try:
        pins = load_pins(pins_file)
        factory = pin_factory or (gpio.header_pins() if service.is_raspberry_pi() else gpio.mock_pins())
    except HardwareError as error:
        return Panel(Pins({}), None, on_press, on_change, problem=str(error))
    return Panel(pins, factory, on_press, on_change, close_factory=pin_factory is None)
