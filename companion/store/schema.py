"""The tables of games.sqlite3, and how an older file is brought up to date."""

import sqlite3
from collections.abc import Sequence

# The file's version is how many of these it has had. Released ones are never edited: add another.
MIGRATIONS = (
    """
    CREATE TABLE equipment (digest TEXT PRIMARY KEY, body TEXT NOT NULL);
    CREATE TABLE games (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        game TEXT NOT NULL,
        header TEXT NOT NULL,
        equipment TEXT NOT NULL,
        started TEXT NOT NULL,
        moves INTEGER NOT NULL DEFAULT 0,
        winners TEXT
    );
    CREATE TABLE entries (
        game_id INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        number INTEGER NOT NULL,
        entry TEXT NOT NULL,
        PRIMARY KEY (game_id, number)
    ) WITHOUT ROWID;
    CREATE TABLE results (
        game_id INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        seat INTEGER NOT NULL,
        game TEXT NOT NULL,
        player TEXT NOT NULL,
        won INTEGER NOT NULL,
        score INTEGER NOT NULL,
        fouls INTEGER NOT NULL,
        longest_nob INTEGER NOT NULL,
        PRIMARY KEY (game_id, seat)
    ) WITHOUT ROWID;
    CREATE INDEX standings ON results (player, game, won, fouls, longest_nob);
    CREATE TABLE notes (name TEXT PRIMARY KEY, body TEXT NOT NULL);
    """,
    """
    CREATE TABLE drawings (
        game_id INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        number INTEGER NOT NULL,
        pictures TEXT NOT NULL,
        PRIMARY KEY (game_id, number)
    );
    """,
    "-- Logs gained lines, such as join, leave and hands, that release 2 would take for damage.\n",
)


class NewerSchemaError(sqlite3.Error):
    """The file belongs to a later release, and must be left exactly as it is."""


def migrate(database: sqlite3.Connection, migrations: Sequence[str] = MIGRATIONS) -> None:
    """Each step is one transaction, so a power cut leaves the file at a whole version."""
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > len(migrations):
        raise NewerSchemaError(f"it was written by a newer release (version {version})")
    for number, script in enumerate(migrations[version:], version + 1):
        try:
            database.executescript(f"BEGIN; {script}; PRAGMA user_version = {number}; COMMIT;")
        except sqlite3.Error:
            database.rollback()
            raise
