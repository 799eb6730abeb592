"""What every game's log has in common: a header, then lines that fold into a state."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Protocol, Self

LOG_FORMAT = 1
GAME_OVER, NO_ROOM = "game-over", "no-room"
_LONGEST_CAUSE = 200

Line = Mapping[str, Any]


class BadLineError(ValueError):
    """A header or line that makes no sense, as opposed to a foul."""

    def __init__(self, cause: str) -> None:
        # A cause quotes the value at fault, which can be of any length.
        half = _LONGEST_CAUSE // 2
        super().__init__(cause if len(cause) <= _LONGEST_CAUSE else f"{cause[:half]}...{cause[-half:]}")


class Game(Protocol):
    """An immutable state of play. Undo is the state before."""

    @property
    def players(self) -> tuple[str, ...]:
        """All who have been in the game."""

    @property
    def seated(self) -> tuple[str, ...]:
        """Those who have not left, in playing order. With only one, the game has ended unfinished."""

    @property
    def winners(self) -> tuple[str, ...] | None: ...

    def follow(self, line: Line) -> tuple[Self, tuple[str, ...]]:
        """The state after a log line, and the reasons why it was a foul. A foul changes nothing."""

    def report(self) -> dict[str, Any]:
        """What `replay` prints of this state."""


def read_players(header: Line, fewest: int, most: int) -> tuple[str, ...]:
    players = header.get("players")
    if not isinstance(players, list) or not all(isinstance(name, str) and name.strip() for name in players):
        raise BadLineError('"players" must be a list of names')
    if not fewest <= len(players) <= most:
        raise BadLineError(f"this game takes {fewest} to {most} players, not {len(players)}")
    for name in players:
        if players.count(name) > 1:
            raise BadLineError(f"two players are called {name!r}")
    return tuple(players)


def read_options(header: Line, known: Collection[str]) -> dict[str, Any]:
    """The header's options, given as an object or as a list of the names that are on."""
    options = header.get("options") or {}
    if isinstance(options, list) and all(isinstance(name, str) for name in options):
        options = dict.fromkeys(options, True)
    if not isinstance(options, dict):
        raise BadLineError('"options" must be an object, or a list of names')
    options = {name.replace("_", "-"): value for name, value in options.items()}
    for name in options:
        if name not in known:
            raise BadLineError(f"unknown option {name!r}; this game has {', '.join(known)}")
    return options


def read_action(line: Line, actions: Sequence[str]) -> str:
    """Which kind of move the line is: exactly one of these keys."""
    found = [action for action in actions if action in line]
    if len(found) > 1:
        raise BadLineError(f'one line cannot be both "{found[0]}" and "{found[1]}"')
    if not found:
        raise BadLineError(f"not a move of this game; expected one of {', '.join(actions)}")
    return found[0]


def read_player(line: Line, key: str, players: Sequence[str]) -> int:
    name = line.get(key)
    if name not in players:
        raise BadLineError(f'unknown player {name!r} in "{key}"')
    return players.index(name)


def read_number(line: Line, key: str, least: int, most: int, default: int | None = None) -> int:
    number = whole(line.get(key, default))
    if number is None or not least <= number <= most:
        raise BadLineError(f'"{key}" must be a whole number from {least} to {most}, not {line.get(key)!r}')
    return number


def read_flag(line: Line, key: str, default: bool = False) -> bool:
    flag = line.get(key, default)
    if not isinstance(flag, bool):
        raise BadLineError(f'"{key}" must be true or false, not {flag!r}')
    return flag


def require_true(line: Line, key: str) -> None:
    if line[key] is not True:
        raise BadLineError(f'"{key}" must be true, not {line[key]!r}')


def whole(value: object) -> int | None:
    """The value as an integer. Tools that write JSON often turn 90 into 90.0."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return int(value) if isinstance(value, int) or value.is_integer() else None
