"""The engine on a clock that tests move, looking at views that tests make."""

import io
import random

from PIL import Image

from companion.decks.deck import save_deck
from companion.decks.library import Library
from companion.games.catalogue import GAMES
from companion.store.games import GameStore
from companion.store.settings import change_settings
from companion.table.commands import Actor, RefusedError, Request
from companion.table.engine import Engine
from companion.table.history import History
from companion.table.room import Room
from vision.sightings import Reading, Sighting, View

OWNER = Actor("owner", owner=True, adult=True)
PLAYER = Actor("player", adult=True)
CHILD = Actor("child")
EVERYWHERE = frozenset((column, row) for column in range(-30, 31) for row in range(-30, 31))


def choose_deck(home, cards):
    picture = io.BytesIO()
    Image.new("RGB", (16, 16)).save(picture, "PNG")
    save_deck(home / "draft", "Test", cards, {card.id: picture.getvalue() for card in cards})
    change_settings(home, deck=Library(home).add(home / "draft"))


class Rig:
    says_who_began = True  # by agreeing with the guess

    def __init__(self, home):
        self.home, self.now, self.cues, self.reports = home, 0.0, [], []
        self.cards, self.grid, self.hidden, self.in_picture = {}, 0, frozenset(), EVERYWHERE
        self._open()

    def _open(self):
        self.store = GameStore(self.home)
        self.room = Room(self.home, self.now, random.Random(1), camera_works=True)
        self.engine = Engine(self.room, GAMES, self.store, self.cues.append)
        self.session = self.engine.session
        self.history = History(self.store, self.session.games, lambda: self.room.settings)
        self.step(None)

    def close(self):
        self.store.close()

    def restart(self):
        """As after a power cut: nothing gets a last chance to be saved."""
        self.close()
        self.grid += 1
        self._open()

    def step(self, event):
        outcome = self.engine.step(event, self.now)
        self.reports += [report.fields for report in outcome.reports]
        return outcome.answer

    def wait(self, seconds):
        end = self.now + seconds
        while self.now < end:
            self.now = min(end, max(self.engine.next_due, self.now + 0.01))
            self.step(None)

    def send(self, command, actor=OWNER, command_id=None, revision=None, /, **arguments):
        answer = self.step(Request(actor, command, arguments, command_id, revision))
        if isinstance(answer, RefusedError):
            raise answer
        return answer

    def view_of(self, actor):
        return self.engine.snapshot().seen_by(actor, self.now)

    @property
    def view(self):
        return self.view_of(OWNER)

    @property
    def game(self):
        return self.view["game"]

    @property
    def light(self):
        return self.engine.light

    @property
    def hands(self):
        return [player["hand"] for player in self.game["players"]]

    @property
    def board(self):
        return {tuple(card["cell"]): card["id"] for card in self.game["board"]}

    @property
    def pending(self):
        return {tuple(card["cell"]): card["state"] for card in self.game["pending"]}

    @property
    def questions(self):
        return [question["id"] for question in self.game["questions"]]

    def answer(self, label):
        choices = (choice for question in self.game["questions"] for choice in question["choices"])
        choice = next(choice for choice in choices if choice["label"] == label)
        self.send(choice["command"], **choice["arguments"])

    def look(self):
        self.step(View(dict(self.cards), self.grid, self.in_picture, self.hidden))

    def put(self, card_id, column, row=0, rotation=0, sure=True, askew=False, **more):
        """A card that the camera has yet to report."""
        corners = (0, 0), (1, 0), (1, 1), (0, 1)
        self.now = max(self.now + 1e-6, 0.3)  # a card in the camera's first look was there all along
        more.setdefault("since", self.now)
        self.cards[column, row] = Sighting(
            (column, row), corners, (Reading(card_id, rotation, 1),), sure, 1, askew, **more
        )

    def lay(self, *where, **how):
        self.put(*where, **how)
        self.look()
        host = self.session.host
        if self.says_who_began and host and "seats" in [asked["id"] for asked in host.questions()]:
            self.send("played_by", name=host.editor.player_of(next(iter(host.game.board.cards))), first=True)

    def lift(self, *cells):
        for cell in cells:
            del self.cards[cell]
        self.look()
