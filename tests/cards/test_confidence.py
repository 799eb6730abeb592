"""A wrong colour buzzes at an innocent player, so these are the faults that matter most."""

import cv2
import numpy as np
import pytest

from companion.simulator.stills import still
from tests.cards.boards import SIZE, conditions, deck, faults, laid_out, recogniser, row_of, scene, square
from vision.cards import Recogniser, name_of
from vision.cards.lighting import Lighting
from vision.cards.poses import pose_of
from vision.cards.reading import Patch
from vision.cards.templates import Templates
from vision.sightings import Reference
from vision.tracking.board import NEIGHBOURHOOD

WARM_LAMP = np.diag([0.45, 0.78, 1.0])


def without(style, card_id):
    """A recogniser that knows no card which means the same as this one."""
    references = deck(style).references()
    gone = next(each.meanings for each in references if each.id == card_id)
    return Recogniser([each for each in references if not each.meanings or each.meanings[0] not in gone])


@pytest.mark.parametrize("seed", range(3))
def test_one_drawing_in_four_colours_misprinted_under_a_warm_lamp(seed):
    style = "four-colours"
    image, truth = still(deck(style).pictures, conditions("warm-dim", print_shift=1), seed, 16, SIZE)
    cards = recogniser(style).scan(image)
    assert faults(cards, truth, style) == []
    assert all(each.sure for each in cards)
    assert (
        faults(
            [recogniser(style).read_cell(image, each.corners, cell=each.cell) for each in cards], truth, style
        )
        == []
    )


def test_cards_that_differ_only_in_the_colour_of_their_ground():
    drawing = cv2.cvtColor(deck("ink").pictures["s42"], cv2.COLOR_BGR2GRAY)[..., None] / 255
    grounds = {
        "pink": (180, 120, 240),
        "green": (90, 190, 90),
        "orange": (50, 150, 250),
        "cyan": (220, 200, 70),
    }
    pictures = {name: (drawing * colour).astype(np.uint8) for name, colour in grounds.items()}
    image, _ = laid_out(list(pictures.values()), ground=(40, 40, 40))
    cards = Recogniser([Reference(*each) for each in pictures.items()]).scan(cv2.transform(image, WARM_LAMP))
    assert len(cards) == 4
    assert all(each.readings[0].id == name for each, name in zip(cards, grounds, strict=True) if each.sure)
    cards = Recogniser([Reference(*each) for each in pictures.items()]).scan(image)
    assert [(name_of(each).id, each.sure) for each in cards] == [(name, True) for name in grounds]


@pytest.mark.parametrize("style", ["cartoon", "four-colours"])
@pytest.mark.parametrize("surface", ["oak", "white"])
def test_a_card_that_is_not_in_the_deck_is_reported_without_a_name(style, surface):
    table = row_of(scene(style, surface=surface), ("s00", "s05", "s42", "s06", "s04"), start=(-2, 0))
    cards = without(style, "s42").scan(table.frame(0))
    assert faults(cards, table.truth(), style) == [("unsure", (0, 0))]
    assert len(cards[2].readings) == 3


def test_a_card_that_the_deck_lacks_is_reported_from_the_middle_of_a_crowd():
    known = [each for each in deck().cards if each.family != deck().cards[42].family][4:38]
    ids = [each.id for each in (*known[:17], deck().cards[42], *known[17:])]
    image, _ = laid_out([deck().pictures[each] for each in ids], side=56, columns=7)
    reader = without("cartoon", ids[17])
    cards = reader.scan(image)
    assert [each.not_in_deck for each in cards] == [False] * 17 + [True] + [False] * 17
    stranger = cards.pop(17)
    near = [each for each in cards if np.abs(np.subtract(each.cell, stranger.cell)).max() <= NEIGHBOURHOOD]
    assert reader.read_cell(image, stranger.corners, near).not_in_deck


def test_a_card_from_another_game_is_reported_without_a_name():
    foreign = np.full((200, 200, 3), 250, np.uint8)
    cv2.putText(foreign, "7", (55, 150), cv2.FONT_HERSHEY_SIMPLEX, 4.5, (30, 30, 200), 14)
    image, _ = laid_out([deck().pictures["s20"], deck().pictures["s31"], foreign])
    assert [name_of(each) and name_of(each).id for each in recogniser().scan(image)] == ["s20", "s31", None]


def test_a_colour_halfway_between_two_cards_is_not_sure():
    style = "four-colours"
    first, second = (deck(style).pictures[each] for each in ("s09", "s11"))
    others = [deck(style).pictures[each] for each in ("s42", "s53")]
    image, _ = laid_out([cv2.addWeighted(first, 0.5, second, 0.5, 0), *others])
    assert [each.sure for each in recogniser(style).scan(image)] == [False, True, True]


def test_a_card_with_a_connector_out_of_the_picture_is_not_sure():
    image, centres = laid_out([deck().pictures["s42"]])
    assert recogniser().read_cell(image, square(centres[0], 80)).sure
    assert not recogniser().read_cell(image[:, :148], square(centres[0], 80)).sure


def test_doubt_between_cards_that_mean_the_same_is_no_doubt():
    picture = deck().pictures["s42"]
    marked = cv2.circle(picture.copy(), (30, 30), len(picture) // 20, (0, 0, 0), cv2.FILLED)
    image, _ = laid_out([cv2.addWeighted(picture, 0.5, marked, 0.5, 0)])

    def sure(meanings):
        (card,) = Recogniser([Reference("a", picture, (0, 1, 2, 3)), Reference("b", marked, meanings)]).scan(
            image
        )
        return card.sure

    assert sure((0, 1, 2, 3))
    assert not sure((4, 5, 6, 7))


def tile(shape, colour):
    """A coloured shape on black."""
    picture = np.full((120, 120, 3), 20, np.uint8)
    if shape == "circle":
        return cv2.circle(picture, (60, 60), 42, colour, cv2.FILLED, cv2.LINE_AA)
    angles = np.arange(4) * np.pi / 2 + (np.pi / 4 if shape == "square" else 0)
    corners = (60 + 46 * np.column_stack([np.cos(angles), np.sin(angles)])).round().astype(np.int32)
    return cv2.fillConvexPoly(picture, corners, colour, cv2.LINE_AA)


SHAPES, RED, ORANGE, BLUE = ("circle", "square", "diamond"), (50, 20, 200), (35, 85, 220), (200, 110, 20)


def tiles(*colours):
    pictures = {f"{shape} {colour}": tile(shape, colour) for shape in SHAPES for colour in colours}
    return Recogniser([Reference(name, picture, (name,) * 4) for name, picture in pictures.items()])


@pytest.mark.parametrize(("shown", "known"), [(ORANGE, RED), (RED, ORANGE)])
def test_a_row_of_a_colour_that_the_deck_lacks_does_not_vouch_for_itself(shown, known):
    row = [tile("circle", BLUE), *(tile(shape, shown) for shape in SHAPES * 2)]
    cards = tiles(known, BLUE).scan(laid_out(row, columns=7, ground=(150, 180, 210))[0])
    assert [(each.sure, each.not_in_deck) for each in cards] == [(True, False)] + [(False, True)] * 6


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("roll", [0, 20, -33])
def test_a_lone_tile_lies_as_its_outline_does(shape, roll):
    thick = cv2.copyMakeBorder(tile(shape, RED), *[10] * 4, cv2.BORDER_REPLICATE)
    image, _ = laid_out([thick], columns=1, ground=(200, 200, 200))
    spin = cv2.getRotationMatrix2D((120, 120), -roll, 1)
    (card,) = tiles(RED, BLUE).scan(cv2.warpAffine(image, spin, (240, 240), borderMode=cv2.BORDER_REPLICATE))
    across, down = np.subtract(card.corners[1], card.corners[0])
    assert (card.readings[0].id, card.sure) == (f"{shape} {RED}", True)
    assert np.degrees(np.arctan2(down, across)) == pytest.approx(roll, abs=7)


def test_an_umlaut_is_no_sure_o():
    def letter(text):
        """With a score in its corner. The O is drawn, as OpenCV's font depends on its version."""
        picture, ink = np.full((120, 120, 3), 200, np.uint8), (40, 40, 40)
        cv2.rectangle(picture, (98, 90), (102, 106), ink, cv2.FILLED)
        if text == "O":
            return cv2.circle(picture, (60, 60), 27, ink, 9, cv2.LINE_AA)
        return cv2.putText(picture, text, (28, 92), 0, 2.6, ink, 9)

    umlaut = letter("O")
    for across in (48, 72):
        cv2.circle(umlaut, (across, 17), 6, (40, 40, 40), cv2.FILLED)
    image, _ = laid_out([letter("R"), umlaut, letter("K")])
    plain = [Reference(each, letter(each), (each,) * 4) for each in "ORK"]
    assert [each.sure for each in Recogniser(plain).scan(image)] == [True, False, True]
    cards = Recogniser([*plain, Reference("OE", umlaut)]).scan(image)
    assert [(each.readings[0].id, each.sure) for each in cards] == [("R", True), ("OE", True), ("K", True)]


@pytest.mark.parametrize("slope", [0, 0.6, -2])
def test_a_hard_shadows_edge_across_a_card_leaves_it_sure(slope):
    image, centres = laid_out([deck().pictures[each] for each in ("s20", "s42", "s31")])
    down, across = np.indices(image.shape[:2])
    image[across - centres[1][0] > slope * (down - centres[1][1]) + 9] //= 2
    assert [each.sure for each in recogniser().scan(image)] == [True] * 3


def test_prints_from_before_and_after_a_change_of_art_both_read_if_the_deck_has_both_pictures():
    old = deck().pictures["s42"]
    new = cv2.circle(old.copy(), (len(old) // 6,) * 2, len(old) // 14, (0, 0, 0), cv2.FILLED)
    both = Recogniser([Reference("a", each, (0, 1, 2, 3)) for each in (new, old)])
    assert [each.sure for each in both.scan(laid_out([old, new])[0])] == [True, True]


ROW = ("s20", "s31", "s42", "s53")


def marked(picture, place=(0.22, 0.75), colour=(30, 30, 30)):
    """With a cross an eighth of a side wide, as a Skip might have."""
    side = len(picture)
    centre = [round(side * each) for each in place]
    return cv2.drawMarker(picture.copy(), centre, colour, cv2.MARKER_TILTED_CROSS, side // 8, side // 30)


def sure_in_a_row(third, reader=None):
    """Whether each of four cards is sure, when `third` lies in the place of s42."""
    image, _ = laid_out([third if each == "s42" else deck().pictures[each] for each in ROW])
    return [each.sure for each in (reader or recogniser()).scan(image)]


@pytest.mark.parametrize("place", [(0.2, 0.2), (0.8, 0.2), (0.22, 0.75), (0.5, 0.8)])
@pytest.mark.parametrize("colour", [(30, 30, 30), (200, 60, 20)])
def test_a_small_mark_that_is_added_or_missing_is_not_overlooked(place, colour):
    picture = deck().pictures["s42"]
    twin = marked(picture, place, colour)
    assert sure_in_a_row(twin) == [True, True, False, True]
    reader = Recogniser([Reference(each, twin if each == "s42" else deck().pictures[each]) for each in ROW])
    assert sure_in_a_row(picture, reader) == [True, True, False, True]


@pytest.mark.parametrize("blur", [1, 2, 3, 4, 6, 8])
def test_no_blur_makes_a_marked_card_sure(blur):
    image, centres = laid_out(
        [marked(deck().pictures["s42"]), deck().pictures["s20"], deck().pictures["s31"]]
    )
    others = recogniser().scan(image)[1:]
    card = recogniser().read_cell(cv2.GaussianBlur(image, (0, 0), blur), square(centres[0], 80), others)
    assert not card.sure


@pytest.mark.parametrize("turn", range(4))
def test_cards_that_overlap_by_a_tenth_are_sure(turn):
    pictures = [np.rot90(deck().pictures[f"s{number}"], turn).copy() for number in range(20, 60, 5)]
    image, _ = laid_out(pictures, pitch=0.9)
    cards = recogniser().scan(image)
    assert [each.sure for each in cards] == [True] * 8
    for card in cards:
        assert recogniser().read_cell(image, card.corners, [each for each in cards if each is not card]).sure


@pytest.mark.parametrize("skin", [(130, 160, 215), (60, 85, 130)])
def test_a_finger_on_a_skip_mark_does_not_make_the_plain_twin_sure(skin):
    twin, side = marked(deck().pictures["s42"]), len(deck().pictures["s42"])
    reader = Recogniser([*deck().references(), Reference("skip", twin)])
    assert sure_in_a_row(twin, reader) == [True] * 4
    held = cv2.line(twin.copy(), (side // 4, side * 3 // 4), (0, side), skin, side // 4)
    assert sure_in_a_row(held, reader) == [True, True, False, True]


def test_a_mirrored_card_is_sure_only_if_the_deck_has_that_picture():
    """All that is lopsided about this one is a faint smudge, which would otherwise be let pass."""
    half = deck().pictures["s42"][:, : len(deck().pictures["s42"]) // 2]
    even = np.hstack([half, half[:, ::-1]])
    picture = cv2.addWeighted(even, 0.55, marked(even), 0.45, 0)
    mirrored = picture[:, ::-1].copy()
    references = [Reference(each, picture if each == "s42" else deck().pictures[each]) for each in ROW]
    assert sure_in_a_row(picture, Recogniser(references))[2]
    assert not sure_in_a_row(mirrored, Recogniser(references))[2]
    assert sure_in_a_row(mirrored, Recogniser([*references, Reference("other", mirrored)]))[2]


def test_a_print_whose_colours_are_all_shifted_comes_to_be_sure():
    image, truth = still(deck().pictures, conditions(), 5, 12, SIZE)
    hsv = cv2.cvtColor(image, cv2.COLOR_BGR2HSV_FULL)
    hsv[..., 0] += 20  # 28 degrees
    cards = recogniser().scan(cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR_FULL))
    assert faults(cards, truth) == []
    assert sum(each.sure for each in cards) >= 11


def plain(colour, speck):
    return cv2.circle(np.full((80, 80, 3), colour, np.uint8), speck, 1, (40, 60, 60), cv2.FILLED)


WHEAT, LAKE, WOOD = (20, 190, 220), (200, 110, 10), (110, 155, 195)


def with_plain_cards(*colours):
    return Recogniser(
        [*deck().references(), *(Reference(str(c), plain(c, (20, 30)), (c,) * 4) for c in colours)]
    )


def test_plain_cards_are_read_by_their_colour_and_the_table_is_none_of_them():
    pictures = [deck().pictures["s20"], deck().pictures["s31"], plain(WHEAT, (50, 60)), plain(LAKE, (9, 40))]
    image, _ = laid_out(pictures, ground=WOOD)
    cards = with_plain_cards(WHEAT, LAKE).scan(image)
    assert [(name_of(each).id, each.sure) for each in cards[2:]] == [(str(WHEAT), True), (str(LAKE), True)]
    assert len(cards) == 4
    assert sum(each.sure for each in with_plain_cards(WHEAT).scan(image)) == 3


def test_a_table_of_a_plain_cards_own_colour_holds_no_such_cards():
    image, _ = laid_out([deck().pictures["s20"], deck().pictures["s31"]], ground=WHEAT)
    assert len(with_plain_cards(WHEAT).scan(image)) == 2


def test_a_diamond_that_the_deck_lacks_is_no_sure_square_lying_askew():
    reader = Recogniser([Reference(each, tile(each, RED), (each,) * 4) for each in ("circle", "square")])
    row = [tile(each, RED) for each in ("circle", "square", "diamond", "circle")]
    cards = reader.scan(laid_out(row, ground=(150, 180, 210))[0])
    assert sum(each.sure for each in cards) == 3


def test_only_a_card_of_several_hues_is_trusted_to_show_how_hues_are_turned():
    def is_motley(picture):
        noise = np.random.default_rng(0).integers(0, 6, picture.shape, np.uint8)
        image, centres = laid_out([picture])
        patch = Patch(Templates([Reference("a", picture + noise)]), image, pose_of(square(centres[0], 80)))
        return patch.read(Lighting()).swatch().motley

    assert not is_motley(tile("circle", (230, 230, 230)))
    assert not is_motley(tile("circle", RED))
    assert is_motley(cv2.circle(tile("circle", RED), (60, 60), 28, (20, 200, 220), cv2.FILLED))


def test_the_edge_of_a_sheet_of_paper_is_no_blank_tile():
    blank = cv2.rectangle(np.full((80, 80, 3), (60, 110, 40), np.uint8), (4, 4), (75, 75), (235,) * 3, -1)
    reader = Recogniser([*deck().references(), Reference("blank", blank, (0,) * 4)])
    image, _ = laid_out([deck().pictures["s20"], deck().pictures["s31"]])
    others = reader.scan(image)
    image[80:160, 240:320] = blank
    assert reader.read_cell(image, square((280, 120), 80), others).sure
    image[80:104, 240:], image[104:, 240:] = (60, 110, 40), 235
    assert reader.read_cell(image, square((280, 120), 80), others) is None
