"""The commands that belong to no game: starting and ending one, modes, seats and the owner's."""

from typing import Any

from companion.decks.library import Library
from companion.keys import name_key
from companion.rules.log import read_flag, read_number, read_player
from companion.store import settings
from companion.table.announcements import VOICE_LEVELS
from companion.table.commands import (
    BOX,
    Actor,
    Answer,
    Arguments,
    CommandList,
    RefusedError,
    read_name,
    require_owner,
)
from companion.table.host import Host
from companion.table.session import ASIDES, Session
from companion.words.packs import PackLibrary

_LONGEST_PAGE_NAME = 64
SESSION_COMMANDS = CommandList()
command = SESSION_COMMANDS.add


@command()
def new_game(session: Session, actor: Actor, arguments: Arguments) -> None:
    key, names, options = arguments.get("game"), arguments.get("players"), arguments.get("options") or {}
    kind = session.games.get(key) if isinstance(key, str) else None
    if not (kind and isinstance(names, list) and isinstance(options, dict)):
        raise RefusedError("bad-input", "A new game needs a game, a list of players and its options.")
    session.require_may_see(actor, kind)
    session.require_may_interrupt(actor)
    session.require_unattended(actor)
    players = [read_name(name) for name in names]
    if len(set(map(name_key, players))) < len(players):
        raise RefusedError("bad-input", "Two players have the same name.")
    first = arguments.get("first")
    at = read_player({"first": read_name(first)}, "first", players) if first else 0
    session.begin(kind, players[at:] + players[:at], dict(options))


@command()
def rematch(session: Session, actor: Actor, arguments: Arguments) -> None:
    session.require_unattended(actor)
    session.rematch(_playing(session, actor))


@command()
def end_game(session: Session, actor: Actor, arguments: Arguments) -> None:
    session.require_may_interrupt(actor)
    session.close_game(at_box=actor is BOX)


@command(any_revision=True)
def set_mode(session: Session, actor: Actor, arguments: Arguments) -> None:
    mode = arguments.get("mode")
    if mode not in (*ASIDES, "play"):
        raise RefusedError("bad-input", f"The mode must be play, {', '.join(ASIDES)}.")
    if owners := mode in ("teaching", "aiming"):
        require_owner(actor)
    if mode == "tools":
        session.require_may_interrupt(actor)
    session.require_unattended(actor)
    seconds = read_number(arguments, "seconds", 0, 3600, default=0) if owners else 0
    session.set_aside(None if mode == "play" else mode, seconds)


@command(any_revision=True)
def take_seat(session: Session, actor: Actor, arguments: Arguments) -> None:
    _tell(session, session.room.seats.take(actor, _seat_name(session, actor, arguments)))


@command(any_revision=True)
def give_seat(session: Session, actor: Actor, arguments: Arguments) -> None:
    _tell(session, session.room.seats.answer(actor, _seat_name(session, actor, arguments), allow=True))


@command(any_revision=True)
def keep_seat(session: Session, actor: Actor, arguments: Arguments) -> None:
    session.room.seats.answer(actor, _seat_name(session, actor, arguments), allow=False)


@command(any_revision=True)
def free_seat(session: Session, actor: Actor, arguments: Arguments) -> None:
    _tell(session, session.room.seats.free(actor, _seat_name(session, actor, arguments)))


@command(any_revision=True)
def leave_seat(session: Session, actor: Actor, arguments: Arguments) -> None:
    if name := session.room.seats.held_by(actor):
        _tell(session, session.room.seats.free(actor, name))


@command(any_revision=True)
def set_voice(session: Session, actor: Actor, arguments: Arguments) -> None:
    """A page becomes the table's one voice, or with the level "off" stops being it."""
    said, page, level = session.room.announcements, arguments.get("page"), arguments.get("level")
    if not (isinstance(page, str) and 0 < len(page) <= _LONGEST_PAGE_NAME and level in VOICE_LEVELS):
        levels = ", ".join(VOICE_LEVELS)
        raise RefusedError(
            "bad-input",
            f"A voice needs a page of 1 to {_LONGEST_PAGE_NAME} characters, and a level: {levels}.",
        )
    if level != "off":
        session.require_may_interrupt(actor)  # it could not say their game's lines
        said.voice, said.voice_device = {"page": page, "level": level}, actor.device
        said.voice_heard = session.room.now
    elif said.voice and said.voice["page"] == page:
        said.voice = None


@command(owner=True, any_revision=True)
def change_settings(session: Session, actor: Actor, arguments: Arguments) -> None:
    room = session.room
    # A page's list may be stale, so what is chosen must still be there.
    for name, library in (("deck", Library(room.home)), ("word_pack", PackLibrary(room.home))):
        if isinstance(key := arguments.get(name), str):
            library.get(key)
    if session.settings_problem:  # the file is left for its owner to mend
        room.settings = settings.change_settings_later(room.home, **arguments)
    else:
        room.settings = settings.change_settings(room.home, **arguments)


@command(owner=True, any_revision=True)
def delete_history(session: Session, actor: Actor, arguments: Arguments) -> Answer:
    everything = read_flag(arguments, "all")
    game_id = None if everything else read_number(arguments, "id", 1, 2**63 - 1)
    return {"deleted": session.delete_history(actor, game_id)}


def _playing(session: Session, actor: Actor) -> Host[Any]:
    if not session.host:
        raise RefusedError("not-now", "No game is being played.")
    session.require_may_see(actor, session.host.kind)
    return session.host


def _seat_name(session: Session, actor: Actor, arguments: Arguments) -> str:
    players = _playing(session, actor).game.players
    return str(players[read_player(arguments, "name", players)])


def _tell(session: Session, news: str | None) -> None:
    if news:
        (session.host or session.room).announce(news, essential=False)
