"""Each card is put down to the arm that laid it."""

import numpy as np
import pytest

from companion.simulator import gestures
from companion.simulator.people import SKIN_TONES
from tests.field.tables import ROW
from tests.hands.tables import WatchedTable
from vision.sightings import View


@pytest.mark.parametrize(("rate", "surface"), [(10, "gingham"), (5, "walnut")])
def test_each_card_of_a_round_points_back_to_its_own_seat(rate, surface):
    table = WatchedTable(seats=6, rate=rate, surface=surface)
    table.play()
    for seat, person in enumerate(table.people):
        table.top.lay(ROW[seat], (seat - 3, 0), 0, by=person.other_hand() if seat % 3 == 1 else person)
        table.play(wait=0.4)
    assert [table.laid_by((seat - 3, 0)) for seat in range(6)] == list(range(6))


def test_a_card_that_no_arm_brought_has_no_seat():
    table = WatchedTable()
    table.play()
    table.top.lay(ROW[0], (0, 0), 0, by=table.people[2])
    table.play(wait=5)
    table.top.put(ROW[1], (1, 0), 0)
    table.play(wait=1)
    assert [table.laid_by((0, 0)), table.laid_by((1, 0))] == [2, None]


def test_a_hand_that_rests_beside_the_place_did_not_lay_the_card():
    table = WatchedTable(surface="felt")
    table.top.put(ROW[0], (0, 0), 0)
    table.play()
    gestures.rest_beside(table.top, table.people[1], (1, 0), 60, gap=0.6)
    table.play(wait=1.5)
    table.top.lay(ROW[1], (1, 0), 0, by=table.people[3])
    table.play()
    table.top.withdraw_hands()
    table.play(wait=1.5)
    assert table.laid_by((1, 0)) == 3


def test_two_arms_at_once_each_get_their_own_card():
    table = WatchedTable()
    for column in range(3):
        table.top.put(ROW[column + 1], (column - 1, 0), 0)
    table.play()
    left, right = (pick(range(4), key=lambda seat: table.people[seat].shoulder[0]) for pick in (min, max))
    with table.top.meanwhile():
        table.top.lay(ROW[0], (-2, 0), 0, by=table.people[left])
    table.top.lay(ROW[4], (2, 0), 0, by=table.people[right])
    table.play(wait=1)
    assert [table.laid_by((-2, 0)), table.laid_by((2, 0))] == [left, right]


def test_a_hand_whose_sleeve_matches_the_table_is_followed_back_to_its_seat():
    table = WatchedTable(surface="slate", noise=9, brightness=0.7)
    table.top.put(ROW[0], (0, 0), 0)
    table.play()
    table.top.lay(ROW[1], (1, 0), 0, by=table.dress(1, shirt=(52, 48, 45), cuff=3.6, skin=SKIN_TONES[1]))
    table.play()
    assert table.laid_by((1, 0)) == 1


def test_a_card_in_an_unseen_hand_points_back_along_its_path():
    table = WatchedTable(surface="slate")
    table.top.put(ROW[0], (0, 0), 0)
    table.play()
    table.top.lay(ROW[1], (1, 0), 0, by=table.people[3])
    table.play()
    way = np.subtract(table.people[1].shoulder, (2, 0))
    for sides in (4.8, 3.6, 2.4, 1.2, 0):
        table.top.put(ROW[2], (2, 0), 0, tuple(sides * way / np.hypot(*way)))
        table.play(wait=0.1)
    table.play()
    assert [table.laid_by((1, 0)), table.laid_by((2, 0))] == [3, 1]


def test_a_card_that_vanishes_for_a_moment_is_still_its_players():
    table = WatchedTable()
    table.top.put(ROW[0], (0, 0), 0)
    table.play()
    table.top.lay(ROW[1], (1, 0), 0, by=table.people[2])
    table.play(wait=2)
    picture = table.top.frame(table.time).copy()
    table.top.take((1, 0))
    table.play(wait=0.7)
    assert len(table.latest(View).cards) == 1
    table.top.frame = lambda time: picture
    table.play(wait=0.7)
    assert table.laid_by((1, 0)) == 2
