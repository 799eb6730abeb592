"""The box's own voice. It follows the snapshot as a page does, and no verdict waits for its thread."""

import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from companion.table.announcements import Announcement
from companion.table.snapshot import Snapshot
from hardware.errors import HardwareError

# Speaks a line for as long as the second argument says that it is wanted.
Say = Callable[[str, Callable[[], bool]], object]
PATIENCE_SECONDS = 15.0  # for an essential line, once the table has moved on
LONGEST_LINE_SECONDS = 30.0  # in case a player hangs
_WITH_FOULS_ONLY = ("foul", "tapped foul", "timer")


class Speaker:
    def __init__(self, say: Say) -> None:
        self._say = say
        self._lines: list[Announcement] = []  # those that may be said, replaced and never changed
        self._past = 0  # the last line that was begun, or that a page had to say
        self._news, self._closed = threading.Event(), False
        self._thread = threading.Thread(target=self._run, name="speaker", daemon=True)
        self._thread.start()

    def follow(self, snapshot: Snapshot) -> None:
        settings, lines = snapshot.settings, snapshot.lines
        if lines and (snapshot.common["voice"] or settings.sounds == "off"):
            self._past, lines = lines[-1].id, ()
        self._lines = [
            line
            for line in lines
            if not (line.stale or (line.adult and settings.hide_adult_games))
            and (line.essential or line.time == lines[-1].time)
            and (settings.sounds == "all" or line.topic in _WITH_FOULS_ONLY)
        ]
        self._news.set()

    def close(self) -> None:
        self._lines, self._closed = [], True
        self._news.set()
        self._thread.join(LONGEST_LINE_SECONDS)

    def _run(self) -> None:
        if sys.platform == "linux":  # only there is this the priority of one thread, and of what it starts
            os.nice(10)
        while self._news.wait() and not self._closed:
            self._news.clear()
            while line := self._next_line():
                self._past = max(self._past, line.id)
                with suppress(HardwareError):  # having no speaker is no fault, and the doctor tells why
                    self._say(line.text, partial(self._holds, line, time.monotonic() + LONGEST_LINE_SECONDS))

    def _next_line(self) -> Announcement | None:
        lines, oldest = self._lines, time.monotonic() - PATIENCE_SECONDS
        due = (line for line in lines if line.id > self._past and line.time >= min(oldest, lines[-1].time))
        return next(due, None)

    def _holds(self, line: Announcement, until: float) -> bool:
        return line in self._lines and time.monotonic() < until
