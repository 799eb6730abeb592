"""The watcher's own promises, apart from any referee."""

import cv2
import numpy as np
import pytest

from companion.simulator.rehearsal import Rehearsal
from companion.simulator.tabletop import Tabletop
from tests.field.tables import END, NEXT, ROW, SIZE, WRONG, calls, conditions, deck, table_with
from vision.observer import Observer, WatchedDeck, Watchlist
from vision.sightings import Reference, View
from vision.tracking.grid import side_of


def watching():
    observer = Observer()
    observer.watch(Watchlist(WatchedDeck("test", 0, deck().references)))
    return observer


def observe(observer, *frame, still=False):
    seen = observer.observe(*frame, still=still)
    return next((each for each in seen if isinstance(each, View)), None)


def names(view):
    return [card.readings[0].id for card in view.cards.values() if card.sure]


def test_a_still_table_is_reported_once():
    table = table_with(named="flicker", noise=6)
    views = [observe(table.game.observer, table.scene.frame(0), 1 + step / 10) for step in range(50)]
    assert views == [None] * 50


def test_photographs_are_followed_though_each_has_its_own_aim_and_colour():
    observer, scene, seen = watching(), Tabletop(deck().pictures, conditions(), size=SIZE), []
    for shot in range(4):
        scene.change(centre=(2 + shot / 3, -shot / 4), roll=4 * shot, warmth=shot % 2 / 2)
        scene.put(ROW[shot], (shot, 0), 0)
        photograph = scene.frame(0)
        seen.append(
            [
                view
                for step in range(25)
                if (view := observe(observer, photograph, 2.5 * shot + step / 10, still=True))
            ][-1]
        )
    assert [names(view) for view in seen] == [list(ROW[:count]) for count in (1, 2, 3, 4)]
    assert list(seen[-1].cards) == [(column, 0) for column in range(4)]


@pytest.mark.parametrize("rate", [3, 30])
def test_the_frame_rate_does_not_matter_and_the_cameras_small_picture_serves(rate):
    observer, scene, views = watching(), Tabletop(deck().pictures, conditions(), size=SIZE), []
    for step in range(3 * rate):
        if step == rate:
            scene.lay("balls", (2, 0), 0)
        image = scene.frame(step / rate)
        views.append(observe(observer, image, step / rate, cv2.resize(image, (384, 216))))
    assert names([view for view in views if view][-1]) == ["balls"]


def test_a_sheet_over_the_whole_table_hides_the_cards_and_removes_none():
    table = table_with(5)
    sheet = np.full((SIZE[1], SIZE[0], 3), 235, np.uint8)
    view = [
        view
        for step in range(8)
        if (view := observe(table.game.observer, sheet.copy(), 0.5 + step / 100 + step / 10))
    ][-1]
    assert names(view) == list(ROW[:5])
    assert view.hidden >= set(view.cards)
    assert calls(table.wait(1)) == []
    assert not table.view.hidden


def test_an_unknown_card_is_named_from_its_own_picture_and_keeps_its_cell():
    table = table_with(strangers={"stranger": deck("ink").pictures[NEXT]})
    table.scene.put("stranger", END, 0)
    assert calls(table.wait(1)) == [("unsure", None, END)]
    picture = table.view.cards[END].picture
    meanings = next(each.meanings for each in deck().references() if each.id == NEXT)
    table.game.observer._cards.set_references([*deck().references(), Reference(NEXT, picture, meanings)])
    assert calls(table.wait(1)) == [("legal", NEXT, END)]


@pytest.mark.parametrize("shape", [(1, 1), (2, 400), (48, 64), (700, 300)])
def test_any_picture_can_be_watched(shape):
    observer, noise = watching(), np.random.default_rng(0)
    pictures = [noise.integers(0, 255, (*shape, 3), np.uint8) for _ in range(2)]
    views = [observe(observer, pictures[step // 6], step / 10) for step in range(12)]
    assert not any(view.cards for view in views if view)


@pytest.mark.parametrize(
    ("changes", "advice"),
    [
        ({"card_pixels": 62}, "well placed"),
        ({"card_pixels": 47}, "well placed"),
        ({"card_pixels": 64, "tilt": 28}, "well placed"),
        ({"card_pixels": 42}, "Lower the camera"),
        ({"card_pixels": 120}, "Raise the camera"),
        ({"card_pixels": 62, "defocus": 2.5}, "blurred"),
        ({"card_pixels": 76, "tilt": 40}, "looks across"),
        ({"card_pixels": 62, "brightness": 0.3}, "dark"),
        ({"card_pixels": 62, "surface": "white", "brightness": 1.25}, "burnt out"),
    ],
)
def test_aiming_advice_names_what_is_wrong(changes, advice):
    scene = Tabletop(deck().pictures, conditions(**changes), size=SIZE)
    for column, card in enumerate((*ROW[:3], WRONG)):
        scene.put(card, (column, 0), 0)
    told = watching().advice(scene.frame(0))
    assert len(told["advice"]) == 1
    assert advice in told["advice"][0]
    assert told["pixels_per_card"] == pytest.approx(changes["card_pixels"], rel=0.2)


def test_aiming_at_an_empty_table_asks_for_a_card():
    told = watching().advice(Tabletop({}, conditions(), size=SIZE).frame(0))
    assert (told["cells"], told["focus"]) == (None, None)
    assert "Lay a card" in told["advice"][0]


def test_small_cards_that_nobody_laid_do_not_shut_out_the_first_real_one():
    table = Rehearsal(deck(), conditions(card_pixels=110, centre=(1, 0)), 0, SIZE)
    table.game.observer.watch(table.game.engine.session.watchlist)
    small = cv2.resize(deck().pictures[NEXT], (50, 50), interpolation=cv2.INTER_AREA)

    def sizes_after(frames):
        for step in frames:
            image = table.scene.frame(step / 10).copy()
            image[40:90, 60:160] = np.hstack([small, small])
            table.view = observe(table.game.observer, image, step / 10) or table.view
        return [round(side_of(card), -1) for card in table.view.cards.values()]

    assert sizes_after(range(10)) == [50, 50]
    table.scene.put("balls", (2, 0), 0)
    assert sizes_after(range(10, 20)) == [110]


def test_a_card_that_went_unnoticed_is_missed_within_seconds():
    table = table_with(4)
    table.scene.take(END)
    scene = table.game.observer.scene
    table.look(table.scene.frame(table.time))
    scene.take_in(np.ones_like(scene.unread))  # as if it had been a shadow
    scene.unread[:] = 0
    assert calls(table.wait(4)) == [("removed", NEXT, END)]
