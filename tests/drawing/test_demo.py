"""The demo's round of Nobjects, on the frames' own clock."""

from contextlib import closing

from companion.bench.drawing import likeness
from companion.decks.deck import load_deck
from companion.simulator import source
from companion.simulator.demo import DEMO_GAMES, DemoPlayers
from companion.simulator.doodles import DOODLES
from companion.table.table import Table
from hardware.gpio import mock_pins
from tests.table.rig import CHILD
from vision.observer import Observer, Watchlist


def test_the_simulated_finger_draws_the_dealt_concept_through_pixels(home, monkeypatch):
    monkeypatch.setattr(source, "PICTURE_SIZE", (800, 448))
    monkeypatch.setattr(source, "CARD_PIXELS", 30)
    players, observer = DemoPlayers(load_deck(None), 1, "nobjects"), Observer()
    observer.watch(Watchlist(fingertips=True))
    with closing(Table(home, DEMO_GAMES, None, mock_pins(), demo=True)) as table:
        table.start()
        players.sit_down(table)
        table._room.camera_works = True
        camera = players.camera()
        while table.view(CHILD)["game"]["round"] == 1:
            frame = camera.read()
            for seen in observer.observe(frame.image, frame.time):
                table.post(seen)
        (drawing,) = table.drawings(CHILD)
    assert likeness(drawing["pictures"][0], DOODLES[drawing["concept"]]) > 0.7
