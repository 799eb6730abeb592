"""What a game may use of the room around it, and the news that it leaves for the table to pass on."""

import random
import secrets
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from companion.store.settings import Settings
from companion.table.seats import Seats
from hardware.signals import Cue

_NOTICES_KEPT = 8


@dataclass(frozen=True)
class Notice:
    id: int
    text: str
    tone: str
    adult: bool


@dataclass
class Room:
    home: Path
    clock: Callable[[], float] = time.monotonic
    chance: random.Random = field(default_factory=secrets.SystemRandom)
    settings: Settings = field(default_factory=Settings)
    seats: Seats = field(default_factory=Seats)
    camera_works: bool = False
    # Small things worth keeping between games, stored with the log. Replace a value; never change it.
    notes: dict[str, Any] = field(default_factory=dict)
    # Held back until whatever caused them has been stored.
    cues: list[Cue] = field(default_factory=list)
    notices: deque[Notice] = field(default_factory=lambda: deque(maxlen=_NOTICES_KEPT))
    rolls: int = 0
    deck_edition: int = 0  # goes up when a card's picture is remembered
    picture_of: Callable[[tuple[int, int], int], bytes | None] = lambda cell, rotation: None

    def announce(self, text: str, tone: str = "info", *, adult: bool = False) -> None:
        self.notices.append(Notice(self.notices[-1].id + 1 if self.notices else 1, text, tone, adult))
