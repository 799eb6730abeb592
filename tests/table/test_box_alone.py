"""A filmed evening with no page, on the real threads and mock pins."""

import itertools
import random
import time
from contextlib import closing

import cv2
import numpy as np
from gpiozero.pins.mock import MockPWMPin

from companion.decks.deck import save_deck
from companion.decks.library import Library
from companion.games.catalogue import GAMES
from companion.rules.nobs.cards import Action, Kind
from companion.simulator.art import STYLES, draw_card
from companion.simulator.people import seat_people
from companion.simulator.tabletop import Tabletop
from companion.store.settings import change_settings
from companion.table.engine import HEARING_SECONDS
from companion.table.table import Table
from hardware.frames import Frame
from hardware.patterns import CUES, FACES
from hardware.signals import Cue
from tests.field.tables import BLANK, GREEN, ORANGE, PINK, across, conditions
from tests.table.rig import OWNER
from tests.table.test_speaker import Ear
from tests.table.test_table import Pins
from tests.waiting import wait_for

CARDS = (
    across("balls", Kind.BALLS, BLANK, PINK),
    across("wrong", Kind.SHAFT, GREEN, ORANGE),
    across("skip", Kind.SHAFT, PINK, PINK, Action.SKIP),
    across("head", Kind.HEAD, PINK, BLANK),
)


class PatientCamera:
    """It waits for each frame to be taken, so that a busy machine misses no arm."""

    live = False

    def __init__(self, scene, taken):
        self.scene, self.taken, self.count, self.image = scene, taken, itertools.count(), None

    def read(self):
        deadline = time.monotonic() + 2
        while self.taken() is not self.image and time.monotonic() < deadline:
            time.sleep(0.01)
        index = next(self.count)
        self.image = self.scene.frame(index / 10).copy()
        return Frame(index, index / 10, self.image)

    def close(self):
        pass


def filmed_deck(home):
    brush = np.random.default_rng(1)
    pictures = {card.id: draw_card(card, STYLES["cartoon"], brush) for card in CARDS}
    files = {name: cv2.imencode(".png", picture)[1].tobytes() for name, picture in pictures.items()}
    save_deck(home / "draft", "Small", CARDS, files)
    change_settings(home, deck=Library(home).add(home / "draft"))
    return Tabletop(pictures, conditions(centre=(2.5, 0)), size=(768, 432))


def test_from_power_on_to_a_confirmed_win_and_a_rematch(home, monkeypatch):
    scene, pins, notes, ear = filmed_deck(home), Pins(), [], Ear()
    ann, bo = seat_people(2, scene.optics, random.Random(1))
    set_state = MockPWMPin._set_state

    def listen(pin, value):
        if value and pin.frequency:
            notes.append(pin.frequency)
        set_state(pin, value)

    def expect(*cues, seat):
        tune = [step.hertz for cue in cues for step in CUES[cue] if step.hertz]
        wait_for(lambda: len(notes) >= len(tune) and pins.pips == set(FACES.get(seat, ())) and not scene.busy)
        assert notes == tune
        notes.clear()

    monkeypatch.setattr(MockPWMPin, "_set_state", listen)
    camera = PatientCamera(scene, lambda: table.camera_image())
    with closing(Table(home, GAMES, lambda: camera, pins.factory, say=ear)) as table:
        wait_for(lambda: pins.has_been_on("amber"))
        table.start()
        wait_for(lambda: pins.has_been_on("green") and table.camera_image() is not None)
        table.send(OWNER, "new_game", {"game": "nobs", "players": ["Ann", "Bo"]})
        expect(seat=1)
        assert ear.until("go") == ["On the box, Ann is 1 and Bo is 2.", "Ann's go: balls to start."]
        scene.lay("balls", (0, 0), 0, by=ann)
        expect(Cue.LEGAL, Cue.ASK, seat=1)
        ear.until("Who laid the first card? Was it Ann?")
        time.sleep(HEARING_SECONDS)
        pins.press("roll")
        expect(Cue.PRESS, seat=2)
        assert not pins.has_been_on("red")
        scene.lay("wrong", (1, 0), 0, by=bo)
        expect(Cue.FOUL, seat=2)
        assert pins["red"].state
        assert ear.until("Foul")[-1] == "Foul, Bo! Its green left edge touches pink. Take it back."
        assert table.view(OWNER)["game"]["foul_replay"]
        scene.lift((1, 0), bo)
        wait_for(lambda: not pins["red"].state)
        pins.press("cannot_play")
        expect(Cue.PRESS, seat=1)
        assert ear.until("Ann's go")[-2:] == ["Bo picks up one.", "Ann's go."]
        for column in range(1, 5):
            scene.lay("skip", (column, 0), 0, by=ann)
            expect(Cue.SKIP, *[Cue.WARNING] * (column == 4), seat=1)
        scene.lay("head", (5, 0), 0, by=ann)
        expect(Cue.FANFARE, Cue.ASK, seat=None)
        wait_for(lambda: pins["amber"].state and pins["green"].state)
        said = ear.until("Was that Ann's last card? Press roll for yes, or timer for no.")
        assert (said.count("Bo: miss a go."), "Last card, Ann!" in said) == (4, True)
        time.sleep(HEARING_SECONDS)
        pins.press("roll")
        assert "Ann wins!" in ear.until("For a rematch")
        wait_for(lambda: notes[-6:] == [step.hertz for step in CUES[Cue.WIN] if step.hertz])
        assert [game["winners"] for game in table.history.page(OWNER)["games"]] == [["Ann"]]

        scene.sweep()
        wait_for(lambda: not scene.busy)
        pins.press("cannot_play")
        ear.until("A rematch?")
        pins.press("roll")
        wait_for(lambda: pins.pips == set(FACES[2]))
        scene.lay("balls", (2, 1), 0, by=bo)
        ear.until("Was it Bo?")  # his seat was never seen
        assert len(table.history.page(OWNER)["games"]) == 2
