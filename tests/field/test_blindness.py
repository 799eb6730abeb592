"""Whatever keeps a card from being read is either seen through, or named."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.simulator.decks import make_deck
from companion.simulator.gestures import rest, rest_beside
from companion.simulator.mishaps import BAD_PICTURES
from companion.simulator.people import SKIN_TONES, Person
from companion.simulator.rehearsal import Rehearsal
from tests.field.tables import END, NEXT, SIZE, WRONG, calls, conditions, deck, table_with
from vision.cards import Recogniser
from vision.sightings import Visibility

NEAR, FAR = Person((6, 9), (2, 9), SKIN_TONES[2]), Person((3, -9), (6, -9), SKIN_TONES[5])
GOOD_PICTURE = {"brightness": 1, "noise": 1, "defocus": 0.6, "flicker": 0}
IN_THE_GLARE = (2, -1)  # with seed 132


def warnings_of(table):
    """A list that fills with each cause, and its cell, as vision reports it."""
    said, observe = [], table.game.observer.observe

    def listening(*frame):
        found = observe(*frame)
        said.extend((each.why, each.cell) for each in found if isinstance(each, Visibility))
        return found

    table.game.observer.observe = listening
    return said


@pytest.mark.parametrize(("fidget", "gap"), [(0, 0.33), (0.1, 0.2)])
def test_cards_come_and_go_beside_a_resting_hand(fidget, gap):
    table = table_with()
    said = warnings_of(table)
    rest_beside(table.scene, NEAR, END, 60, fidget, gap)
    table.wait(1)
    table.scene.lay(WRONG, END, 0, by=FAR)
    assert calls(table.settle()) == [("foul", WRONG, END)]
    table.scene.lift(END, by=FAR)
    assert calls(table.settle()) == [("removed", WRONG, END)]
    assert said == []


def test_a_hand_on_part_of_a_card_is_named_with_its_cell():
    table = table_with()
    said = warnings_of(table)
    rest(table.scene, NEAR, (END[0] + 0.15, END[1] + 0.1), 60)
    table.wait(3.5)
    assert said == []  # there is no card under it yet
    table.scene.put(NEXT, END, 0)
    assert calls(table.wait(3)) == []
    assert said == [("hand", END)]
    table.scene.withdraw_hands()
    assert calls(table.wait(1.5)) == [("legal", NEXT, END)]
    assert said == [("hand", END), (None, None)]


def test_a_card_slipped_right_under_a_resting_hand_is_named_by_the_arm_that_came_and_went():
    table = Rehearsal(deck(), conditions(), 0, SIZE, players=["Ann", "Bo"])
    table.scene.put("balls", (2, 0), 0)
    table.wait(0.5)
    said = warnings_of(table)
    rest_beside(table.scene, replace(NEAR, size=1.45), END, 60, gap=-1.2)
    table.wait(3)
    assert said == []
    table.scene.lay("pink-green", END, 0, by=FAR)
    assert calls(table.settle(2.5)) == []
    assert [why for why, _ in said] == ["hand"]
    table.scene.withdraw_hands()
    assert ("legal", "pink-green", (1, 0)) in calls(table.wait(1.5))
    assert said[1:] == [(None, None)]


def test_a_foul_taken_back_beside_a_resting_hand_leaves_no_warning():
    table = Rehearsal(deck(), conditions(), 0, SIZE, players=["Ann", "Bo"])
    table.scene.put("balls", (2, 0), 0)
    table.wait(0.5)
    said = warnings_of(table)
    rest_beside(table.scene, NEAR, END, 60, 0.05, gap=0.2)
    table.wait(1)
    table.scene.lay(WRONG, END, 0, by=FAR)
    table.settle(2.5)
    table.scene.lift(END, by=FAR)
    assert (calls(table.settle(2.5)), said) == ([("removed", WRONG, (1, 0))], [])


@pytest.mark.parametrize("surface", ["oak", "white"])
def test_a_ringing_boom_is_read_through(surface):
    table = table_with(surface=surface)
    said = warnings_of(table)
    table.scene.ring(6, 30)
    table.scene.lay(WRONG, END, 0)
    assert calls(table.settle()) == [("foul", WRONG, END)]
    assert said == []


def test_a_camera_that_shakes_too_much_is_named():
    table, chance = table_with(), np.random.default_rng(0)
    said, steady = warnings_of(table), table.scene.frame

    def shaking(time):
        move = cv2.getRotationMatrix2D((0, 0), chance.uniform(-2, 2), 1)
        move[:, 2] = chance.uniform(-25, 25, 2)
        return cv2.warpAffine(steady(time), move, SIZE, borderMode=cv2.BORDER_REFLECT)

    table.scene.frame = shaking
    assert calls(table.wait(2.5)) == []
    assert said == [("shaking", None)]
    table.scene.frame = steady
    assert calls(table.wait(1)) == []
    assert said[1:] == [(None, None)]


@pytest.mark.parametrize("bands", ["mild bands", "deep bands"])
def test_bands_are_read_through_from_the_first_frame(bands):
    table = Rehearsal(deck(), conditions(**BAD_PICTURES[bands]), 0, SIZE)
    said = warnings_of(table)
    table.wait(1)
    table.scene.lay("balls", (0, 0), 0)
    assert calls(table.settle()) == [("legal", "balls", (0, 0))]
    assert said == []
    assert table.game.observer.advice(table.scene.frame(table.time))["causes"] == ["flicker"]


@pytest.mark.parametrize(
    ("picture", "why"),
    [
        ({"flicker": 0.97}, "flicker"),
        ({"brightness": 4}, "bright"),
        ({"brightness": 0.03}, "dark"),
        ({"defocus": 8}, "blur"),
    ],
)
def test_an_unfit_picture_is_named_until_it_mends(picture, why):
    table = table_with()
    said = warnings_of(table)
    table.scene.change(**picture)
    moments = table.wait(1)
    assert said == []
    table.scene.put(NEXT, END, 0)
    moments += table.wait(2.5)
    assert said == [(why, None)]
    assert why in table.game.observer.advice(table.scene.frame(table.time))["causes"]
    table.scene.change(**GOOD_PICTURE)
    assert [call for call in calls(moments + table.wait(1.8)) if call[0] != "unsure"] == [
        ("legal", NEXT, END)
    ]
    assert said[1:] == [(None, None)]


def test_a_first_card_burnt_out_on_a_dark_table_is_named_and_exposed_for():
    table = Rehearsal(deck(), replace(conditions(surface="slate"), brightness=4), 0, SIZE)
    said, observer = warnings_of(table), table.game.observer
    table.wait(0.5)
    table.scene.lay("balls", (2, 0), 0)
    assert calls(table.settle(2.2)) == []
    assert said == [("bright", None)]
    [(left, top, width, height)] = observer.card_boxes()
    assert (left + width / 2, top + height / 2) == pytest.approx((0.5, 0.5), abs=0.03)
    [advice] = observer.advice(table.scene.frame(table.time))["advice"]
    assert "too bright" in advice
    table.scene.put("balls", (2, 0), 90)
    table.settle(1.5)
    assert said == [("bright", None)]
    table.scene.change(brightness=1)
    assert calls(table.wait(1)) == [("legal", "balls", (0, 0))]
    assert said[1:] == [(None, None)]


def test_a_first_card_faded_by_the_lamps_reflection_is_read():
    table = Rehearsal(deck("neon"), conditions("glare", centre=(0, 0)), 132, SIZE)
    table.wait(1)
    table.scene.lay("balls", IN_THE_GLARE, 0)
    assert calls(table.settle()) == [("legal", "balls", (0, 0))]


def test_a_first_card_lost_in_the_lamps_reflection_is_named():
    table = Rehearsal(deck(), conditions("glare", glare=0.85, centre=(0, 0)), 132, SIZE)
    said = warnings_of(table)
    assert (calls(table.wait(3)), said) == ([], [])
    table.scene.lay("balls", IN_THE_GLARE, 0)
    assert (calls(table.settle(2.5)), said) == ([], [("bright", None)])
    table.scene.change(glare=0)
    assert (calls(table.wait(2)), said[1:]) == ([("legal", "balls", (0, 0))], [(None, None)])


def test_a_card_that_a_shadows_edge_makes_seem_blurred_is_not_lost():
    shaded = conditions(shadow=0.55, defocus=2, centre=(1, 0))
    table = Rehearsal(deck(), shaded, 16, SIZE, players=["Ann", "Bo"])
    table.scene.put("balls", (0, 0), 0)
    table.wait(1)
    table.scene.lay("pink-green", (1, 0), 0, by=FAR)
    events = [event for moment in table.settle(2.5) for event in moment.events]
    assert [event["cell"] for event in events if event["event"] in ("placed", "unsure")][-1] == [1, 0]


def test_a_deep_blur_turns_no_card_into_another():
    table = table_with()
    table.scene.change(defocus=12)
    assert calls(table.wait(1)) == []


def test_a_blur_that_stretches_cards_takes_none_off_the_board():
    inked = make_deck("ink", 18)
    table = Rehearsal(inked, conditions(surface="felt", centre=(4, 1), card_pixels=60), 18, (768, 432))
    for index, card in enumerate(list(inked.pictures)[:27]):
        table.scene.put(card, (index % 9, index // 9), 0)
    assert len(calls(table.wait(1))) == 27
    table.scene.change(defocus=6)
    moments = table.wait(1.5)
    table.scene.change(**GOOD_PICTURE)
    assert calls(moments + table.wait(1)) == []


def test_a_tableful_of_unsure_squares_is_not_taken_for_cards(monkeypatch):
    search = Recogniser.search

    def with_the_cloth(*arguments):
        found = search(*arguments)
        squares = [
            replace(card, cell=(card.cell[0], row), corners=np.add(card.corners, (0, 64 * row)), sure=False)
            for card in found
            for row in (-2, -1, 1, 2)
        ]
        return [*found, *squares]

    table = table_with(5)
    monkeypatch.setattr(Recogniser, "search", with_the_cloth)
    table.scene.slide_board((0.4, 0))
    assert calls(table.wait(1.5)) == []
    assert len(table.view.cards) == 5


def test_a_card_lifted_from_a_painted_board_is_missed():
    table = table_with()
    x, y = table.scene.optics.to_picture(table.scene.place_of(END)).round().astype(int).tolist()

    bare = table.scene.frame

    def look(square):
        def painted(time):
            image = bare(time).copy()
            image[y - 30 : y + 30, x - 30 : x + 30] = square
            return image

        table.scene.frame = painted if square else bare
        return table.wait(0.7)

    look((195, 130, 72))
    table.scene.put(NEXT, END, 0)
    assert calls(look(None)) == [("legal", NEXT, END)]
    table.scene.take(END)
    assert calls(look((197, 129, 69))) == [("removed", NEXT, END)]


@pytest.mark.parametrize("shift", [-0.3, 0, 0.3])
def test_a_first_card_is_seen_wherever_the_edge_of_a_hard_shadow_falls(shift):
    table = Rehearsal(deck(), conditions(), 0, SIZE)
    columns, rows = np.meshgrid(*(np.arange(length) - length / 2 for length in SIZE))
    light = 1 - 0.6 * np.clip(columns + rows / 3 - 64 * shift, 0, 4)[..., None] / 4
    unshaded = table.scene.frame
    table.scene.frame = lambda time: (unshaded(time) * light).astype(np.uint8)
    table.wait(0.3)
    table.scene.put("balls", (2, 0), 0)
    assert calls(table.wait(0.7)) == [("legal", "balls", (0, 0))]


def test_a_fast_camera_gives_a_verdict_within_a_fifth_of_a_second():
    table = Rehearsal(deck(), conditions(), 0, SIZE, frames_a_second=20)
    table.wait(0.3)
    table.scene.lay("balls", END, 0, by=FAR)
    table.wait(0.5)
    while table.scene.hand_over(END):
        assert not table.step().events
    assert calls(table.wait(0.2)) == [("legal", "balls", (0, 0))]


def test_a_hand_of_the_cloths_own_colour_that_rests_on_a_card_removes_nothing():
    table = table_with(1, surface="floral")
    rest(table.scene, Person((-9, 1), (-9, 5), SKIN_TONES[0]), (0.9, 0), 60, fidget=0.02)
    assert calls(table.wait(2.5)) == []


def test_a_first_card_is_judged_beside_a_fidgeting_hand():
    table = table_with(0)
    rest_beside(table.scene, NEAR, END, 60, fidget=0.05)
    table.wait(1)
    table.scene.lay("balls", END, 0, by=FAR)
    assert calls(table.settle(1)) == [("legal", "balls", (0, 0))]


def test_cards_that_burn_into_a_white_table_have_not_gone():
    table = table_with(style="painted", surface="white")
    said = warnings_of(table)
    table.scene.change(**BAD_PICTURES["burnt out"])
    assert (calls(table.wait(5)), said) == ([], [("bright", None)])
    table.scene.change(**GOOD_PICTURE)
    assert (calls(table.wait(2)), said[1:]) == ([], [(None, None)])


def test_a_white_card_on_a_white_table_is_read_beside_a_resting_hand():
    table = table_with(style="ink", surface="white", shadow=0.5)
    rest_beside(table.scene, NEAR, END, 60, fidget=0.08, gap=0.2)
    table.wait(1)
    table.scene.lay(NEXT, END, 0, by=FAR)
    assert calls(table.settle(1)) == [("legal", NEXT, END)]


def test_a_board_that_goes_out_of_focus_is_named_before_any_card_is_laid():
    table = table_with(surface="white")
    said = warnings_of(table)
    table.scene.change(**BAD_PICTURES["blur"])
    assert (calls(table.wait(3)), said) == ([], [("blur", None)])
    table.scene.change(**GOOD_PICTURE)
    assert (calls(table.wait(2)), said[1:]) == ([], [(None, None)])


@pytest.mark.parametrize("defocus", [4, 5, 7])
def test_a_card_laid_as_the_focus_slips_is_read_or_put_down_to_the_blur(defocus):
    table = table_with(card_pixels=72, surface="walnut")
    said = warnings_of(table)
    table.scene.change(defocus=defocus)
    table.scene.lay(NEXT, END, 0)
    assert calls(table.settle(3)) == [("legal", NEXT, END)] or said == [("blur", None)]


def test_a_card_too_like_the_table_to_show_as_a_change_is_read_where_the_hand_paused():
    dim = conditions(surface="slate", brightness=0.4, noise=9)
    table = Rehearsal(deck("neon"), dim, 0, SIZE, players=["Ann", "Bo"])
    table.wait(1.5)
    table.scene.put("balls", (2, 0), 0)
    table.wait(1)
    table.scene.change(brightness=0.25, warmth=0.7)
    table.scene.lay("pink-green", (3, 0), 0, by=FAR)
    table.settle(2)
    assert len(table.game.host.game.board.cards) == 2


def test_a_flowered_cloth_that_burns_out_shows_no_new_cards():
    table = table_with(7, surface="floral", centre=(3, 0), card_pixels=60)
    table.scene.change(**BAD_PICTURES["burnt out"])
    assert (calls(table.wait(3)), len(table.view.cards)) == ([], 7)


@pytest.mark.parametrize("surface", ["floral", "gingham"])
def test_an_arm_that_is_there_as_the_lamp_changes_leaves_no_ghost(surface):
    table = table_with(5, surface=surface, brightness=0.45, centre=(3, 0))
    table.scene.change(**BAD_PICTURES["burnt out"])
    table.wait(1)
    rest(table.scene, NEAR, (2, 0.2), 0.6)
    table.wait(0.3)
    table.scene.change(brightness=0.45)
    assert (calls(table.wait(4)), table.view.hidden) == ([], frozenset())
