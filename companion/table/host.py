"""What a game provides to be played at the table: a `GameKind`, and a `Host` for each game of it."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic

from companion.rules.log import Line
from companion.rules.match import G, Match
from companion.store.records import GameRecord, Result
from companion.table.activity import DIE_AND_TIMER_COMMANDS, Activity
from companion.table.button_menu import MenuItem
from companion.table.commands import Actor, Answer, Arguments, CommandList, RefusedError
from companion.table.room import Room
from hardware.signals import Cue
from vision.observer import Watchlist
from vision.sightings import View

# What every game offers. Each adds its own to a copy.
GAME_COMMANDS = CommandList(DIE_AND_TIMER_COMMANDS)
command = GAME_COMMANDS.add


class GameKind(ABC, Generic[G]):
    """Everything about a game that holds for any of its logs."""

    key: str
    title: str
    fewest_players: int
    most_players: int
    commands: CommandList
    adult: bool = False
    own_results: tuple[str, ...] = ()  # columns of history that mean something only in this game
    own_notes: tuple[str, ...] = ()  # the room's notes that go when a family game's history is deleted

    @abstractmethod
    def equip(self, room: Room, options: dict[str, Any]) -> dict[str, Any]:
        """What a new game is played with. Takes from `options` those that are not rules."""

    @abstractmethod
    def start(self, header: Line, used: Line) -> G:
        """The state before the first move. Raises BadLineError."""

    @abstractmethod
    def narrate(self, before: G, line: Line, after: G) -> Answer:
        """A step of a replay, with "text" in plain words. It holds no secret."""

    def is_move(self, line: Line) -> bool:
        """Whether a legal line counts among the result's moves."""
        return True

    def options_of(self, record: GameRecord) -> dict[str, Any]:
        """The options that would start the same game again."""
        return dict(record.header["options"])

    def lend_equipment(self, deck_folder: Path | None) -> Line:
        """What `companion replay` plays a log file with."""
        return {}

    def show_equipment(self, used: Line) -> Answer:
        """What a page needs to draw a game."""
        return {}

    def show_cards(self, equipment: Answer, game: Answer) -> Answer | None:
        """The cards that a page can pick from, given the snapshot's equipment and game."""
        return None

    def summarise(self, match: Match[G]) -> Answer | None:
        """What is worth keeping of a game, beyond who won."""
        return None

    def show_drawings(self, match: Match[G], drawings: Mapping[int, Any]) -> list[Answer]:
        """Those of a game's drawings that are no secret."""
        return []

    def exported_header(self, record: GameRecord) -> Line:
        return record.header

    def exported(self, line: Line, after: G) -> Line:
        return line

    def idle_watchlist(self, room: Room) -> Watchlist | None:
        """What an idle table watches for, if this game can start with no phone."""
        return None

    def menu_items(self) -> Sequence[MenuItem]:
        """The ways to start this game from an idle box's buttons."""
        return ()

    def starts_itself(self, room: Room, before: View | None, view: View) -> bool:
        return False

    @abstractmethod
    def host(self, room: Room, record: GameRecord) -> "Host[G]": ...

    def open_match(self, record: GameRecord) -> Match[G]:
        return Match(self.start(record.header, record.equipment), record.entries)


class Host(Activity, ABC, Generic[G]):
    """Runs one game. All that it must not forget goes into its match."""

    def __init__(self, kind: GameKind[G], room: Room, record: GameRecord) -> None:
        super().__init__(room, kind.commands)
        self.kind, self.record = kind, record
        self.match = kind.open_match(record)
        record.entries = self.match.entries
        self.wants: str | None = None  # "end_game" or "rematch", when the cards themselves say so

    @property
    def game(self) -> G:
        return self.match.game

    @property
    def finished(self) -> bool:
        """Over, with a result that needs no confirming."""
        return bool(self.game.winners and self.result().winners)

    @property
    def revision_key(self) -> Hashable:
        return sum("foul" not in entry for entry in self.match.entries)

    @property
    def drawings(self) -> list[Answer]:
        """Those that anyone may see now. The list is replaced, never changed."""
        return []

    @abstractmethod
    def describe(self) -> Answer:
        """This game's part of the snapshot. It holds no secret."""

    @abstractmethod
    def result(self) -> Result: ...

    @abstractmethod
    def after_stepping(self, before: G) -> None:
        """An undo or a redo has changed the game."""

    def rematch_options(self) -> dict[str, Any]:
        return self.kind.options_of(self.record)

    def menu_items(self) -> Sequence[MenuItem]:
        """What the Cannot play button offers just now. With nothing, it is the game's own `cannot_play`."""
        return [MenuItem("A rematch?", "rematch"), MenuItem("Put the game away?", "end_game")] * self.finished

    def on_return(self) -> None:
        """The table comes back to this game from something else."""

    def announce(
        self, text: str, tone: str | None = "info", *, essential: bool = True, topic: str | None = None
    ) -> None:
        self.room.announce(text, tone, adult=self.kind.adult, essential=essential, topic=topic)

    def say(self, text: str, *, essential: bool = True, topic: str | None = None) -> None:
        """For the caller alone, since phones show it in their own way."""
        self.announce(text, None, essential=essential, topic=topic)


@command()
def undo(host: Host[Any], actor: Actor, arguments: Arguments) -> None:
    if not (label := host.match.undo_label):
        raise RefusedError("not-now", "There is nothing to undo.")
    before = host.game
    host.match.undo()
    _stepped(host, f"Undone: {label}.", before)


@command()
def redo(host: Host[Any], actor: Actor, arguments: Arguments) -> None:
    if not (label := host.match.redo_label):
        raise RefusedError("not-now", "There is nothing to redo.")
    before = host.game
    host.match.redo()
    _stepped(host, f"Redone: {label}.", before)


def _stepped(host: Host[Any], news: str, before: object) -> None:
    host.announce(news, topic="undo")
    host.room.cues.append(Cue.UNDO)
    host.after_stepping(before)
