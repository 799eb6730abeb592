"""Keeps a source's newest frame ready, and reopens a camera for as long as it keeps failing."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import median
from typing import Literal

from hardware import memory
from hardware.errors import HardwareError
from hardware.frames import FULL_RATE, REDUCED_RATE, Frame, Region, Source, Steerable

_log = logging.getLogger(__name__)
# Quick at first, for a hiccup; never so slow that someone who has just plugged a camera in gives up.
RETRY_SECONDS = (0.5, 1.0, 2.0, 5.0)
# A driver can block far longer than players should be left guessing.
SILENT_SECONDS = 5.0
# Longer than any opening, focusing or time-out. Past it only a restart of the program frees the camera.
STUCK_SECONDS = 60.0
_CLOSE_SECONDS = 5.0
_TIDY_FRAMES = 100
# The rate follows the usual frame of this many, so that the few in which a card is read do not count.
_PACE_FRAMES = 40
# Shares of the time between two frames at the full rate. They lie apart so that the rate does not flap.
_TOO_BUSY, _AT_EASE = 0.9, 0.6

Opener = Callable[[], Source]


@dataclass(frozen=True)
class CameraStatus:
    state: Literal["none", "starting", "ok", "failed", "ended"]
    message: str = ""


class Pace:
    """How many frames a second are worth capturing, by how long each one keeps its taker busy."""

    def __init__(self) -> None:
        self.rate = FULL_RATE
        self._loads: deque[float] = deque(maxlen=_PACE_FRAMES)

    def note(self, seconds: float) -> None:
        self._loads.append(seconds * FULL_RATE)
        if len(self._loads) == _PACE_FRAMES:
            limit = _TOO_BUSY if self.rate == FULL_RATE else _AT_EASE
            self.rate = REDUCED_RATE if median(self._loads) > limit else FULL_RATE


class Feed:
    def __init__(self, open: Opener | None, on_status: Callable[[CameraStatus], None]) -> None:
        self._open, self._on_status = open, on_status
        self._arrival = threading.Condition()  # guards the frame, the status and the choice of source
        self._interrupted = threading.Event()  # the source that is open is no longer wanted
        self._closing = False
        self._frame: Frame | None = None
        self._status: CameraStatus | None = None
        self._busy_since: float | None = None
        self._live = True
        self._failures = 0
        self._cards: Sequence[Region] = ()
        self._pace = Pace()
        self._taken_at: float | None = None
        self._thread = threading.Thread(target=self._run, name="capture", daemon=True)

    def start(self) -> None:
        self.switch(self._open)
        self._thread.start()

    def switch(self, open: Opener | None) -> None:
        """Change to another source, or to none, without waiting. The old one is closed first."""
        with self._arrival:
            self._interrupted.clear()
            self._report(CameraStatus("starting" if open else "none"))
            self._open, self._frame = open, None
            self._interrupted.set()

    def reopen(self) -> None:
        """So that a camera takes new settings. A film plays on."""
        if self._live:
            self.switch(self._open)

    def close(self) -> None:
        with self._arrival:
            self._closing = True
            self._interrupted.set()
            self._arrival.notify_all()
        if self._thread.is_alive():
            self._thread.join(_CLOSE_SECONDS)

    def take(self, timeout: float) -> Frame | None:
        """The newest frame not yet taken, timed by the monotonic clock, or None if none comes in time."""
        if self._taken_at is not None:
            self._pace.note(time.monotonic() - self._taken_at)
        with self._arrival:
            self._arrival.wait_for(lambda: self._frame is not None or self._closing, timeout)
            frame, self._frame = self._frame, None
        self._taken_at = time.monotonic() if frame else None
        with self._arrival:
            if self._live and self._status == CameraStatus("ok") and self._busy_for() > SILENT_SECONDS:
                self._report(CameraStatus("failed", "the camera has stopped sending pictures"))
        return frame

    def aim_at(self, cards: Sequence[Region]) -> None:
        """Say where the cards are, for a camera whose exposure or focus can be set."""
        self._cards = cards

    def healthy(self) -> bool:
        """An absent camera is healthy, since restarting would not bring it back. A stuck thread is not."""
        return self._busy_for() < STUCK_SECONDS

    def _busy_for(self) -> float:
        since = self._busy_since
        return 0.0 if since is None else time.monotonic() - since

    def _run(self) -> None:
        while True:
            with self._arrival:
                if self._closing:
                    return
                if self._interrupted.is_set():
                    self._interrupted.clear()
                    self._live, self._failures = True, 0
                opener = self._open
            try:
                if opener:
                    self._deliver_all(opener)
            except Exception as error:
                self._fail(error)
            finally:
                self._busy_since = None
            # Starting a film again would lay its cards twice.
            retry = opener and self._live and self._status != CameraStatus("ended")
            pause = RETRY_SECONDS[min(self._failures, len(RETRY_SECONDS)) - 1]
            self._interrupted.wait(pause if retry else None)

    def _deliver_all(self, opener: Opener) -> None:
        self._busy_since = time.monotonic()
        source = opener()
        self._live = source.live
        try:
            self._deliver(source)
        except Exception as error:
            self._fail(error)  # Before closing, which may itself hang.
        finally:
            self._busy_since = time.monotonic()
            source.close()
            memory.give_back()

    def _deliver(self, source: Source) -> None:
        offset: float | None = None
        steer = source.steer if isinstance(source, Steerable) else None
        while not self._interrupted.is_set():
            self._busy_since = time.monotonic()
            if steer:
                steer(self._cards, self._pace.rate)
            frame = source.read()
            self._busy_since = None
            if frame is None:
                self._report(CameraStatus("ended"))
                return
            if not source.live:
                # A file that has fallen behind carries on from there, rather than racing to catch up.
                earliest = time.monotonic() - frame.time
                offset = earliest if offset is None else max(offset, earliest)
                self._interrupted.wait(offset - earliest)
                frame = replace(frame, time=frame.time + offset)
            if frame.index % _TIDY_FRAMES == 0:
                memory.give_back()
            self._failures = 0
            with self._arrival:
                self._report(CameraStatus("ok"))
                self._frame = None if self._interrupted.is_set() else frame
                self._arrival.notify_all()

    def _fail(self, error: Exception) -> None:
        self._failures += 1
        status = CameraStatus("failed", " ".join(str(error).split()) or type(error).__name__)
        if status != self._status:
            trace = None if isinstance(error, HardwareError) else error
            _log.warning("Camera: %s", status.message, exc_info=trace)
        self._report(status)

    def _report(self, status: CameraStatus) -> None:
        """Says nothing of a source that is no longer wanted."""
        with self._arrival:
            if status != self._status and not self._interrupted.is_set():
                self._status = status
                self._on_status(status)
