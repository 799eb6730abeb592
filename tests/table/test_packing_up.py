"""A rematch that starts while the last game still lies on the table."""

import itertools

import pytest

from hardware.signals import Cue, Light
from tests.rules.cards import BALLS, HEAD, SHAFT


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_the_old_cards_are_no_moves_in_whatever_order_they_go(nobs, order):
    nobs.lay(BALLS, 0)
    nobs.lay(SHAFT, 1)
    nobs.send("set_hand", name="Cy", size=1)
    nobs.lay(HEAD, 2)
    nobs.answer("Yes")
    nobs.send("rematch")
    for column in order:
        nobs.wait(5)
        assert (nobs.board, nobs.pending, nobs.questions) == ({}, {}, [])
        nobs.lift((column, 0))
    assert (nobs.questions, nobs.hands, Cue.FOUL in nobs.cues) == ([], [6, 6, 6], False)
    nobs.lay(BALLS, 0)
    assert (nobs.board, nobs.light) == ({(0, 0): BALLS}, Light.LEGAL)


def test_a_stray_old_card_does_not_hold_up_the_opening(idle):
    for column, card in enumerate((BALLS, SHAFT, HEAD)):
        idle.lay(card, column)
    idle.send("new_game", game="nobs", players=["Ann", "Bo"])
    idle.lift((0, 0), (1, 0))
    idle.lay(BALLS, 9, 5)
    assert (idle.board, idle.questions) == ({(0, 0): BALLS}, [])
