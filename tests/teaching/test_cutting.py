from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.simulator.camera import Camera
from companion.simulator.conditions import CONDITIONS
from tests.teaching.laying_out import lay_out
from tests.teaching.photos import FEW, SIZE, deck, in_rows, laid_out, tile
from vision.cutting import cut_card_at, cut_cards
from vision.cutting.finding import OblongCardsError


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


def test_blank_cards_in_rows_are_cut_singly_and_not_as_a_block():
    cards = [np.full((80, 80, 3), 180, np.uint8)] * 8 + [tile((40, 140, 240), paper=(180, 180, 180))]
    cutting = cut_cards(in_rows(cards, table=(30, 110, 40), columns=3))
    assert [round(card.side / 10) for card in cutting.cards] == [8] * 9


@pytest.mark.parametrize("ink", [(30, 130, 240), (190, 170, 240), (170, 70, 130)])
@pytest.mark.parametrize("paper", [(25, 25, 25), None])
def test_cards_of_one_colour_keep_it(ink, paper):
    cards = cut_cards(in_rows([tile(ink, paper or ink)] * 2, table=(90, 90, 90))).cards
    assert len(cards) == 2
    middle = cards[0].picture[128, 128]
    assert middle / middle.max() == pytest.approx(np.divide(ink, max(ink)), abs=0.03)


@pytest.mark.parametrize("length", [104, 112, 125])
def test_oblong_cards_are_named_as_such(length):
    with pytest.raises(OblongCardsError):
        cut_cards(in_rows([tile((40, 40, 200), (240, 240, 240), (length, 80))] * 3, table=(30, 110, 40)))


def test_oblong_cards_with_a_line_across_are_not_cut_down_to_squares():
    card = tile((40, 40, 200), (240, 240, 240), (114, 80))
    card[82:85] = 20
    for corner in (card, card[::-1], card[:, ::-1], card[::-1, ::-1]):
        corner[:9, :9][np.hypot(*np.mgrid[9:0:-1, 9:0:-1]) > 9] = (30, 110, 40)
    with pytest.raises(OblongCardsError):
        cut_cards(in_rows([card] * 4, table=(30, 110, 40)))


def test_a_card_on_a_sheet_of_paper_is_not_taken_for_an_oblong_one():
    sheet = np.full((220, 310, 3), 240, np.uint8)
    sheet[70:150, 100:180] = tile((30, 130, 240))
    assert [round(card.side / 10) for card in cut_cards(in_rows([sheet], (60, 60, 60), 1)).cards] == [8]


@pytest.mark.parametrize("known", [0, 5])
def test_a_tap_near_a_cards_middle_finds_it_and_one_on_the_table_finds_nothing(known):
    scene = laid_out(FEW, "tilted")
    others, corners = [quad for _, quad in scene.cards[:known]], scene.cards[-1][1]
    card = cut_card_at(scene.photo, others, corners.mean(axis=0) + np.array([14, -9]))
    assert np.abs(np.sort(card.corners, axis=0) - np.sort(corners, axis=0)).max() < 3
    assert cut_card_at(scene.photo, others, np.array([70.0, 70.0])) is None


def test_a_leaf_as_big_as_a_card_is_not_cut_out():
    papers = [(200, 60, 40), (40, 60, 200), (20, 20, 20), (160, 40, 160)]
    photo = in_rows([tile((240, 240, 240), paper) for paper in papers], (190, 210, 220), columns=3)
    along = np.linspace(-1, 1, 21)
    across = 0.9 * (1 - np.abs(along) ** 1.5)
    leaf = np.c_[np.r_[along, along[::-1]], np.r_[across, -across]] * 55 + (240, 200)
    cv2.fillPoly(photo, [np.int32(leaf)], (50, 130, 60), cv2.LINE_AA)
    assert len(cut_cards(photo).cards) == 4


def test_ink_that_glints_in_two_colours_does_not_turn_grey_tiles_green():
    glinting = tile((140, 100, 150), paper=(70, 70, 70))
    glinting[25:35, 30:50], glinting[45:55, 30:50] = (110, 95, 160), (150, 100, 115)
    card, _ = cut_cards(in_rows([glinting] * 2, table=(230, 230, 230))).cards
    assert np.ptp(card.picture[30, 30]) < 4
