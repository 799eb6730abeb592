"""What people really do with their cards, and cameras that are not set up as asked."""

import random

import cv2
import numpy as np
import pytest

from companion.simulator import gestures, things
from companion.simulator.decks import make_deck
from companion.simulator.people import SKIN_TONES, Person
from companion.simulator.rehearsal import Rehearsal
from tests.field.tables import END, NEXT, SIZE, WRONG, calls, conditions, deck, table_with
from vision.cards import Recogniser
from vision.observer import Observer, WatchedDeck, Watchlist
from vision.sightings import View

NEAR, FAR = Person((6, 9), (2, 9), SKIN_TONES[2]), Person((3, -9), (6, -9), SKIN_TONES[5])


def events_of(moments, kind):
    return [event for moment in moments for event in moment.events if event["event"] == kind]


@pytest.mark.parametrize(("surface", "reach"), [("felt", 0.8), ("oak", 1.6), ("gingham", 1.2)])
def test_a_fan_that_is_held_in_view_is_never_reported(surface, reach):
    table = Rehearsal(deck(), conditions(surface=surface), 0, SIZE, players=["Ann", "Bo"])
    faces = [table.scene.face_of(card) for card in (WRONG, NEXT, "pink-green", "balls")]
    gestures.hold_fan(table.scene, NEAR, things.fan(faces), reach)
    assert not any(table.step() and table.view.cards for _ in range(50))
    table.scene.lay("balls", (2, 0), 0, by=FAR)
    assert calls(table.settle(1)) == [("legal", "balls", (0, 0))]
    assert len(table.view.cards) == 1


@pytest.mark.parametrize("seconds", [0.5, 1.5])
def test_a_card_that_is_tried_and_taken_away_draws_no_word(seconds):
    table = table_with()
    table.scene.try_card(WRONG, END, 0, seconds, FAR)
    assert [event for moment in table.settle(2) for event in moment.events] == []


def test_a_leaning_head_takes_no_card_and_hides_none_for_good():
    table = table_with()
    gestures.lean_in(table.scene, NEAR, 7, 3)
    assert calls(table.wait(5)) == []
    table.scene.lay(NEXT, END, 0, by=FAR)
    assert calls(table.settle(1)) == [("legal", NEXT, END)]


@pytest.mark.parametrize("start", ["arm", "blur"])
def test_a_bad_first_frame_costs_nothing(start):
    table = Rehearsal(deck(), conditions(defocus=7 if start == "blur" else 0.6), 0, SIZE)
    if start == "arm":
        gestures.rest(table.scene, NEAR, (2, 0), 0.6)
        table.scene.skip(1)
    table.wait(1)
    table.scene.change(defocus=0.6)
    for column, card in enumerate(("balls", "pink-green")):
        table.scene.lay(card, (2 + column, 0), 0, by=FAR)
        assert calls(table.settle()) == [("legal", card, (column, 0))]


def test_a_mirrored_picture_gives_the_same_verdicts():
    table = Rehearsal(deck(), conditions(), 0, SIZE)
    plain = table.scene.frame
    table.scene.frame = lambda time: cv2.flip(plain(time), 1)
    table.wait(0.5)
    for column, (card, word) in enumerate((("balls", "legal"), ("pink-green", "legal"), (WRONG, "foul"))):
        table.scene.lay(card, (column, 0), 0, by=FAR)
        assert calls(table.settle()) == [(word, card, (column, 0))]
    assert table.game.observer.mirrored


@pytest.mark.parametrize("style", ["painted", "neon"])
def test_cards_of_another_deck_are_noticed_by_the_third(style):
    table, other = Rehearsal(deck(), conditions(), 0, SIZE, players=["Ann", "Bo"]), make_deck(style, 5)
    table.scene = type(table.scene)(other.pictures, conditions(), 0, SIZE)
    table.wait(0.5)
    asked = []
    for column, card in enumerate(random.Random(1).sample(sorted(other.pictures), 3)):
        assert "deck" not in asked
        table.scene.lay(card, (column, 0), 0, by=FAR)
        asked += [event["about"] for event in events_of(table.settle(1.5), "asked")]
    assert asked.count("deck") == 1


def test_a_camera_on_a_shelf_follows_small_cards():
    table = table_with(tilt=40, card_pixels=45)
    table.scene.lay(WRONG, END, 0, by=NEAR)
    assert calls(table.settle()) == [("foul", WRONG, END)]


def test_without_the_hand_models_cards_are_still_refereed(tmp_path, monkeypatch):
    monkeypatch.setenv("COMPANION_MODELS", str(tmp_path))
    table = table_with()
    table.scene.lay(WRONG, END, 0, by=NEAR)
    assert calls(table.settle()) == [("foul", WRONG, END)]


@pytest.mark.parametrize("shape", [(3, 3), (8, 2000), (2000, 8), (360, 640)])
def test_noise_of_any_shape_costs_only_a_few_searches_and_shows_no_card(shape, monkeypatch):
    searches, search, chance = [], Recogniser.search, np.random.default_rng(0)
    monkeypatch.setattr(Recogniser, "search", lambda *given: searches.append(1) or search(*given))
    observer, seen = Observer(), []
    observer.watch(Watchlist(WatchedDeck(1, 0, deck().references), dice=True, hands=True, fingertips=True))
    for index, blocks in enumerate(chance.integers(0, 256, (3, 12, 12, 3), np.uint8).repeat(4, 0)):
        searches.clear()
        seen += observer.observe(cv2.resize(blocks, shape[::-1], interpolation=cv2.INTER_NEAREST), index / 5)
        assert len(searches) <= 6
    assert not any(card.sure for each in seen if isinstance(each, View) for card in each.cards.values())


def test_a_card_under_the_corner_of_a_crooked_neighbour_is_read_and_seen_to_go():
    table = Rehearsal(deck(), conditions(surface="felt"), 0, SIZE)
    table.scene.put("balls", (0, 0), 0, offset=(0.08, 0), twist=14)
    table.wait(1)
    table.scene.take((0, 0))
    table.scene.put("pink-green", (1, 0), 0, offset=(-0.2, 0), twist=-8)
    table.scene.put("balls", (0, 0), 0, offset=(0.08, 0), twist=14)
    table.wait(2)
    assert [card.sure for card in table.view.cards.values()] == [True, True]
    table.scene.take((1, 0))
    table.wait(1)
    assert len(table.view.cards) == 1


def test_a_fan_that_sways_beside_the_board_is_no_move():
    table = Rehearsal(deck(), conditions(surface="felt"), 0, SIZE)
    faces = [table.scene.face_of(card) for card in (NEXT, WRONG)]
    gestures.hold_fan(table.scene, NEAR, things.fan(faces), 1.2)
    table.wait(0.5)
    table.scene.put("balls", (4, 2), 0)
    assert not any(table.step() and len(table.view.cards) > 1 for _ in range(80))
    assert len(table.view.cards) == 1


def test_a_swaying_fan_is_not_a_board_that_has_moved():
    table = Rehearsal(deck(), conditions(surface="felt"), 0, SIZE)
    gestures.hold_fan(table.scene, NEAR, things.fan([table.scene.face_of(WRONG)] * 2), 1.6)
    table.wait(1)
    scene, watcher = table.game.observer.scene, table.game.observer._cards
    scene.unread[:] = 1
    assert watcher.board.spots
    assert not watcher._queue.board_is_stirred(scene)
