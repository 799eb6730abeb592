"""The two calls that live play makes."""

import tracemalloc
from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.cards.boards import deck, laid_out, recogniser, row_of, scene, square
from vision.cards import name_of
from vision.cards.features import resized
from vision.cards.groups import MOST_CELLS, Frontier


@pytest.fixture(scope="module")
def board():
    image, centres = laid_out([deck().pictures[each] for each in ("s20", "s31", "s42", "s53")])
    return image, centres, recogniser().scan(image)


@pytest.mark.parametrize("error", [(0, 0), (12, 0), (-9, 9), (0, -12)])
def test_a_roughly_known_cell_is_read_and_its_corners_refined(board, error):
    image, centres, cards = board
    card = recogniser().read_cell(image, square(np.add(centres[1], error), 80), cards[2:], cell=(5, 7))
    assert (card.readings[0].id, card.readings[0].rotation, card.cell, card.sure) == ("s31", 0, (5, 7), True)
    assert np.abs(np.subtract(card.corners, square(centres[1], 80))).max() < 2


def test_rotation_is_relative_to_the_corners_given(board):
    image, centres, _ = board
    first, *others = square(centres[1], 80)
    assert recogniser().read_cell(image, (*others, first)).readings[0].rotation == 270


def test_readings_differ_in_meaning_and_come_likeliest_first(board):
    meanings = {each.id: each.meanings for each in deck().references()}
    for card in board[2]:
        distinct = {meanings[each.id][each.rotation // 90] for each in card.readings}
        assert len(distinct) == len(card.readings) > 1
        assert [each.score for each in card.readings] == sorted(
            (each.score for each in card.readings), reverse=True
        )


@pytest.mark.parametrize("corners", [square((160, 200), 80), square((-500, 90), 80), square((160, 120), 0)])
def test_an_empty_absent_or_collapsed_cell_holds_no_card(board, corners):
    image, _, cards = board
    assert recogniser().read_cell(image, corners, cards) is None


def test_a_neighbour_that_has_gone_does_no_harm(board):
    image, centres, cards = board
    covered = image.copy()
    covered[:, 240:] = (90, 130, 210)
    assert recogniser().read_cell(covered, square(centres[0], 80), cards[2:]).sure


@pytest.mark.parametrize("side", [None, 64, 78])
def test_search_finds_a_crooked_card_in_its_box_only(side):
    table = row_of(scene(), start=(-4, -2))
    table.put("s60", (2, 1), 0, twist=30)
    x, y = next(each.center for each in table.truth() if each.id == "s60")
    (card,) = recogniser().search(table.frame(0), (round(x) - 60, round(y) - 60, 120, 120), side)
    assert name_of(card).id == "s60"
    assert card.center == pytest.approx((x, y), abs=2)


@pytest.mark.parametrize("box", [(-50, -50, 60, 60), (900, 0, 50, 50), (10, 10, 0, 0), (-90, -90, 20, 20)])
def test_a_box_may_lie_outside_the_picture(board, box):
    assert recogniser().search(board[0], box) == []


@pytest.mark.parametrize("side", [1e-300, 0.01, 2, 17, 24, 1e9, -80, np.inf, np.nan])
def test_no_size_hint_costs_more_memory_than_the_picture_warrants(board, side):
    image, centres, cards = board
    tracemalloc.start()
    found = recogniser().search(image, (0, 0, 10**6, 10**6), side, cards)
    cell = recogniser().read_cell(image, square(centres[0], side), cards)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100 * image.nbytes
    assert not found
    assert not (cell and cell.confidence > 0.5 and side > 0)


def test_a_board_of_unknown_cards_without_end_is_given_up():
    frontier, read = Frontier(), set()
    frontier.fill((0, 0))
    while cell := frontier.next():
        read.add(cell)
        frontier.doubt(cell)
    assert len(read) == MOST_CELLS


def test_neighbours_that_are_only_named_excuse_what_spoils_every_card():
    small = [resized(deck().pictures[each], 80) for each in ("s20", "s31", "s42", "s53")]
    image, centres = laid_out([cv2.erode(each, np.ones((5, 5))) for each in small])  # the ink has run
    first, second = (recogniser().read_cell(image, square(centre, 80)) for centre in centres[1:3])
    assert (first.sure, second.sure) == (False, False)
    assert recogniser().read_cell(image, second.corners, [first]).sure


@pytest.mark.parametrize("nudge", [2, 4, 12])
def test_a_neighbour_that_has_been_nudged_excuses_no_mark_and_is_no_blur(board, nudge):
    image, centres, cards = board
    stale = [replace(cards[2], corners=np.add(cards[2].corners, nudge))]
    assert recogniser().read_cell(image, cards[1].corners, stale).sure
    spot = np.add(centres[1], (-22, 22)).round().astype(int).tolist()
    marked = cv2.circle(image.copy(), spot, 4, (30, 30, 30), cv2.FILLED)
    assert not recogniser().read_cell(marked, cards[1].corners, stale).sure
