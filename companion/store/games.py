"""Writing games durably. Whatever goes wrong with the file, play goes on and `problem` says so."""

import hashlib
import itertools
import json
import sqlite3
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from companion.errors import BadInputError
from companion.rules.log import Line
from companion.store.records import GameRecord, Result
from companion.store.results import among
from companion.store.schema import migrate

FILE_NAME = "games.sqlite3"
_CURRENT = "current"
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_UNWRITABLE = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
_PRAGMAS = ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON")
_LOCK_SECONDS = 1.0  # only another program can hold the lock, and the table must not wait long for it


class GameStore:
    """One thread writes. `reading` is for any thread."""

    def __init__(self, home: Path) -> None:
        self._path = home / FILE_NAME
        self._database: sqlite3.Connection | None = None
        self._inodes: tuple[int | None, int | None] = (None, None)  # of the open file and its journal
        self._damaged = False
        self._unwritable = False  # the disk would not let the file be opened or upgraded, so a copy is read
        self._unsaved: list[GameRecord] = []
        self._saved_notes: dict[str, Any] = {}
        self.resumed = False  # until what was stored has been read, nothing may be written over it
        self.problem: str | None = None  # stands until a write succeeds
        self.damage: str | None = None  # stands until the next start

    def resume(self) -> tuple[GameRecord | None, dict[str, Any]]:
        """The game in progress, if any, and the notes that were saved with it. Ask until `resumed`."""
        record, notes = None, {}

        def read(database: sqlite3.Connection) -> None:
            nonlocal record
            for name, body in database.execute("SELECT name, body FROM notes"):
                self._saved_notes[name] = notes[name] = self._parse(body)
            try:
                record = read_record(database, self._saved_notes.get(_CURRENT))
                if record:
                    record.drawings = record.stored_drawings = read_drawings(database, record.id)
            except json.JSONDecodeError:
                self.damage = "The last game is damaged, so it was not resumed."

        self.resumed = self._attempt(read, None)
        if not self.resumed and self._unwritable:
            with suppress(BadInputError), self.reading() as database:
                read(database)
                self.resumed = True
        return record, {name: note for name, note in notes.items() if note is not None}

    def _parse(self, note: str) -> Any:
        with suppress(json.JSONDecodeError):
            return json.loads(note)
        self.damage = "Part of what was saved is damaged. Check the game, the seats and the score sheet."
        return None

    def save(self, current: GameRecord | None, notes: Mapping[str, Any]) -> None:
        """Make the game and the notes durable, with any game that could not be saved before."""
        if current and current.changed and current not in self._unsaved:
            self._unsaved.append(current)
        wanted = {**notes, _CURRENT: current and current.id}
        amiss = self.problem or self._damaged or self._inodes != self._find_inodes()
        if self.resumed and (self._unsaved or amiss or wanted != self._saved_notes):
            self._attempt(lambda database: self._write(database, current, notes), current)

    def delete(
        self, game_id: int | None, sparing: GameRecord | None = None, keys: Collection[str] = ()
    ) -> int:
        """Delete one game, or with None all but the spared one, and say how many. Raises OSError.

        If any `keys` are given, games of other kinds stay.
        """
        deleted = 0

        def remove(database: sqlite3.Connection) -> None:
            nonlocal deleted
            with database:
                query = "DELETE FROM games WHERE id = ifnull(?, id) AND id IS NOT ?"
                query += f" AND game {among(keys)}" if keys else ""
                deleted = database.execute(query, (game_id, sparing and sparing.id, *keys)).rowcount
                database.execute("DELETE FROM equipment WHERE digest NOT IN (SELECT equipment FROM games)")
            # Moves that were waiting for room on the disk go with their game.
            self._unsaved = [
                record
                for record in self._unsaved
                if record is sparing
                or game_id not in (None, record.id)
                or (keys and record.header["game"] not in keys)
            ]
            with suppress(sqlite3.Error):
                database.execute("PRAGMA wal_checkpoint(TRUNCATE)")

        if not (self.resumed and self._attempt(remove, sparing)):
            raise OSError(f"nothing was deleted, since {FILE_NAME} cannot be written")
        return deleted

    def equipment_in_use(self) -> list[Line]:
        with self.reading() as database:
            stored = [json.loads(body) for (body,) in database.execute("SELECT body FROM equipment")]
        return stored + [record.equipment for record in self._unsaved]

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        try:
            # Even a reader has to create the journal's index, unless it is promised that there is no journal.
            journal = self._path.with_name(FILE_NAME + "-wal")
            frozen = self._unwritable and not (journal.exists() and journal.stat().st_size)
            address = f"{self._path.absolute().as_uri()}?{'mode=ro&immutable=1' if frozen else 'mode=rw'}"
            with closing(sqlite3.connect(address, uri=True)) as database:
                database.text_factory = _text
                if not self._unwritable:
                    yield database
                    return
                with closing(sqlite3.connect(":memory:")) as copy:
                    copy.text_factory = _text
                    database.backup(copy)
                    migrate(copy)
                    yield copy
        except (sqlite3.Error, OSError, json.JSONDecodeError) as error:
            self._damaged |= _code(error) in _DAMAGE
            raise BadInputError(f"History cannot be read: {error}.") from error
        except OverflowError as error:
            raise BadInputError("That number is too large to be a game's.") from error

    def close(self) -> None:
        if self._database:
            with suppress(sqlite3.Error):
                self._database.close()
        self._database = None

    def _attempt(self, work: Callable[[sqlite3.Connection], None], current: GameRecord | None) -> bool:
        """Whether the work was done. A damaged file is set aside, and the work tried again on a new one."""
        for _ in range(2):
            try:
                if self._damaged:
                    self._set_aside(current)
                self._follow_file(current)
                work(self._database or self._open())
                self._inodes, self.problem = self._find_inodes(), None
                return True
            except (sqlite3.Error, OSError) as error:
                self.problem = (
                    f"Games are not being saved in {FILE_NAME}: {_cause(error)}. "
                    "Play goes on, but a restart would lose it."
                )
                # A file that was opened read-only stays so, and a lock is waited for only once.
                if _code(error) != sqlite3.SQLITE_FULL:
                    self.close()
                self._damaged |= _code(error) in _DAMAGE
                if not self._damaged:
                    break
        return False

    def _find_inodes(self) -> tuple[int | None, int | None]:
        return _inode(self._path), _inode(self._path.with_name(FILE_NAME + "-wal"))

    def _follow_file(self, current: GameRecord | None) -> None:
        """SQLite goes on writing, without complaint, to a file that has been deleted or replaced."""
        (was, _), found = self._inodes, self._find_inodes()
        if found != self._inodes:
            self.close()
        if was not in (None, found[0]):
            for suffix in ("-wal", "-shm"):
                self._path.with_name(FILE_NAME + suffix).unlink(missing_ok=True)
            self._start_afresh(current, f"{FILE_NAME} was deleted or replaced. This game is saved anew.")

    def _open(self) -> sqlite3.Connection:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        patience = 0 if self.problem else _LOCK_SECONDS
        # Opened by whichever thread builds the table, then used by the table's thread alone.
        database = sqlite3.connect(self._path, timeout=patience, check_same_thread=False)
        database.text_factory = _text
        try:
            migrate(database)
            for pragma in _PRAGMAS:
                database.execute(f"PRAGMA {pragma}")
        except sqlite3.Error as error:
            self._unwritable = _code(error) in _UNWRITABLE
            database.close()
            raise
        self._database, self._unwritable = database, False
        return database

    def _set_aside(self, current: GameRecord | None) -> None:
        self.close()
        names = (f"games.damaged-{number}.sqlite3" for number in itertools.count(1))
        kept = next(name for name in names if not self._path.with_name(name).exists())
        for suffix in ("-wal", "-shm", ""):
            with suppress(FileNotFoundError):
                self._path.with_name(FILE_NAME + suffix).rename(self._path.with_name(kept + suffix))
        self._start_afresh(
            current, f"The saved games were damaged. That file is kept as {kept}, and history starts afresh."
        )

    def _start_afresh(self, current: GameRecord | None, warning: str) -> None:
        self._damaged, self._saved_notes, self._inodes, self.damage = False, {}, (None, None), warning
        if current and current not in self._unsaved:
            self._unsaved.append(current)
        for record in self._unsaved:
            record.id, record.stored_entries, record.copy_of = None, 0, None

    def _write(
        self, database: sqlite3.Connection, current: GameRecord | None, notes: Mapping[str, Any]
    ) -> None:
        with database:
            ids = {record: write_record(database, record) for record in self._unsaved}
            wanted = {**notes, _CURRENT: current and ids.get(current, current.id)}
            saved = self._saved_notes.items()
            changed = [(name, json.dumps(note)) for name, note in wanted.items() if (name, note) not in saved]
            database.executemany("INSERT OR REPLACE INTO notes VALUES (?, ?)", changed)
        for record in self._unsaved:
            record.id, record.stored_entries = ids[record], len(record.entries)
            record.stored_equipment, record.stored_drawings = record.equipment, record.drawings
        self._unsaved, self._saved_notes = [], wanted


def write_record(database: sqlite3.Connection, record: GameRecord) -> int:
    game_id, game, result = record.id, record.header["game"], record.result
    if game_id is None or record.equipment is not record.stored_equipment:
        equipment = json.dumps(record.equipment)
        digest = hashlib.sha256(equipment.encode()).hexdigest()
        database.execute("INSERT OR IGNORE INTO equipment VALUES (?, ?)", (digest, equipment))
        database.execute("UPDATE games SET equipment = ? WHERE id = ?", (digest, game_id))
    if game_id is None:
        query = "INSERT INTO games (game, header, equipment, started) VALUES (?, ?, ?, ?)"
        game_id = database.execute(query, (game, json.dumps(record.header), digest, record.started)).lastrowid
        assert game_id is not None
        database.execute("DELETE FROM results WHERE game_id = ?", (record.copy_of,))
    fresh = enumerate(record.entries[record.stored_entries :], record.stored_entries)
    rows = [(game_id, number, json.dumps(entry)) for number, entry in fresh]
    database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)
    database.executemany(
        "INSERT OR REPLACE INTO drawings VALUES (?, ?, ?)",
        [
            (game_id, number, json.dumps(pictures, separators=(",", ":")))
            for number, pictures in record.drawings.items()
            if record.id is None or pictures is not record.stored_drawings.get(number)
        ],
    )
    winners = result.winners and json.dumps(result.winners)
    database.execute("UPDATE games SET moves = ?, winners = ? WHERE id = ?", (result.moves, winners, game_id))
    database.execute("DELETE FROM results WHERE game_id = ?", (game_id,))
    database.executemany(
        "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (game_id, seat, game, player.name, player.won, player.score, player.fouls, player.longest_nob)
            for seat, player in enumerate(result.players)
        ],
    )
    return game_id


def read_record(database: sqlite3.Connection, game_id: int | None) -> GameRecord | None:
    query = "SELECT header, body, started FROM games JOIN equipment ON digest = equipment WHERE id = ?"
    if not (row := database.execute(query, (game_id,)).fetchone()):
        return None
    # A damaged line reads as an empty one, which no game accepts.
    query = "SELECT iif(json_valid(entry), entry, '{}') FROM entries WHERE game_id = ? ORDER BY number"
    rows = database.execute(query, (game_id,))
    entries = [json.loads(entry) for (entry,) in rows]
    header, equipment, started = json.loads(row[0]), json.loads(row[1]), row[2]
    return GameRecord(header, equipment, started, entries, Result(), game_id, len(entries), equipment)


def read_drawings(database: sqlite3.Connection, game_id: int | None) -> dict[int, Any]:
    """A damaged drawing is left out, since the game does not depend on it."""
    query = "SELECT number, pictures FROM drawings WHERE game_id = ? AND json_valid(pictures)"
    return {number: json.loads(pictures) for number, pictures in database.execute(query, (game_id,))}


def _text(stored: bytes) -> str:
    return stored.decode(errors="replace")


def _inode(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_ino
    return None


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _cause(error: Exception) -> str:
    if _code(error) == sqlite3.SQLITE_FULL:
        return "the disk is full"
    return (error.strerror or str(error)).lower() if isinstance(error, OSError) else str(error)
