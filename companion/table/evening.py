"""This evening's finished games, and the jokes that it has heard. Both are kept in the room's notes."""

import time
import tomllib
from pathlib import Path
from typing import Any

from companion.store.results import tally
from companion.table.commands import Answer
from companion.table.host import Host
from companion.table.room import Room
from companion.table.wording import listed

LONGEST_BREAK_SECONDS = 6 * 3600
_GAMES, _JOKES, _LAST_MOVE = "tonight", "jokes told", "last move"


class Evening:
    def __init__(self, room: Room) -> None:
        self._room = room
        # Of the family games, and of all: so `tables[adult]` is what a device may see.
        self.tables: tuple[list[Answer], ...] = ([], [])

    @property
    def _games(self) -> dict[str, Answer]:
        return dict(self._room.notes.get(_GAMES, {}))

    def resume(self, *, playing: bool) -> None:
        """A Pi's clock stops while it is off, so switching on begins a new evening, except in mid-game."""
        _, uptime = self._room.notes.get(_LAST_MOVE) or (0, 0)
        self._keep(self._games)
        if self._room.now < uptime and not playing:
            self._begin()

    def tick(self) -> None:
        if (last := self._room.notes.get(_LAST_MOVE)) and time.time() - last[0] > LONGEST_BREAK_SECONDS:
            self._begin()

    def follow(self, host: Host[Any]) -> None:
        """Call when a game's result may have changed. One that is no longer finished no longer counts."""
        kind, record = host.kind, host.record
        self._room.notes[_LAST_MOVE] = [time.time(), self._room.now]
        rows = [
            {
                "name": it.name,
                "games": 1,
                "wins": int(it.won),
                **{k: getattr(it, k) for k in kind.own_results},
            }
            for it in (record.result.players if record.result.winners else ())
        ]
        key = str(record.id or record.started)
        if rows != self._games.get(key, {}).get("rows", []):
            others = {other: game for other, game in self._games.items() if other != key}
            self._keep({**others, key: {"adult": kind.adult, "rows": rows}} if rows else others)
            self._tell(bool(rows))

    def forget(self, game_id: int | None) -> None:
        """One game, or with None all the family games."""
        games = self._games.items()
        self._keep({key: it for key, it in games if (key != str(game_id) if game_id else it["adult"])})

    def _begin(self) -> None:
        self._room.notes.update({_JOKES: [], _LAST_MOVE: None})
        self._keep({})

    def _keep(self, games: dict[str, Answer]) -> None:
        self._room.notes[_GAMES] = games
        self.tables = tuple(
            tally(row for game in games.values() if adult or not game["adult"] for row in game["rows"])
            for adult in (False, True)
        )
        self._room.announcements.withdraw("tonight")

    def _tell(self, finished: bool) -> None:
        adult = not self._room.settings.hide_adult_games and self.tables[True] != self.tables[False]
        wins = [f"{row['name']} {row['wins']}" for row in self.tables[adult] if row["wins"]]
        if finished and wins and any(row["games"] > 1 for row in self.tables[adult]):
            text = f"Wins tonight: {listed(wins)}."
            self._room.announce(text, None, adult=adult, essential=False, topic="tonight")


class Banter:
    """A game's jokes, from a TOML file that lists them by the moment that they suit."""

    def __init__(self, path: Path) -> None:
        self.lines: dict[str, list[str]] = tomllib.loads(path.read_text("utf-8"))

    def tell(self, host: Host[Any], moment: str, name: str | None) -> None:
        """Say one that this evening has not heard, or nothing."""
        room = host.room
        told = room.notes.get(_JOKES, [])
        if name and (fresh := [line for line in self.lines[moment] if line not in told]):
            room.notes[_JOKES] = [*told, line := room.chance.choice(fresh)]
            host.say(line.format(name=name), essential=False, topic="banter")
