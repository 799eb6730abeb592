"""What is stored of a game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from companion.rules.log import Line


@dataclass(frozen=True)
class PlayerResult:
    name: str
    won: bool
    score: int  # points, or cards left in hand
    fouls: int = 0
    longest_nob: int = 0
    chodes: int = 0  # only the evening's table keeps these


@dataclass(frozen=True)
class Result:
    """Derived from the log, and stored beside it only so that history opens quickly."""

    moves: int = 0
    winners: tuple[str, ...] | None = None
    players: tuple[PlayerResult, ...] = ()


@dataclass(eq=False)
class GameRecord:
    header: Line
    equipment: Line  # the deck or the shuffled cards that the game was played with
    started: str  # for people to read. A Pi's clock can jump, so games are ordered by id.
    entries: Sequence[Line] = field(default_factory=list)
    result: Result = field(default_factory=Result)
    id: int | None = None  # None until it has been stored
    stored_entries: int = 0
    stored_equipment: Line | None = None  # equipment is replaced, never changed, when a card joins a game
    # Each is a list of pictures, by the number that a line gives it. They too are replaced, never changed.
    drawings: Mapping[int, Any] = field(default_factory=dict)
    stored_drawings: Mapping[int, Any] = field(default_factory=dict)
    copy_of: int | None = None  # a damaged game, whose place in the standings this one takes

    @property
    def changed(self) -> bool:
        grown = len(self.entries) > self.stored_entries
        replaced = self.equipment is not self.stored_equipment or self.drawings != self.stored_drawings
        return self.id is None or grown or replaced
