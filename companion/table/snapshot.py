"""What everyone may read of the table at one moment. It holds no secrets, and is never changed."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from companion.store.settings import Settings
from companion.table.announcements import Announcement
from companion.table.commands import Actor, Answer, Question
from companion.table.host import GameKind
from companion.table.session import Session, may_see

# The name of an adult game is one of its words too.
_DISCREET_TITLE = "Card game for adults"


@dataclass(frozen=True)
class Snapshot:
    common: Answer
    settings: Settings
    kinds: Sequence[GameKind[Any]]
    kind: GameKind[Any] | None
    game: Answer | None
    equipment: Answer
    drawings: Sequence[Answer]
    lines: Sequence[Announcement]
    notices: Sequence[Announcement]
    holders: Mapping[str, str]
    seat_questions: Sequence[tuple[str, Question]]
    family_names: Sequence[str]
    tonight: Sequence[Sequence[Answer]]  # without the adult games, and with them

    @classmethod
    def of(cls, session: Session, extras: Answer) -> "Snapshot":
        room, host, activity = session.room, session.host, session.activity
        common = {
            "mode": session.mode,
            "game_over": session.game_over,
            "adults_playing": session.adults_playing,
            "recent_names": room.notes.get("recent names", []),
            "die": {**asdict(activity.die), "faces": list(activity.die.faces)},
            "timer": activity.timer.describe(),
            "die_or_timer_in_use": activity.die_or_timer_in_use,
            "sheet": [{"name": name, "score": score} for name, score in session.tools.sheet.items()],
            "settings": asdict(room.settings),
            "other_deck": room.other_deck,
            "voice": room.announcements.voice,
            **extras,
        }
        return cls(
            common,
            room.settings,
            session.kinds,
            host.kind if host else None,
            _describe_game(session),
            host.kind.show_equipment(host.record.equipment) if host else {},
            host.drawings if host else (),
            room.announcements.lines,
            room.announcements.notices,
            dict(room.seats.holders),
            room.seats.questions(),
            room.notes.get("family names", []),
            session.evening.tables,
        )

    def shows_game_to(self, actor: Actor) -> bool:
        return self.kind is not None and may_see(actor, self.kind, self.settings)

    def seen_by(self, actor: Actor, now: float) -> Answer:
        adult = actor.adult and not self.settings.hide_adult_games
        seat = next((name for name, device in self.holders.items() if device == actor.device), None)
        timer = self.common["timer"]
        if timer["ends_at"] is not None:
            timer = {**timer, "remaining": max(0, timer["ends_at"] - now)}
        return {
            **self.common,
            "now": now,
            "recent_names": self.common["recent_names"] if adult else self.family_names,
            "other_deck": self.common["other_deck"] if adult else None,
            "timer": timer,
            "tonight": self.tonight[adult],
            "you": {"owner": actor.owner, "adult": actor.adult, "seat": seat},
            "games": [_describe_kind(kind, adult) for kind in self.kinds],
            "notices": [line.as_notice() for line in self.notices if adult or not line.adult],
            "announcements": [line.as_line() for line in self.lines if adult or not line.adult],
            "game": self._game_for(actor),
        }

    def _game_for(self, actor: Actor) -> Answer | None:
        if self.game is None or not self.shows_game_to(actor):
            return self.game and {"locked": True}
        mine = [asked for holder, asked in self.seat_questions if actor.owner or holder == actor.device]
        return {**self.game, "questions": [*mine, *self.game["questions"]]}


def _describe_kind(kind: GameKind[Any], adult: bool) -> Answer:
    return {
        "key": kind.key,
        "title": kind.title if adult or not kind.adult else _DISCREET_TITLE,
        "adult": kind.adult,
        "min_players": kind.fewest_players,
        "max_players": kind.most_players,
    }


def _describe_game(session: Session) -> Answer | None:
    if not (host := session.host):
        return None
    game, holders = host.describe(), session.room.seats.holders
    order = session.room.table_order([player["name"] for player in game["players"]])
    return {
        **game,
        "key": host.kind.key,
        "title": host.kind.title,
        "id": host.record.id,
        "players": [
            {**player, "seated": player["name"] in holders, "colour": order.index(player["name"])}
            for player in game["players"]
        ],
        "undo": host.match.undo_label,
        "redo": host.match.redo_label,
        "options": host.kind.options_of(host.record),
    }
