"""The deck that a game of Nobs is played with, as it is stored with the game."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from companion.decks.deck import Deck
from companion.decks.kept import find_kept, keep, token_of
from companion.decks.library import Library
from companion.decks.references import references_of
from companion.errors import BadInputError
from companion.keys import BUILT_IN
from companion.rules.log import Line
from companion.rules.nobs.cards import Action, Card, Edge, Kind
from companion.table.room import Room
from vision.observer import WatchedDeck
from vision.sightings import Reference


def equip(room: Room) -> dict[str, Any]:
    key, deck = chosen_deck(room.home, room.settings.deck)
    if key != room.settings.deck:
        room.announce("The chosen deck cannot be read, so this game uses the built-in one.", "warn")
    return {"key": key, "name": deck.name, "deck": keep(room.home, deck), "cards": store_cards(deck.cards)}


def keep_again(home: Path, used: Line) -> None:
    """The deck is copied in the background, so a power cut may have left a game without its copy."""
    with suppress(BadInputError, OSError):
        keep(home, find_kept(home, used["deck"]))


def chosen_deck(home: Path, key: str) -> tuple[str, Deck]:
    library = Library(home)
    try:
        return key, library.get(key)
    except BadInputError:
        return BUILT_IN, library.get(BUILT_IN)


def store_cards(cards: Iterable[Card]) -> dict[str, Any]:
    fields = ("kind", "edges", "action", "name", "copies")
    return {card.id: {name: getattr(card, name) for name in fields} for card in cards}


def digest(equipment: Line) -> str:
    """The same for any two decks that judge a log alike, whatever their names and pictures."""
    meanings = {key: {**card, "name": None} for key, card in equipment["cards"].items()}
    return hashlib.sha256(json.dumps(meanings, sort_keys=True).encode()).hexdigest()[:16]


def stored_cards(equipment: Line) -> list[Card]:
    cards = []
    for card_id, card in equipment["cards"].items():
        top, right, bottom, left = map(Edge, card["edges"])
        action = Action(card["action"]) if card["action"] else None
        edges = top, right, bottom, left
        cards.append(Card(card_id, Kind(card["kind"]), edges, action, card["name"], card["copies"]))
    return cards


def watched_deck(room: Room, key: str, token: str | None = None) -> WatchedDeck:
    """An idle table and a game with the same deck share one watcher, so no card is lost between them."""
    edition = room.deck_edition + Library(room.home).forgotten_at(key)
    return WatchedDeck(key, edition, partial(_references, room.home, key, token))


def _references(home: Path, key: str, token: str | None) -> list[Reference]:
    # The library's own deck comes first, since it has the pictures remembered during play.
    with suppress(BadInputError):
        key, deck = chosen_deck(home, key)
        if token in (None, token_of(deck)):
            return Library(home).references(key)
    return references_of(find_kept(home, token or ""))
