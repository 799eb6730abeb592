"""Hands, and what they leave lying about."""

import pytest

from companion.simulator import things
from companion.simulator.people import SKIN_TONES
from hardware.signals import Light
from tests.field.tables import END, NEXT, ROW, WRONG, assert_play_goes_on, buzzes, calls, deck, table_with
from vision.cards.recogniser import Recogniser
from vision.sightings import Reading, Sighting


@pytest.mark.parametrize("seed", range(6))
def test_a_card_held_against_the_board_gets_no_verdict(seed):
    table = table_with(seed=seed, surface=["oak", "walnut", "white"][seed % 3])
    table.scene.try_card(WRONG, END, 0, seconds=3)
    assert calls(table.settle()) == []


def test_a_held_card_gets_no_verdict_however_long_the_hand_keeps_still():
    table = table_with()
    table.scene.lay(NEXT, END, 0, stay=14)
    assert calls(table.wait(14)) == []
    assert calls(table.settle(1)) == [("legal", NEXT, END)]


@pytest.mark.parametrize("skin", SKIN_TONES)
def test_a_covered_card_is_not_a_removed_one(skin):
    table = table_with()
    table.scene.rest_hand((0, 0), 2, heading=0, skin=skin)
    assert calls(table.wait(2)) == []
    assert (2, 0) in table.view.hidden
    assert calls(table.settle()) == []
    assert not table.view.hidden


def test_a_hand_that_rests_until_it_is_furniture_removes_nothing():
    table = table_with()
    table.scene.rest_hand((0, 0), 14, heading=0, skin=SKIN_TONES[4])
    assert calls(table.settle(1)) == []
    assert not table.view.hidden
    assert_play_goes_on(table)


def test_a_card_is_judged_while_a_hand_moves_elsewhere():
    table = table_with()
    table.scene.fidget((-2, 2), 5, heading=150)
    assert_play_goes_on(table)
    assert table.game.observer.scene.visibility.covered.any()


def test_a_verdict_comes_within_three_frames_of_the_hand_leaving():
    table = table_with()
    table.scene.lay(NEXT, END, 0)
    table.wait(0.5)
    while table.scene.hand_over(END):
        assert not table.step().events
    assert calls(table.wait(0.2)) == [("legal", NEXT, END)]


def test_reaching_in_does_not_leave_the_lights_stuck():
    table = table_with()
    table.scene.lay(WRONG, END, 0)
    table.scene.rest_hand(END, 1)
    table.settle()
    assert table.light is Light.FOUL
    table.scene.lift(END)
    table.scene.rest_hand((1, 0), 1)
    table.settle()
    assert table.light is Light.READY


def test_a_pile_a_hand_of_cards_a_phone_and_a_glass_are_ignored():
    table = table_with()
    scene = table.scene
    for clutter in (
        things.face_down(scene.back, scene.place_of((0, 1)), 0, 0.1),
        things.face_down(scene.back, scene.place_of((3, -2)), 10, 1),
        [things.phone(scene.place_of((2, 2)), 80)],
        [things.glass(scene.place_of((1, -1.2)))],
    ):
        scene.clutter += clutter
        assert calls(table.wait(1)) == []
    assert not table.view.hidden
    assert_play_goes_on(table)


@pytest.mark.parametrize("thing", [things.glass, lambda place: things.phone(place, 90)])
def test_a_thing_put_down_on_the_board_removes_no_card(thing):
    table = table_with(5)
    table.scene.clutter.append(thing(table.scene.place_of((2, 0))))
    assert calls(table.wait(1)) == []
    table.scene.clutter.clear()
    assert calls(table.wait(1)) == []
    assert all(card.sure for card in table.view.cards.values())
    assert not table.view.hidden


def test_a_face_up_card_far_from_the_board_is_no_move_unless_it_is_the_asshole():
    table = table_with()
    table.scene.lay(WRONG, (6, 2), 0, offset=(0.4, 0.2), twist=30)
    assert calls(table.settle()) == []
    table.scene.lay("asshole", (-3, -2), 0)
    assert calls(table.settle()) == [("legal", "asshole", (-3, -2))]


def test_a_stray_card_does_not_set_the_grid_for_a_board_that_starts_elsewhere():
    table = table_with(0)
    table.scene.lay(WRONG, (-3, 2), 0, offset=(0.5, 0.4), twist=30)
    table.settle()
    for column, card in enumerate(ROW[:4]):
        table.scene.lay(card, (column + 1, 0), 0)
        table.settle()
    board = list(table.view.cards.values())[1:]
    assert [(card.cell[0] - board[0].cell[0], card.cell[1] - board[0].cell[1]) for card in board] == [
        (n, 0) for n in range(4)
    ]
    assert not any(card.askew for card in board)


def test_a_card_from_another_deck_is_amber_and_never_buzzes():
    table = table_with(strangers={"stranger": deck("ink").pictures["skip"]})
    table.scene.lay("stranger", END, 0)
    moments = table.settle(2)
    assert (calls(moments), buzzes(moments)) == ([("unsure", None, END)], 0)
    table.scene.lift(END)
    table.settle()
    assert_play_goes_on(table)


def test_an_arm_that_lay_long_on_a_flowered_cloth_leaves_no_ghost():
    table = table_with(surface="floral", defocus=2)
    table.scene.rest_hand(END, 12, heading=0, skin=(180, 200, 230))
    assert calls(table.settle()) == []
    assert_play_goes_on(table)


@pytest.mark.parametrize(("cell", "cards"), [(END, 4), ((5, 2), 3)])
def test_a_nameless_square_is_asked_about_only_near_the_board(monkeypatch, cell, cards):
    def as_in_bad_light(self, image, corners, neighbours):
        return Sighting((0, 0), corners, (Reading(NEXT, 0, 0.3),), sure=False, confidence=0)

    table = table_with(strangers={"stranger": deck("ink").pictures["skip"]})
    monkeypatch.setattr(Recogniser, "read_cell", as_in_bad_light)
    table.scene.put("stranger", cell, 0)
    table.wait(1.5)
    assert len(table.view.cards) == cards
