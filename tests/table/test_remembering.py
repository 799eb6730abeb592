"""What players tell the referee about a card holds after a power cut, and when the camera is moved."""

from dataclasses import replace

import pytest

from companion.games.nobs.alignment import Seen
from hardware.signals import Cue
from tests.rules.cards import BALLS, GREEN, HEAD, SHAFT, SKIP, laid


def move_camera(rig):
    """A quarter turn and a shift."""
    lying, rig.cards = rig.cards, {}
    for (column, row), card in lying.items():
        turned = tuple(replace(each, rotation=(each.rotation + 90) % 360) for each in card.readings)
        cell = (7 - row, column - 2)
        rig.cards[cell] = replace(card, cell=cell, readings=turned)
    rig.grid += 1


def restart(rig):
    rig.restart()


def restart_twice_and_tap_before_the_camera_is_up(rig):
    rig.restart()
    rig.send("set_hand", name="Ann", size=4)
    rig.restart()
    move_camera(rig)


def move_camera_during_a_pause(rig):
    rig.send("pause", paused=True)
    move_camera(rig)
    rig.look()
    rig.send("pause", paused=False)


def lose_the_board_for_a_while(rig):
    lying, rig.cards = rig.cards, {}
    rig.restart()
    rig.look()
    rig.cards = lying


@pytest.fixture(
    params=[
        restart,
        move_camera,
        restart_twice_and_tap_before_the_camera_is_up,
        move_camera_during_a_pause,
        lose_the_board_for_a_while,
    ]
)
def upset(request, nobs):
    def happen():
        request.param(nobs)
        nobs.look()
        nobs.wait(15)

    for column, card in enumerate((BALLS, SHAFT, SKIP, SHAFT)):
        nobs.lay(card, column)
    return happen


def test_an_undone_card_is_not_played_again(nobs, upset):
    nobs.send("undo")
    upset()
    assert (nobs.pending, len(nobs.board)) == ({(3, 0): "lift"}, 3)
    nobs.lift(list(nobs.cards)[-1])
    assert nobs.pending == {}


def test_a_card_that_is_no_move_never_buzzes(nobs, upset):
    nobs.lay(GREEN, 4)
    nobs.answer("It is not a move")
    upset()
    assert (nobs.pending, nobs.questions, Cue.FOUL in nobs.cues) == ({}, [], False)


@pytest.mark.parametrize("mishap", [lambda rig: rig.lay(GREEN, 1), lambda rig: rig.lift((1, 0))])
def test_the_record_stays_right(nobs, upset, mishap):
    mishap(nobs)
    nobs.answer("The record is right")
    upset()
    assert (nobs.board[1, 0], nobs.game["disputed"], nobs.questions) == (SHAFT, [], [])


@pytest.mark.parametrize("said", [("undo", {}), ("ignore_card", {"cell": [1, 0]})])
def test_another_card_in_the_same_cell_is_a_move(nobs, said):
    nobs.lay(BALLS, 0)
    nobs.lay(SHAFT if said[0] == "undo" else GREEN, 1)
    nobs.send(said[0], **said[1])
    nobs.restart()
    nobs.lay(HEAD, 1)
    assert nobs.board == {(0, 0): BALLS, (1, 0): HEAD}


def test_an_undone_first_card_is_not_played_again(nobs):
    nobs.says_who_began = False
    nobs.lay(BALLS, 5)
    nobs.send("undo")
    nobs.restart()
    nobs.look()
    assert (nobs.board, nobs.pending) == ({}, {(0, 0): "lift"})


@pytest.mark.parametrize(
    ("card", "sure", "askew", "look"),
    [
        (laid(BALLS, 0), True, False, "balls blank pink blank blank"),
        (laid(SKIP, 0, rotation=90), True, True, "shaft skip pink blank pink blank askew"),
        (laid(SHAFT, 0), False, False, "unread"),
    ],
)
def test_a_look_is_spelt_as_stored_games_have_it(card, sure, askew, look):
    assert Seen(card.cell, (card,), sure, askew).look == look
