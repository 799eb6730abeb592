"""What a game may use of the room around it, and the news that it leaves for the table to pass on."""

import random
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from companion.store.settings import Settings
from companion.table.announcements import Announcement, Announcements
from companion.table.commands import Question
from companion.table.seats import Seats
from hardware.signals import Cue
from vision.sightings import Pile, Visibility

TABLE_ORDER = "table order"


@dataclass(frozen=True)
class Report:
    """Something that the camera made of the game, as `companion watch` prints it."""

    fields: dict[str, Any]
    text: str


@dataclass
class Room:
    home: Path
    now: float = 0.0  # the engine sets it at each step
    chance: random.Random = field(default_factory=secrets.SystemRandom)
    settings: Settings = field(default_factory=Settings)
    seats: Seats = field(default_factory=Seats)
    camera_works: bool = False
    demo: bool = False
    # Vision reports these only when they change, so they are kept for a game that starts later.
    visibility: Visibility | None = None
    pile: Pile | None = None
    other_deck: Question | None = None  # the question, while the cards seem to be of another deck
    # Small things worth keeping between games, stored with the log. Replace a value; never change it.
    notes: dict[str, Any] = field(default_factory=dict)
    # Held back until whatever caused them has been stored.
    cues: list[Cue] = field(default_factory=list)
    reports: list[Report] = field(default_factory=list)
    announcements: Announcements = field(default_factory=Announcements)
    rolls: int = 0
    deck_edition: int = 0  # goes up when a card's picture is remembered

    @property
    def why_blind(self) -> str | None:
        return self.visibility.why if self.visibility else None

    @property
    def picture_spoilt(self) -> bool:
        return self.why_blind not in (None, "hand")

    def table_order(self, players: Sequence[str]) -> list[str]:
        """These names, among the others of their first game and in its order. It gives each a colour."""
        return list(dict.fromkeys([*self.notes.get(TABLE_ORDER, ()), *players]))

    def announce(
        self,
        text: str,
        tone: str | None = "info",
        *,
        adult: bool = False,
        essential: bool = True,
        topic: str | None = None,
    ) -> None:
        """A line for the caller, which phones show as a notice too if it has a tone."""
        said = self.announcements
        said.add(Announcement(said.last_id + 1, self.now, text, tone, adult, essential, topic))
