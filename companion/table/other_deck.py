"""Asks what to do when the cards under the camera are not of the deck in use."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress

import cv2

from companion.decks.library import DeckSummary, Library
from companion.table.commands import (
    Actor,
    Arguments,
    CommandList,
    Question,
    RefusedError,
    choice,
    no,
    question,
    yes,
)
from companion.table.room import Report
from companion.table.session import Session
from companion.table.session_commands import change_settings
from vision.cards import Recogniser
from vision.sightings import Image, View

OTHER_DECK_COMMANDS = CommandList()


def find_deck(library: Library, view: View) -> DeckSummary | None:
    """The stored deck that is sure of most of the view's strange cards, and of more than any other."""
    best, most = None, len(view.strangers) // 2
    for deck in library.list():
        with suppress(Exception):  # No damaged deck may hold the question back.
            if deck.key != view.deck and (count := _known(library, deck, view.strangers)) > most:
                best, most = deck, count
        if most == len(view.strangers):
            break
    return best


def _known(library: Library, deck: DeckSummary, pictures: Sequence[Image]) -> int:
    recogniser, count = Recogniser(library.references(deck.key)), 0
    for picture in pictures:
        near, far = len(picture) // 4, len(picture) // 4 + len(picture)
        framed = cv2.copyMakeBorder(picture, near, near, near, near, cv2.BORDER_REPLICATE)
        card = recogniser.read_cell(framed, ((near, near), (far, near), (far, far), (near, far)))
        count += bool(card and card.sure)
    return count


class OtherDeck:
    def __init__(self, session: Session) -> None:
        self.session, self.library = session, Library(session.room.home)
        # Trying the stored decks takes a while, so a live table runs it on another thread.
        self.run_search: Callable[[Callable[[], None]], None] = lambda search: search()
        self._found: Future[DeckSummary | None] | None = None
        self._asked = False

    @property
    def found(self) -> DeckSummary | None:
        return self._found.result() if self._found and self._found.done() else None

    @property
    def yes_or_no(self) -> Question | None:
        """The question, if the box's buttons answer it."""
        asked = self.session.room.other_deck
        return asked if asked and "button" in asked["choices"][0] else None

    def follow(self) -> None:
        """Ask once for each time that the camera finds such cards, as soon as the search has ended."""
        room, view = self.session.room, self.session.view
        if not (view and view.other_deck and room.camera_works):
            self._found, self._asked = None, False
            self.withdraw()
            return
        if not self._found:
            found = self._found = Future()
            self.run_search(lambda: found.set_result(find_deck(self.library, view)))
        if self._found.done() and not self._asked:
            self._asked, room.other_deck = True, self._question()
            text = room.other_deck["text"]
            room.reports.append(Report({"event": "asked", "about": "deck", "text": text}, f"asked   {text}"))
            if self.session.mode == "game" and not self.session.game_over:
                spoken = f"{text} Switch to it?" if self.yes_or_no else text
                room.announce(spoken, None, adult=True, topic="deck")

    def withdraw(self) -> None:
        if self.session.room.other_deck:
            self.session.room.other_deck = None
            self.session.room.announcements.outdate("deck")

    def _question(self) -> Question:
        keep, host = choice("Keep this deck", "keep_deck"), self.session.host
        if not self.found:
            return question("deck", "These cards are of a deck that I do not know.", keep, teach=True)
        text = f"These cards are of another deck: {self.found.name}."
        if host and host.match.lines and not self.session.game_over:  # too much to lose by a stray press
            return question("deck", text, choice("Start again with it", "switch_deck"), keep)
        return question("deck", text, yes(choice("Switch to it", "switch_deck")), no(keep))


@OTHER_DECK_COMMANDS.add()
def keep_deck(other: OtherDeck, actor: Actor, arguments: Arguments) -> None:
    _require_asked(other, actor)
    other.withdraw()


@OTHER_DECK_COMMANDS.add()
def switch_deck(other: OtherDeck, actor: Actor, arguments: Arguments) -> None:
    """A game keeps the deck that it began with, so it begins again with the same players."""
    _require_asked(other, actor)
    session, host, aiming = other.session, other.session.host, other.session.mode == "aiming"
    if not other.found:
        raise RefusedError("not-now", "These cards are of no stored deck.")
    session.require_unattended(actor)
    other.library.get(other.found.key)  # it may have been deleted since
    change_settings(session, actor, {"deck": other.found.key})
    if host and host.watchlist.deck:
        session.begin(host.kind, list(host.record.header["players"]), host.kind.options_of(host.record))
        session.set_aside("aiming" if aiming else None)
    advice = " Pick the cards up, and start again." if host and host.game.players else ""
    session.room.announce(f"Now playing with {other.found.name}.{advice}", adult=True)


def _require_asked(other: OtherDeck, actor: Actor) -> None:
    if not (actor.adult and other.session.room.other_deck):
        raise RefusedError("not-now", "There is no question about the deck.")
