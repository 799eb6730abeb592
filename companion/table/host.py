"""What a game provides to be played at the table: a `GameKind`, and a `Host` for each game of it."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic

from companion.keys import name_key
from companion.rules.log import Line, read_player
from companion.rules.match import G, Match
from companion.store.records import GameRecord, Result
from companion.table.activity import DIE_AND_TIMER_COMMANDS, Activity
from companion.table.button_menu import MenuItem
from companion.table.commands import Actor, Answer, Arguments, CommandList, RefusedError, read_name
from companion.table.room import Room
from companion.table.wording import UNFINISHED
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
    def abandoned(self) -> bool:
        """Over, because all but one have left."""
        return len(self.game.seated) == 1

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

    @abstractmethod
    def change_players(self, label: str, line: Line) -> None:
        """Log somebody's joining or leaving. Raises RefusedError."""

    def rematch_players(self) -> list[str]:
        """The next name starts."""
        return [*self.game.seated[1:], *self.game.seated[:1]]

    def rematch_options(self) -> dict[str, Any]:
        return self.kind.options_of(self.record)

    def menu_items(self) -> Sequence[MenuItem]:
        """What the Cannot play button offers just now. With nothing, it is the game's own `cannot_play`."""
        put_away = [MenuItem("Put the game away?", "end_game")]
        return [MenuItem("A rematch?", "rematch"), *put_away] if self.finished else put_away * self.abandoned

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


@command()
def add_player(host: Host[Any], actor: Actor, arguments: Arguments) -> None:
    """They sit `after` that player, or else last."""
    game, typed = host.game, read_name(arguments.get("name"))
    name = next((name for name in game.players if name_key(name) == name_key(typed)), typed)
    if name in game.seated:
        raise RefusedError("bad-input", f"{name} is playing already.")
    if not 0 < len(game.seated) < host.kind.most_players:
        full = f"This game is for {host.kind.most_players} at most."
        raise RefusedError("not-now", full if game.seated else "This game has no turns to join.")
    after = read_player(arguments, "after", game.seated) if arguments.get("after") is not None else -1
    host.change_players(f"{name} joining", {"join": name, "after": game.seated[after]})
    host.announce(f"{name} has joined.", topic="players")


@command()
def remove_player(host: Host[Any], actor: Actor, arguments: Arguments) -> None:
    name = host.game.seated[read_player(arguments, "name", host.game.seated)]
    host.change_players(f"{name} leaving", {"leave": name})
    host.room.seats.keep_only(host.game.seated)
    if host.abandoned:
        host.room.announcements.outdate()
    host.announce(f"{name} has left.{f' {UNFINISHED}' if host.abandoned else ''}", topic="players")


def _stepped(host: Host[Any], news: str, before: object) -> None:
    host.room.announcements.outdate("players")
    host.announce(news, topic="undo")
    host.room.cues.append(Cue.UNDO)
    host.after_stepping(before)
