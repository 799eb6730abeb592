"""Reading past results. Each query sees only the games that it is given the keys of."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from companion.keys import is_numbered, name_key

PAGE_SIZE = 30
MOST_STANDINGS = 200
RESULT_COLUMNS = ("game_id", "started", "game", "finished", "player", "won", "score", "fouls", "longest_nob")


def among(keys: Collection[str]) -> str:
    return f"IN ({', '.join('?' * len(keys))})"


def list_games(
    database: sqlite3.Connection, keys: Collection[str], before: int | None
) -> tuple[list[dict[str, Any]], bool]:
    """A page of games, newest first, and whether there are older ones. A damaged one is left out."""
    query = f"""SELECT id, game, header, started, moves, winners,
        (SELECT json_group_array(player) FROM results WHERE game_id = id) FROM games
        WHERE id < ? AND moves > 0 AND game {among(keys)} AND json_valid(ifnull(winners, 'null'))
        AND iif(json_valid(header), json_type(header, '$.players'), NULL) = 'array'
        ORDER BY id DESC LIMIT ?"""
    rows = database.execute(query, (2**63 - 1 if before is None else before, *keys, PAGE_SIZE + 1)).fetchall()
    games = [
        {
            "id": game_id,
            "key": key,
            "started": started,
            "players": json.loads(players) or json.loads(header)["players"],
            "options": json.loads(header).get("options", {}),
            "winners": winners and json.loads(winners),
            "moves": moves,
            "finished": winners is not None,
        }
        for game_id, key, header, started, moves, winners, players in rows[:PAGE_SIZE]
    ]
    return games, len(rows) > PAGE_SIZE


def totals(database: sqlite3.Connection, key: str, columns: Collection[str]) -> list[dict[str, Any]]:
    """Totals of one kind's finished games by spelling of a name, commonest first, with these columns too."""
    query = """SELECT player, count(*), sum(won), sum(fouls), max(longest_nob) FROM results WHERE game = ?
        AND game_id NOT IN (SELECT id FROM games WHERE winners IS NULL) GROUP BY player ORDER BY 2 DESC, 1"""
    names, wanted = ("name", "games", "wins", "fouls", "longest_nob"), ("name", "games", "wins", *columns)
    rows = (row for row in database.execute(query, (key,)) if not is_numbered(row[0]))
    return [{name: value for name, value in zip(names, row, strict=True) if name in wanted} for row in rows]


def tally(rows: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Add up each person's rows, however their name was typed, and rank them."""
    people: dict[str, dict[str, Any]] = {}
    for row in rows:
        total = people.setdefault(name_key(row["name"]), {"name": row["name"]})
        for column in row.keys() - {"name"}:
            both = total.get(column, 0), row[column]
            total[column] = max(both) if column == "longest_nob" else sum(both)
    return sorted(people.values(), key=lambda row: (-row["wins"], row["games"], row["name"]))[:MOST_STANDINGS]


def all_results(database: sqlite3.Connection, keys: Collection[str]) -> Iterator[tuple[Any, ...]]:
    """A row of RESULT_COLUMNS for each player of each game."""
    query = f"""SELECT id, started, games.game, winners IS NOT NULL, player, won, score, fouls, longest_nob
        FROM games JOIN results ON game_id = id
        WHERE moves > 0 AND games.game {among(keys)} ORDER BY id, seat"""
    return database.execute(query, tuple(keys))
