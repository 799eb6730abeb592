"""Past games for the page. It only reads, so any thread may call it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from companion.errors import BadInputError
from companion.rules.log import Game, Line
from companion.rules.match import Match
from companion.store import log_files, results
from companion.store.games import GameStore, read_drawings, read_record
from companion.store.records import GameRecord
from companion.store.settings import Settings
from companion.table.commands import Actor, Answer, RefusedError
from companion.table.host import GameKind
from companion.table.session import may_see


class History:
    def __init__(
        self, store: GameStore, games: Mapping[str, GameKind[Any]], settings: Callable[[], Settings]
    ) -> None:
        self._store, self._games, self._settings = store, games, settings

    def page(self, actor: Actor, before: int | None = None) -> Answer:
        with self._store.reading() as database:
            games, more = results.list_games(database, self._keys(actor), before)
        return {"games": [{**game, "title": self._games[game["key"]].title} for game in games], "more": more}

    def standings(self, actor: Actor) -> Answer:
        kinds = [self._games[key] for key in self._keys(actor)]
        with self._store.reading() as database:
            totals = [results.totals(database, kind.key, kind.own_results) for kind in kinds]
        games = [
            {"key": kind.key, "title": kind.title, "players": results.tally(rows)}
            for kind, rows in zip(kinds, totals, strict=True)
            if rows
        ]
        return {"players": results.tally(chain(*totals)), "games": games}

    def replay(self, actor: Actor, game_id: int) -> Answer:
        kind, record = self._open(actor, game_id)
        match = _open_match(kind, record)
        with self._store.reading() as database:
            listed, _ = results.list_games(database, [kind.key], game_id + 1)
        return {
            "key": kind.key,
            "title": kind.title,
            **kind.show_equipment(record.equipment),
            "players": list(match.game.players),
            "options": record.header.get("options", {}),
            "winners": next((game["winners"] for game in listed if game["id"] == game_id), None),
            "steps": [step for _, step in _steps(kind, match)],
            "summary": kind.summarise(match),
        }

    def drawings(self, actor: Actor, game_id: int) -> list[Answer]:
        kind, record = self._open(actor, game_id)
        with self._store.reading() as database:
            return kind.show_drawings(_open_match(kind, record), read_drawings(database, game_id))

    def export(self, actor: Actor, game_id: int | None, form: str) -> bytes:
        """One game as "jsonl" or "csv", or with None all results as CSV."""
        if game_id is None:
            return self._all_results(self._keys(actor))
        kind, record = self._open(actor, game_id)
        steps = list(_steps(kind, match := _open_match(kind, record)))
        if form == "jsonl":
            return log_files.as_json_lines([kind.exported_header(record), *(line for line, _ in steps)])
        return log_files.as_csv(_sheet(list(match.game.players), (step for _, step in steps)))

    def _all_results(self, keys: list[str]) -> bytes:
        shown = [n for n, name in enumerate(results.RESULT_COLUMNS) if self._shows(name, keys)]
        with self._store.reading() as database:
            rows = [results.RESULT_COLUMNS, *results.all_results(database, keys)]
        return log_files.as_csv([row[n] for n in shown] for row in rows)

    def _keys(self, actor: Actor) -> list[str]:
        return [key for key, kind in self._games.items() if may_see(actor, kind, self._settings())]

    def _shows(self, column: str, keys: list[str]) -> bool:
        return all(key in keys for key, kind in self._games.items() if column in kind.own_results)

    def _open(self, actor: Actor, game_id: int) -> tuple[GameKind[Any], GameRecord]:
        with self._store.reading() as database:
            record = read_record(database, game_id)
        if not record or record.header["game"] not in self._keys(actor):
            raise RefusedError("not-found", "There is no such game in history.")
        return self._games[record.header["game"]], record


def _open_match(kind: GameKind[Any], record: GameRecord) -> Match[Any]:
    try:
        return kind.open_match(record)
    except (ValueError, LookupError, TypeError) as error:
        raise BadInputError("That game's log is damaged.") from error


def _steps(kind: GameKind[Any], match: Match[Any]) -> Iterator[tuple[Line, Answer]]:
    """Each line as it is exported, and as it is shown."""
    game: Game = match.states[0]
    moves = 0
    for line in match.transcript():
        after, reasons = game.follow(line)
        moves += not reasons and kind.is_move(line)
        yield (
            kind.exported(line, after),
            {**kind.narrate(game, line, after), "legal": not reasons, "move": moves, **after.report()}
            | {"seated": list(after.seated)},
        )
        game = after


def _sheet(players: list[str], steps: Iterable[Answer]) -> Iterator[list[object]]:
    yield ["step", "what happened", "legal", "next", *players]
    for number, step in enumerate(steps, 1):
        counts = step["hands"] if "hands" in step else step["scores"]
        yield [number, step["text"], int(step["legal"]), step["next"], *counts]
