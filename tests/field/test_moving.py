"""The camera or the whole board moves."""

import itertools

import cv2
import numpy as np
import pytest

from companion.simulator.rehearsal import Rehearsal
from hardware.frames import Frame
from tests.field.tables import END, NEXT, ROW, SIZE, assert_play_goes_on, calls, conditions, deck, table_with

CHANGES = {
    "knocked": {"centre": (2.06, 0.05)},
    "bumped": {"centre": (2.6, -0.4), "roll": 8},
    "bumped by exactly a cell": {"centre": (3, 0)},
    "turned right round": {"roll": 100},
    "raised": {"card_pixels": 46},
    "replaced": {"size": (800, 600), "card_pixels": 75, "warmth": 0.3},
}


@pytest.mark.parametrize("surface", ["oak", "felt"])
@pytest.mark.parametrize("change", CHANGES)
def test_the_board_is_found_again_from_its_cards(change, surface):
    table = table_with(surface=surface)
    grid = table.view.grid
    table.scene.change(**CHANGES[change])
    assert calls(table.wait(1)) == []
    assert_play_goes_on(table)
    assert table.view.grid == grid


@pytest.mark.parametrize("cards", [1, 4])
@pytest.mark.parametrize("shift", [(0.4, 0.3), (-2, 2.5)])
def test_a_slid_board_keeps_its_cells(cards, shift):
    table = table_with(cards)
    table.scene.slide_board(shift, 7)
    assert calls(table.wait(1)) == []
    assert_play_goes_on(table, cards)


def test_a_card_laid_during_a_bump_is_not_lost():
    table = table_with()
    table.scene.change(centre=(2.5, 0.5))
    table.scene.put(NEXT, END, 0)
    assert calls(table.wait(1)) == [("legal", NEXT, END)]


def test_cards_that_leave_the_picture_are_remembered_and_come_back():
    table = table_with(8)
    assert not table.view.near_edge
    table.scene.put(ROW[8], (8, 0), 0)
    table.wait(1)
    assert table.view.near_edge
    table.scene.slide_board((-8, 0))
    assert calls(table.wait(1)) == []
    assert (0, 0) in table.view.cards
    assert (0, 0) not in table.view.in_picture
    assert_play_goes_on(table, 9)
    table.scene.change(card_pixels=48, centre=(-3, 0))
    assert calls(table.wait(1)) == []
    assert table.view.in_picture >= set(table.view.cards)


def test_a_sweep_ends_the_board_and_the_next_card_starts_a_grid():
    table = table_with(5)
    grid = table.view.grid
    table.scene.sweep()
    assert {word for word, *_ in calls(table.settle())} == {"removed"}
    assert not table.view.cards
    table.scene.lay("balls", (4, 2), 0, twist=25)
    assert calls(table.settle()) == [("legal", "balls", (0, 0))]
    assert table.view.grid > grid


def wide_board(surface):
    """Five rows of cards that run off the bottom of the picture."""
    table = Rehearsal(deck(), conditions(surface=surface, centre=(2, -1)), 0, SIZE)
    for column, row in itertools.product(range(5), repeat=2):
        table.scene.put(ROW[column], (column, row), 0)
    table.wait(1)
    assert len(table.view.cards) >= 15
    return table


@pytest.mark.parametrize(("surface", "seconds"), [("walnut", 1), ("floral", 6)])
def test_a_board_that_runs_off_the_picture_is_seen_swept(surface, seconds):
    table = wide_board(surface)
    table.scene.sweep()
    table.settle(seconds)
    assert not table.view.cards


def test_a_sheet_over_a_wide_board_is_no_sweep():
    table = wide_board("walnut")
    cards, covered = set(table.view.cards), table.scene.frame(table.time).copy()
    covered[200:, 250:720] = 235
    for step in range(1, 20):
        table.game.see(Frame(step, table.time + step / 10, covered.copy()))
    assert set(table.game.host.ledger.view.cards) == cards


def test_a_trembling_camera_does_not_hold_up_verdicts():
    table, chance = table_with(), np.random.default_rng(0)
    steady = table.scene.frame

    def trembling(time):
        shift = np.column_stack([np.eye(2), chance.normal(0, 0.4, 2)])
        return cv2.warpAffine(steady(time), shift, SIZE, borderMode=cv2.BORDER_REPLICATE)

    table.scene.frame = trembling
    assert calls(table.wait(1)) == []
    for column in (3, 4, 5):
        assert_play_goes_on(table, column)
