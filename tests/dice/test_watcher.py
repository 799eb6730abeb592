from dataclasses import replace
from itertools import islice

import cv2
import numpy as np
import pytest

from companion.simulator.conditions import CONDITIONS
from companion.simulator.decks import make_deck
from companion.simulator.dice import SETS, LyingDie, with_dice
from companion.simulator.tabletop import Tabletop
from tests.dice.tables import noisy, table, with_arm
from vision.dice import Throw
from vision.observer import Observer, WatchedDeck, Watchlist
from vision.sightings import Thrown

FOUR = LyingDie(4, 150 + 90j, 32, 10)
TWO = LyingDie(2, 280 + 60j, 32, 50)


def watching_dice():
    observer = Observer()
    observer.watch(Watchlist(dice=True))
    return observer


class Film:
    """Shows a watcher ten frames a second, and keeps the faces it reports."""

    def __init__(self, *dice, surface="felt", small=False):
        self.table, self.small = table(surface), small
        self.observer, self.time, self.throws = watching_dice(), 0.0, []
        self.picture = with_dice(self.table, dice)
        self.show(self.picture, 2)

    @property
    def faces(self):
        return [throw.faces for throw in self.throws]

    def show(self, picture, seconds=0.1):
        small = (
            cv2.resize(picture, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA) if self.small else None
        )
        for _ in range(round(seconds * 10)):
            self.time += 0.1
            seen = self.observer.observe(picture, self.time, small)
            self.throws += [Throw(each.faces, each.sure) for each in seen if isinstance(each, Thrown)]

    def rest(self, *dice, seconds=0.5):
        self.picture = with_dice(self.table, dice)
        self.show(self.picture, seconds)

    def reach(self, tip, seconds=0.1):
        for short in (90j, 45j):
            self.show(with_arm(self.picture, tip + short))
        self.show(with_arm(self.picture, tip), seconds)


@pytest.mark.parametrize("small", [False, True])
def test_a_throw_is_reported_once(small):
    film = Film(small=small)
    film.reach(60 + 200j)
    film.rest(FOUR, TWO, seconds=3)
    assert film.throws == [Throw((2, 4), sure=True)]


@pytest.mark.parametrize(("surface", "kind"), [("white", "ivory"), ("slate", "black"), ("gingham", "red")])
@pytest.mark.parametrize("face", [1, 6])
def test_the_smallest_die_is_noticed_on_a_table_of_its_own_colour(surface, kind, face):
    film = Film(surface=surface)
    film.rest(LyingDie(face, 201 + 99j, 24, 30, SETS[kind]))
    assert film.faces == [(face,)]


def test_a_rolling_die_is_waited_for():
    film = Film()
    for step in range(25):
        film.rest(
            TWO, replace(FOUR, face=step % 6 + 1, centre=60 + 6 * step + 150j, angle=40 * step), seconds=0.1
        )
    assert film.faces == []
    film.rest(TWO, FOUR)
    assert film.faces == [(2, 4)]


def test_a_last_slow_turn_is_no_second_roll():
    film = Film()
    film.rest(FOUR, seconds=0.3)
    film.rest(replace(FOUR, angle=40))
    assert film.faces == [(4,)]


def test_a_large_die_at_the_edge_is_not_taken_for_a_hand():
    film = Film()
    film.rest(LyingDie(3, 42 + 120j, 70, 40, SETS["red"]))
    assert film.faces == [(3,)]


def test_dice_are_read_in_a_tray_pushed_in_from_the_edge():
    film = Film()
    film.table = cv2.rectangle(film.table.copy(), (60, 30), (250, 260), (90, 40, 30), -1)
    film.rest(seconds=13)
    film.rest(FOUR)
    assert film.faces == [(4,)]


def test_a_flickering_screen_does_not_stop_dice_being_read():
    film = Film()
    picture = with_dice(film.table, [TWO])
    for step in range(80):
        film.show(cv2.rectangle(picture.copy(), (60, 130), (100, 170), (200 * (step % 2),) * 3, -1))
    assert film.faces == [(2,)]


def test_only_the_newly_thrown_dice_count():
    film = Film(FOUR)
    film.rest(FOUR, TWO)
    film.rest(FOUR, TWO, LyingDie(6, 184 + 96j, 32, 10))
    assert film.faces == [(2,), (6,)]


@pytest.mark.parametrize(
    "again",
    [replace(FOUR, centre=250 + 150j), replace(FOUR, angle=50), replace(FOUR, face=5)],
    ids=["elsewhere", "turned", "another face"],
)
def test_a_die_thrown_again_is_a_new_roll(again):
    film = Film(FOUR)
    film.reach(FOUR.centre)
    film.rest(again)
    assert film.faces == [(again.face,)]


def test_a_die_taken_away_and_thrown_to_the_very_same_place_is_a_new_roll():
    film = Film(FOUR)
    film.rest()
    film.rest(FOUR)
    assert film.faces == [(4,)]


@pytest.mark.parametrize("seconds", [0.1, 2, 14])
def test_a_hand_over_a_lying_die_is_no_roll(seconds):
    film = Film(FOUR)
    film.reach(FOUR.centre, seconds)
    film.rest(FOUR, seconds=2)
    assert film.faces == []


def test_a_nudge_is_no_roll():
    film = Film(FOUR)
    film.reach(FOUR.centre)
    film.rest(replace(FOUR, centre=FOUR.centre + 14 - 9j))
    assert film.faces == []


def test_a_finger_drawing_round_a_die_is_no_roll():
    film = Film(FOUR)
    for step in range(24):
        film.show(
            with_arm(film.picture, FOUR.centre + 50 * 1j ** (step / 4), width=18), 0.1 + 0.4 * (step % 6 == 0)
        )
    film.rest(FOUR)
    assert film.faces == []


def test_a_die_shown_on_the_palm_is_no_roll():
    film = Film()
    for short in (120j, 60j, 0):
        held = replace(FOUR, centre=FOUR.centre + short)
        film.show(with_dice(with_arm(film.table, held.centre, width=110), [held]), 0.1 if short else 3)
    film.rest()
    assert film.faces == []


def test_dice_wait_for_the_hand_beside_them_to_go():
    film = Film()
    film.picture = with_dice(film.table, [FOUR, TWO])
    film.reach(FOUR.centre + 55j, 3)
    assert film.faces == []
    film.rest(FOUR, TWO)
    assert film.faces == [(2, 4)]


@pytest.mark.parametrize("fidget", [0, 8])
def test_a_hand_that_stays_far_from_the_dice_only_delays_them(fidget):
    film = Film()
    picture = with_dice(film.table, [TWO])
    for step in range(35):
        film.show(with_arm(picture, 60 + fidget * (step % 2) + 170j))
    assert film.faces == [(2,)]
    film.rest(TWO)
    assert film.faces == [(2,)]


def test_a_die_may_land_where_a_hand_was_at_the_start():
    film = Film()
    film.observer = watching_dice()
    film.show(with_arm(film.table, FOUR.centre), 0.5)
    film.rest(FOUR)
    assert film.faces == [(4,)]


def test_a_change_of_light_is_no_roll_and_hides_none():
    film = Film(FOUR)
    lamp = np.diag([0.5, 0.65, 0.8])
    film.show(cv2.transform(film.picture, lamp), 0.5)
    film.show(cv2.transform(with_dice(film.table, [FOUR, TWO]), lamp), 0.5)
    assert film.faces == [(2,)]


@pytest.mark.parametrize(("surface", "pixels"), [("felt", 12), ("floral", 50)])
def test_a_bumped_camera_is_no_roll(surface, pixels):
    film = Film(FOUR, TWO, surface=surface)
    film.show(np.roll(film.picture, pixels, 1), 2)
    assert film.faces == []


def test_idle_frames_are_never_read(monkeypatch):
    film = Film(FOUR)
    monkeypatch.setattr("vision.dice.watcher.find_dice_on", lambda *_: pytest.fail("looked at a still table"))
    for seed in range(20):
        film.show(noisy(film.picture, seed, level=8))


def test_another_camera_starts_afresh():
    film = Film()
    film.show(with_dice(table("oak", (160, 120)), [replace(FOUR, centre=80 + 60j)]), 1)
    assert film.faces == []


def test_cards_left_from_the_last_game_are_no_dice():
    deck, observer, seen = make_deck("painted", 1), Observer(), []
    top = Tabletop(deck.pictures, replace(CONDITIONS["plain"], card_pixels=64), 1, (960, 540))
    cards, times = list(deck.pictures)[-6:], (index / 10 for index in range(1000))

    def play():
        for time in islice(times, 10):
            seen.extend(observer.observe(top.frame(time), time))

    for column, card in enumerate(cards[:3]):
        top.put(card, (column, 0), 0)
    observer.watch(Watchlist(WatchedDeck(1, 0, deck.references)))
    play()
    observer.watch(Watchlist(dice=True))
    for column, card in enumerate(cards):  # one of these is very like a four
        top.put(card, (2 * column - 5, 2), 0)
        play()
    assert not [each for each in seen if isinstance(each, Thrown)]
