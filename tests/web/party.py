"""A real table and app, with phones that speak to it through Flask's test client."""

import itertools
import threading
import time
from contextlib import contextmanager

from companion.decks.deck import load_deck
from companion.games.catalogue import GAMES
from companion.rules.nobs.moves import CannotPlay, Place
from companion.simulator.players import play_game
from companion.table.commands import Actor
from companion.table.table import Table
from hardware.gpio import mock_pins
from hardware.pins import DEFAULT_PINS
from vision.sightings import Reading, Sighting, View
from web.access import Access
from web.app import create_app
from web.server import open_server

NAMES = ["Ann", "Bo", "Cy"]
HOST = Actor("host", owner=True, adult=True)
_numbers = itertools.count(1)


class Clock:
    """The real clock, which a test can push forward."""

    ahead = 0.0

    def __call__(self):
        return time.monotonic() + self.ahead


class Party:
    def __init__(self, home, camera=None):
        self.pins, self.clock = mock_pins(), Clock()
        self.table = Table(home, GAMES, camera, self.pins)
        self.access = Access(home, self.clock)
        self.app = create_app(self.table, self.access)
        self.table.start()

    def close(self):
        self.app.extensions["venue"].workshop.close()
        self.table.close()

    def join_path(self, link="table"):
        return "/join/" + self.access.links(80)[link].rpartition("/")[2]

    def stranger(self, address=None):
        """A phone on the network. No packet is sent: the address is only a label on its requests."""
        return Phone(self.app, address or f"10.0.0.{next(_numbers) % 250 + 1}")

    def phone(self, link="table", *, adult=False):
        phone = self.stranger()
        assert phone.get(self.join_path(link)).status_code == 303
        if adult:
            phone.post("/api/adult", {"adult": True})
        return phone

    def send(self, command, /, **arguments):
        return self.table.send(HOST, command, arguments)

    def start(self, game, players=NAMES, **options):
        self.send("new_game", game=game, players=players, options=options)

    @property
    def view(self):
        return self.table.view(HOST)

    def play(self, turn):
        """One of the simulated players' turns."""
        if isinstance(turn.move, Place):
            card = turn.move.placement
            self.send("place", id=card.card.id, cell=list(card.cell), rotation=card.rotation)
            if turn.move.target is not None:
                self.send("name_victim", name=turn.before.players[turn.move.target])
        else:
            self.send("cannot_play" if isinstance(turn.move, CannotPlay) else "call_stalemate")

    def see(self, *cards):
        """Stand in for the camera. A card is (cell, reading, ...), and several readings mean doubt."""
        corners = ((0, 0), (1, 0), (1, 1), (0, 1))
        sightings = {
            cell: Sighting(
                cell,
                corners,
                tuple(Reading(*one, 1.0) for one in readings),
                len(readings) == 1,
                1.0,
                since=time.monotonic(),
            )
            for cell, *readings in cards
        }
        in_picture = frozenset(itertools.product(range(-20, 20), repeat=2))
        self.table.post(View(sightings, in_picture=in_picture))

    @contextmanager
    def holding(self, *buttons):
        pins = [self.pins.pin(DEFAULT_PINS.gpio[button]) for button in buttons]
        for pin in pins:
            pin.drive_low()
        yield
        for pin in pins:
            pin.drive_high()

    @contextmanager
    def serving(self, port=0):
        server = open_server(self.table, self.access, "127.0.0.1", port)
        thread = threading.Thread(target=server.run)
        thread.start()
        try:
            yield server
        finally:
            server.close()
            thread.join()


class Phone:
    def __init__(self, app, address):
        self.client = app.test_client()
        self.client.environ_base["REMOTE_ADDR"] = address

    def get(self, path, **more):
        return self.client.get(path, buffered=True, **more)

    def post(self, path, body=None, **more):
        return self.client.post(path, json={} if body is None else body, buffered=True, **more)

    @property
    def view(self):
        return self.get("/api/view").json

    def send(self, command, /, **arguments):
        body = {"id": str(next(_numbers)), "revision": self.view["revision"], "arguments": arguments}
        return self.post(f"/api/commands/{command}", body)


def short_game():
    """The turns of a three-player game of Nobs in which somebody goes out early."""
    return list(play_game(load_deck(None).cards, len(NAMES), seed=36))
