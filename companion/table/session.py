"""What the table is doing: its mode and its game, and keeping them over a restart."""

import logging
import math
from bisect import bisect_left
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

from companion.decks.kept import forget_kept
from companion.errors import BadInputError
from companion.home import remove_drafts
from companion.keys import is_numbered, name_key
from companion.rules.log import LOG_FORMAT, BadLineError
from companion.store.games import GameStore
from companion.store.records import GameRecord
from companion.store.settings import Settings, keep_good_settings, settings_in_force, settings_stamp
from companion.table.activity import Activity
from companion.table.button_menu import MenuItem
from companion.table.commands import Actor, RefusedError
from companion.table.evening import Evening
from companion.table.host import GameKind, Host
from companion.table.room import TABLE_ORDER, Room
from companion.table.seats import Seats
from companion.table.timer import TICKING_SECONDS
from companion.table.tools import Tools
from companion.table.wording import counted
from hardware.signals import Cue, Light
from vision.observer import Watchlist
from vision.sightings import Observation, View

_log = logging.getLogger(__name__)
# Modes that take over the table while any game waits, untouched.
ASIDES = ("tools", "teaching", "aiming")
_RECENT_NAMES = 20
_ABANDONED_SECONDS = 30 * 60
_ATTENDED_SECONDS = 15  # the owner's screen asks again every few seconds, for as long as it shows
_UNREADABLE = (ValueError, LookupError, TypeError, AttributeError)


def may_see(actor: Actor, kind: GameKind[Any], settings: Settings) -> bool:
    return not kind.adult or (actor.adult and not settings.hide_adult_games)


class Session:
    def __init__(self, room: Room, games: Iterable[GameKind[Any]], store: GameStore | None) -> None:
        self.room, self._store = room, store
        self.games = {kind.key: kind for kind in games}
        self.tools, self.evening = Tools(room), Evening(room)
        self.host: Host[Any] | None = None
        self._aside: str | None = None
        # The owner's screen asks for its aside a few seconds at a time, so it ends when that screen is left.
        self._asked_at, self._aside_ends = -math.inf, math.inf
        self._games_begun = 0
        # A game that the box's buttons ended, and until when a first card starts its rematch.
        self._ended_at_box: tuple[Host[Any] | None, float] = (None, -math.inf)
        self._last_move: tuple[Hashable, float] = (None, room.now)
        self._view: View | None = None  # kept for a game that starts, or comes back, on a still table
        self._settings_stamp: Hashable = "not yet read"
        self.settings_problem: str | None = None
        self.resume_problem: str | None = None
        self.reload_settings()
        if store:
            remove_drafts(room.home)
            self._resume(store)

    @property
    def mode(self) -> str:
        return self._aside or ("game" if self.host else "idle")

    @property
    def activity(self) -> Activity:
        return self.host if self.host and not self._aside else self.tools

    @property
    def kinds(self) -> list[GameKind[Any]]:
        """The games that are not hidden."""
        hidden = self.room.settings.hide_adult_games
        return [kind for kind in self.games.values() if not (kind.adult and hidden)]

    @property
    def watchlist(self) -> Watchlist:
        if self.mode in ("game", "tools"):
            return self.activity.watchlist
        if self.mode == "teaching":
            return Watchlist()
        if self.host and self.host.watchlist.deck:
            return self.host.watchlist
        kinds = self.games.values() if self.mode == "aiming" else self.kinds
        return next(filter(None, (kind.idle_watchlist(self.room) for kind in kinds)), Watchlist())

    @property
    def view(self) -> View | None:
        """The camera's latest. One that was under way when the deck changed is left out."""
        view, deck = self._view, self.watchlist.deck
        return view if view and deck and view.deck in (None, deck.key) else None

    @property
    def light(self) -> Light:
        return Light.PAUSED if self._aside in ("teaching", "aiming") else self.activity.light

    @property
    def revision_key(self) -> Hashable:
        return self.mode, self._games_begun, self.activity.revision_key

    def menu_items(self) -> Sequence[MenuItem]:
        if self._aside:
            return ()
        return (
            self.host.menu_items() if self.host else [it for kind in self.kinds for it in kind.menu_items()]
        )

    def require_may_see(self, actor: Actor, kind: GameKind[Any]) -> None:
        if not may_see(actor, kind, self.room.settings):
            hidden = self.room.settings.hide_adult_games
            raise RefusedError(
                "forbidden", "The owner has hidden that game." if hidden else "That game is for adults."
            )

    @property
    def game_over(self) -> bool:
        return not self.host or bool(self.host.game.winners) or self.host.abandoned

    @property
    def adults_playing(self) -> bool:
        lately = self.room.now - self._last_move[1] < _ABANDONED_SECONDS
        shown = self.host is not None and self.host.kind.adult and self.host.kind in self.kinds
        return shown and lately and not (self.game_over or self.room.demo)

    def require_may_interrupt(self, actor: Actor) -> None:
        """Before anything that takes the table from whoever is using it."""
        if self.adults_playing and not (actor.adult or actor.owner):
            raise RefusedError("forbidden", "The grown-ups are in the middle of a game. Ask one of them.")

    def require_unattended(self, actor: Actor) -> None:
        """Before anything that would end the owner's teaching or aiming."""
        if self.room.now - self._asked_at < _ATTENDED_SECONDS and not actor.owner:
            raise RefusedError("not-now", "The owner is still using the camera.")

    # Each step of the engine

    def observe(self, observation: Observation) -> None:
        if not isinstance(observation, View):
            if self.mode in ("game", "tools"):
                self.activity.observe(observation)
            return
        before, self._view = self._view, observation
        if self.mode != "idle":
            self._show_view()
        elif kind := next((k for k in self.kinds if k.starts_itself(self.room, before, observation)), None):
            ended, until = self._ended_at_box
            if ended and ended.kind is kind and self.room.now < until:
                ended.wants = "rematch"
                self._end_or_rematch(ended)
            else:
                self.begin(kind, [], {"camera": True, "count-players": True})

    def reload_settings(self) -> None:
        """The command line and text editors change the file too. A broken one changes nothing."""
        room = self.room
        if not self._store or (stamp := settings_stamp(room.home)) == self._settings_stamp:
            return
        self._settings_stamp, was_hidden = stamp, room.settings.hide_adult_games
        room.settings, self.settings_problem = settings_in_force(room.home)
        if was_hidden and not room.settings.hide_adult_games:
            room.announce("The settings file now shows the adult game again.", "warn", adult=True)
        if stamp and not self.settings_problem:
            with suppress(OSError):
                keep_good_settings(room.home, room.settings)

    def advance_timer(self) -> Cue | None:
        cue = self.activity.timer.advance()
        if cue is Cue.TIME_UP:
            self.activity.on_time_up()
        elif cue and math.ceil(self.activity.timer.remaining) == TICKING_SECONDS:
            self.room.announce("Ten seconds.", None, topic="timer")
        return cue

    def tick(self) -> None:
        if self._store and not self._store.resumed:
            self._resume(self._store)
        self.evening.tick()
        if self.room.now >= self._aside_ends:
            self.set_aside(None)
        if (moves := (self._games_begun, self.host and len(self.host.match.entries))) != self._last_move[0]:
            self._last_move = moves, self.room.now
        if not self.watchlist.deck:
            self._view = None
        if self.host and self.host.wants:
            self._end_or_rematch(self.host)
        if self.host and not self._aside:
            self.host.tick()

    def save(self) -> None:
        host = self.host
        if not self._store:
            return
        if host and len(host.record.entries) > host.record.stored_entries:
            host.record.result = host.result()
            self.evening.follow(host)
        notes = {
            "tools": self.tools.note(),
            "tools out": self._aside == "tools",
            "game": host and host.note(),
            "seats": dict(self.room.seats.holders),
        }
        self._store.save(host.record if host else None, {**self.room.notes, **notes})

    # Starting and ending

    def begin(self, kind: GameKind[Any], players: list[str], options: dict[str, Any]) -> None:
        equipment = kind.equip(self.room, options)
        header = {"format": LOG_FORMAT, "game": kind.key, "players": players, "options": options}
        started = datetime.now().astimezone().isoformat(timespec="seconds")
        host = kind.host(self.room, GameRecord(header, equipment, started))
        self.close_game()
        self.set_aside(None)
        self.host = host
        self.tools.timer.pause()
        self.room.seats.keep_only(players)
        self._remember_names(host)
        self._show_view()

    def _remember_names(self, host: Host[Any]) -> None:
        """Those who have played only an adult game are offered only to adults."""
        players, notes = host.game.players, self.room.notes
        if not set(players) <= set(notes.get(TABLE_ORDER, ())):
            notes[TABLE_ORDER] = list(players)
        named = [name for name in players if not is_numbered(name)]
        for note in ("recent names",) if host.kind.adult else ("recent names", "family names"):
            others = [name for name in notes.get(note, []) if name_key(name) not in map(name_key, named)]
            notes[note] = [*named, *others][:_RECENT_NAMES]

    def rematch(self, host: Host[Any]) -> None:
        """The same game again, and the next name starts."""
        self.room.notes[TABLE_ORDER] = self.room.table_order(host.game.seated)
        self.begin(host.kind, host.rematch_players(), host.rematch_options())

    def close_game(self, *, at_box: bool = False) -> None:
        """The box cannot take names, so after it ends a game, the next one soon after has the same."""
        self._games_begun += 1
        self._ended_at_box = self.host if at_box else None, self.room.now + _ABANDONED_SECONDS
        if host := self.host:
            self.room.announcements.outdate("*")
            self.save()
            self.host = None
            if self._store and not host.record.result.moves and host.record.id:
                with suppress(OSError):  # history does not list a game with no moves
                    self._store.delete(host.record.id)

    def set_aside(self, aside: str | None, seconds: int = 0) -> None:
        """Turn to one of ASIDES, perhaps for some seconds only, or with None back to the game."""
        was, self._aside = self._aside, aside
        now = self.room.now
        self._asked_at, self._aside_ends = (now, now + seconds) if seconds else (-math.inf, math.inf)
        if was != aside and aside != "tools":
            self.tools.timer.pause()
        if self.host and aside:
            self.host.timer.pause()
        elif self.host and was:
            self.host.on_return()
            self._show_view()

    def delete_history(self, actor: Actor, game_id: int | None) -> int:
        """One game, or with None all that this actor may see. An unfinished game on the table is spared."""
        host, store = self.host, self._store
        keys = [key for key, kind in self.games.items() if may_see(actor, kind, self.room.settings)]
        on_table = host and host.kind.key in keys and game_id in (None, host.record.id)
        goes = host and on_table and host.finished
        if game_id and on_table and not goes:
            raise RefusedError("not-now", "That game is still being played. End it first.")
        deleted = store.delete(game_id, host.record if host and not goes else None, keys) if store else 0
        if game_id and not deleted:
            raise RefusedError("not-found", "There is no such game in history.")
        if goes:
            self.host, self._games_begun = None, self._games_begun + 1
        if game_id is None:
            self._forget_names(keys)
        self.evening.forget(game_id)
        if store:
            with suppress(BadInputError):
                forget_kept(self.room.home, [used.get("deck") for used in store.equipment_in_use()])
        return deleted

    def _forget_names(self, keys: list[str]) -> None:
        """Clear the notes that deleted games left, since those hold their players' names."""
        notes, family = self.room.notes, self.room.notes.get("family names", [])
        if len(keys) == len(self.games):
            gone = list(notes)
        else:
            gone = [
                "family names",
                TABLE_ORDER,
                *(note for key in keys for note in self.games[key].own_notes),
            ]
            notes["recent names"] = [name for name in notes.get("recent names", []) if name not in family]
        notes.update({note: type(notes[note])() for note in gone if note in notes})
        self.room.seats.keep_only(self.host.game.players if self.host else ())
        self._ended_at_box = None, -math.inf
        if self.host:
            self._remember_names(self.host)

    def pause_timers(self) -> None:
        for activity in filter(None, (self.tools, self.host)):
            activity.timer.pause()

    def _end_or_rematch(self, host: Host[Any]) -> None:
        wanted, host.wants = host.wants, None
        if wanted == "end_game":
            self.close_game()
            return
        try:
            self.rematch(host)
        except (BadInputError, BadLineError, OSError) as error:
            host.announce(f"The rematch cannot start: {error}.", "warn")

    def _resume(self, store: GameStore) -> None:
        """A store that could not be read at the start may come back late. What was begun meanwhile stays."""
        record, notes = store.resume()
        if not store.resumed:
            return
        self.room.notes = {**notes, **self.room.notes}
        with suppress(*_UNREADABLE):
            self.tools.restore(notes["tools"])
        if self.host:
            if record:
                self.room.announce("The saved games can be read again. The one from before is in history.")
            return
        if notes.get("tools out"):
            self._aside = self._aside or "tools"
        try:
            self.room.seats = Seats(notes.get("seats")) if notes else self.room.seats
            if record:
                self.host = self._reopen(record)
                with suppress(*_UNREADABLE):
                    self.host.restore(notes["game"])
                self.host.record.result = self.host.result()
        except _UNREADABLE as error:
            _log.warning("Could not resume the last game: %r", error)
            self.resume_problem = (
                "The last game's log is damaged, so it was not resumed. It stays in history."
            )
            self.host = None
        with suppress(*_UNREADABLE):
            self.evening.resume(playing=not self.game_over)

    def _reopen(self, record: GameRecord) -> Host[Any]:
        """A damaged log stays as it is, and play goes on in a copy of the lines before the damage."""
        kind, entries = self.games[record.header["game"]], record.entries

        def fails(length: int) -> bool:
            with suppress(*_UNREADABLE):
                kind.open_match(replace(record, entries=entries[:length]))
                return False
            return True

        if fails(len(entries)) and (sound := bisect_left(range(1, len(entries)), True, key=fails)):
            record = replace(record, entries=entries[:sound], id=None, stored_entries=0, copy_of=record.id)
            lost = counted(len(entries) - sound, "step")
            self.resume_problem = f"The game's log was damaged. It goes on from before that, {lost} back."
        return kind.host(self.room, record)

    def _show_view(self) -> None:
        host, view = self.host, self.view
        if host and view and not self._aside:
            # A table of nothing but another deck gets one question, and not one for each card.
            foreign = view.other_deck and not any(card.sure for card in view.cards.values())
            host.observe(replace(view, cards={}) if foreign else view)
