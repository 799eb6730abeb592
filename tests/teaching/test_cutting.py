from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.bench.lesson_photos import lay_out
from companion.simulator.camera import Camera
from companion.simulator.conditions import CONDITIONS
from tests.teaching.photos import FEW, SIZE, deck, laid_out
from vision.cutting import cut_cards


def corner_errors(cutting, truth):
    """For each true card, how far off the nearest cut one is, in card sides."""
    return [
        min(
            np.linalg.norm(np.roll(corners, turns, axis=0) - card.corners, axis=1).max() / card.side
            for card in cutting.cards
            for turns in range(4)
        )
        for _, corners in truth
    ]


def on_a_scanner(gap, lid, side=120, columns=3):
    """Cards square to the glass and hard against its corner."""
    scan = np.full((400, 520, 3), lid, np.uint8)
    for index, card_id in enumerate(FEW[:6]):
        y, x = (np.array(divmod(index, columns)) * (side + gap)).tolist()
        scan[y : y + side, x : x + side] = cv2.resize(deck().pictures[card_id], (side, side))
    return scan


@pytest.mark.parametrize(
    ("style", "condition"),
    [
        ("cartoon", "tilted"),
        ("cartoon", "sleeves"),
        ("ink", "white"),
        ("neon", "gingham"),
        ("painted", "warm-dim"),
    ],
)
def test_every_card_is_cut_along_its_edges_and_nothing_else_is(style, condition):
    scene = laid_out(FEW, condition, style)
    cutting = cut_cards(scene.photo)
    assert len(cutting.cards) == len(FEW)
    assert max(corner_errors(cutting, scene.cards)) < 0.06


def test_cards_come_in_reading_order():
    scene = laid_out()
    for card, (_, corners) in zip(cut_cards(scene.photo).cards, scene.cards, strict=True):
        assert np.linalg.norm(card.corners.mean(axis=0) - corners.mean(axis=0)) < 2


@pytest.mark.parametrize("condition", ["plain", "floral", "gingham"])
def test_a_bare_table_has_no_cards(condition):
    assert cut_cards(Camera(CONDITIONS[condition], SIZE, 0).frame([])).cards == ()


@pytest.mark.parametrize("shape", [(1, 1, 3), (2, 900, 3), (300, 300, 3)])
def test_a_blank_or_tiny_picture_has_no_cards(shape):
    assert cut_cards(np.zeros(shape, np.uint8)).cards == ()


def test_a_close_up_of_the_four_skin_is_one_card_and_not_its_quarters():
    scene = laid_out(("s04",))
    cutting = cut_cards(scene.photo)
    assert len(cutting.cards) == 1
    assert corner_errors(cutting, scene.cards)[0] < 0.02


@pytest.mark.parametrize(("gap", "lid"), [(6, 30), (20, 235)])
def test_a_scan_gives_single_cards_even_at_the_edge_of_the_glass(gap, lid):
    cutting = cut_cards(on_a_scanner(gap, lid))
    assert [round(card.side / 10) for card in cutting.cards] == [12] * 6


def test_white_cards_on_a_white_lid_are_found_though_only_two_sides_cast_a_shadow():
    scan = np.full((300, 460, 3), 249, np.uint8)
    for left in (50, 270):
        scan[86:226, left + 6 : left + 146] = 140
    scan = cv2.GaussianBlur(scan, (0, 0), 2)
    for card_id, left in (("s08", 50), ("s30", 270)):
        scan[80:220, left : left + 140] = cv2.resize(deck().pictures[card_id], (140, 140))
    assert [round(card.side / 10) for card in cut_cards(scan).cards] == [14, 14]


def test_a_square_mat_is_not_taken_for_a_card():
    photo = np.full((640, 640, 3), 170, np.uint8)
    photo[30:610, 30:610] = (40, 80, 30)
    for card_id, left in (("s08", 180), ("s30", 340)):
        photo[260:370, left : left + 110] = cv2.resize(deck().pictures[card_id], (110, 110))
    assert [round(card.side / 10) for card in cut_cards(photo).cards] == [11, 11]


def test_a_card_that_runs_off_the_photo_is_counted_and_left_out():
    scene = laid_out()
    rightmost = np.sort([corners[:, 0].mean() for _, corners in scene.cards])[-2]
    cutting = cut_cards(np.ascontiguousarray(scene.photo[:, : int(rightmost) + 25]))
    assert (len(cutting.cards), cutting.cut_off) == (6, 2)


def test_paper_comes_out_white_under_a_warm_lamp_and_across_a_shadow():
    conditions = replace(CONDITIONS["warm-dim"], shadow=0.45, noise=1)
    cutting = cut_cards(lay_out(deck("four-colours").pictures, FEW, conditions, 0, SIZE).photo)
    spots = [np.rot90(card.picture, turns)[12:40, 12:40] for card in cutting.cards for turns in range(4)]
    assert len(spots) == 4 * len(FEW)
    assert np.abs(np.mean(spots, axis=(1, 2)) - 244).max() < 20
