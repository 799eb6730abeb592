"""The draw pile is found and followed, and visits to it are weighed."""

import math
import random

import pytest

from companion.simulator import gestures, things
from companion.simulator.arms import Stop
from companion.simulator.pile import PileOfBacks
from tests.hands.tables import WatchedTable
from vision.sightings import Pile, PileVisit

PLACE = (-4, 1)


def begun(pile=PLACE, **options):
    table = WatchedTable(pile=pile, **options)
    table.top.put("balls", (1, 0), 0)
    return table


def assert_pile_at(table, place):
    pile = table.latest(Pile)
    assert pile.state == "seen"
    assert math.dist(table.on_table(pile.at), place) < 0.4


@pytest.mark.parametrize(("rate", "back"), [(10, True), (5, False)])
def test_a_draw_is_told_from_a_touch_and_from_passing_over(rate, back):
    table = begun(rate=rate, back=back)
    table.play(wait=1.5)
    assert_pile_at(table, PLACE)
    far = max(range(4), key=lambda seat: table.people[seat].shoulder[0])
    gestures.hover(table.top, table.people[far], [(-8, 1)])
    assert table.play(PileVisit) == []
    gestures.draw(table.top, table.pile, table.people[far])
    gestures.touch_pile(table.top, table.pile, table.people[far - 1], square=True)
    drew, touched = table.play(PileVisit)
    assert [table.seat_of(drew.seat), table.seat_of(touched.seat)] == [far, (far - 1) % 4]
    assert drew.took > 0.9
    assert touched.took < 0.75


def test_a_card_hidden_in_the_hand_leaves_the_draw_in_doubt():
    table = begun(surface="felt")
    table.play()
    gestures.draw(table.top, table.pile, table.people[0], hidden=True)
    (visit,) = table.play(PileVisit)
    assert 0.25 < visit.took < 0.75


def test_a_moved_pile_is_followed_until_its_last_card_goes():
    table = begun(surface="slate")
    table.pile.count = 1
    table.pile.stack(PLACE)
    table.play()
    gestures.move_pile(table.top, table.pile, table.people[1], (-3, -2))
    assert all(each.took < 0.2 for each in table.play(PileVisit, wait=1))
    assert_pile_at(table, (-3, -2))
    gestures.draw(table.top, table.pile, table.people[2])
    (visit,) = table.play(PileVisit, wait=1)
    assert (table.seat_of(visit.seat), visit.took > 0.5, table.latest(Pile).state) == (2, True, "gone")


def test_a_pile_under_a_resting_hand_is_hidden():
    table = begun()
    table.play()
    gestures.rest(table.top, table.people[0], PLACE, 2.5)
    assert [each.state for each in table.play(Pile, wait=4.5)] == ["hidden", "seen"]


def test_somebodys_own_cards_are_not_the_pile():
    table = begun(pile=None)
    owner = table.people[0]
    table.top.clutter += things.face_down(table.top.back, (4, 2), 20, 0.6)
    table.play(wait=1.5)
    table.top.reach([Stop((4, 2), 0.5)], min(table.people, key=lambda each: math.dist(each.shoulder, (4, 2))))
    table.top.lay("pink-green", (2, 0), 0, by=owner)
    table.play()
    assert table.latest((Pile, PileVisit)) is None


def test_a_pile_at_the_edge_is_found_when_its_neighbour_draws():
    table = begun(pile=(-9.8, 0), surface="felt")
    table.play(wait=1.5)
    near = min(range(4), key=lambda seat: table.people[seat].shoulder[0])
    gestures.draw(table.top, table.pile, table.people[near])
    (visit,) = table.play(PileVisit)
    assert table.seat_of(visit.seat) == near
    assert_pile_at(table, (-9.8, 0))


def test_draws_from_a_stack_are_reported_once_it_proves_to_be_the_pile():
    table = begun(pile=(-9.8, 0), surface="felt")
    table.top.clutter += PileOfBacks(table.top.back, (4, 1), 30, random.Random(1)).things
    table.play(wait=1.5)
    gestures.draw(table.top, table.pile, table.people[0])
    assert table.play(PileVisit) == []
    gestures.draw(table.top, table.pile, table.people[2])
    assert [table.seat_of(each.seat) for each in table.play(PileVisit)] == [0, 2]


def test_the_pile_is_found_again_after_a_bump():
    table = begun(surface="floral")
    table.play()
    table.top.change(centre=(1.5, -1), roll=12)
    table.play(wait=2.5)
    assert_pile_at(table, PLACE)


def test_a_draw_by_an_arm_that_cannot_be_seen_shows_in_the_pile():
    table = begun()
    table.play(wait=1.5)
    table.pile.lift()
    table.play(wait=0.1)
    table.pile.count -= 1
    table.pile.stack(PLACE)
    (visit,) = table.play(PileVisit, wait=1.5)
    assert visit.seat is None
    assert 0.25 < visit.took < 0.75
    table.top.change(defocus=4)
    assert table.play(PileVisit, wait=1.5) == []


def test_a_pile_that_is_moved_in_dim_light_is_not_still_seen_where_it_was():
    table = begun(surface="walnut", brightness=0.22)
    table.play(wait=1.5)
    assert_pile_at(table, PLACE)
    table.pile.lift()
    table.play(wait=2.5)
    assert table.latest(Pile).state == "gone"


def test_a_bump_is_no_draw():
    table = begun(surface="slate")
    table.play(wait=1.5)
    table.top.change(centre=(0.2, 0.1), roll=4.5)
    assert table.play(PileVisit, wait=2) == []


def test_a_shadow_that_lifts_from_half_the_table_leaves_no_arm_behind():
    table = begun(surface="felt", shadow=0.6)
    table.play(wait=1)
    gestures.rest_at_edge(table.top, table.people[0], 2, 60, fidget=0.2)
    table.top.change(shadow=0)
    table.play(wait=3)
    for seat in (1, 2):
        gestures.draw(table.top, table.pile, table.people[seat])
    assert [table.seat_of(visit.seat) for visit in table.play(PileVisit)] == [1, 2]
