"""What the referee can believe of a cell. A `look` is how the camera saw a card, as `Seen.look` spells it."""

from dataclasses import dataclass, field
from enum import StrEnum

from companion.games.nobs.alignment import Seen
from companion.rules.nobs.board import Placement
from companion.rules.nobs.placing import Verdict


@dataclass
class Played:
    """A move in the log."""

    witnessed: bool = False  # it has been seen there, so if it goes, somebody lifted it
    vouched_look: str | None = None  # a player said that the log is right, although it looks like this
    disputed: bool = False  # the table shows another card there, or none


class Status(StrEnum):
    NEW = "new"
    FOUL = "foul"
    UNSURE = "unsure"
    ASKEW = "askew"
    WAITING = "waiting"  # its verdict depends on a foul, or on a card that is under a hand
    COUNT = "count"  # it fits, but the counts say that it cannot have been played

    @classmethod
    def of_unread(cls, seen: Seen) -> "Status":
        return cls.ASKEW if seen.askew else cls.UNSURE


@dataclass
class Pending:
    """Meant as a move, but not in the log yet."""

    seen: Seen
    laid_at: float  # on the log's clock: it keeps its place in the order of play, however late it is read
    player: str | None = None
    status: Status = Status.NEW
    judged_at: float = 0.0
    verdict: Verdict = field(default_factory=Verdict)
    named: Placement | None = None  # what a player said it is
    buzzed: bool = False

    @property
    def placement(self) -> Placement | None:
        """What it is, if that is known well enough to judge it."""
        return self.named or self.seen.clear


@dataclass(frozen=True)
class Undone:
    """Undone by a tap. It is no new move while it lies where it was."""

    placement: Placement
    vouched_look: str | None = None


@dataclass(frozen=True)
class Dismissed:
    """A player said that it is no move."""

    look: str


@dataclass(frozen=True)
class Spare:
    """Somebody's own card, lying face up."""

    look: str


CellState = Played | Pending | Undone | Dismissed | Spare
