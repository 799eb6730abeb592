import random
from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.decks.references import load_references
from companion.simulator.conditions import SURFACES, Conditions
from companion.simulator.dice import SETS, LyingDie, scatter, with_dice
from companion.simulator.stills import still
from devtools.dice_weights import spotted_cloth
from tests.dice.tables import noisy, table
from vision.dice import Throw, read_dice
from vision.dice.reading import choose_dice, find_candidates, score, throw_of
from vision.dice.regions import find_dice_on

NOTHING = Throw((), sure=False)


def one_of_each(side, colours):
    places = [complex(x, y) for y in (70, 170) for x in (70, 180, 290)]
    return [LyingDie(face, place, side, 17 * face, colours) for face, place in enumerate(places, 1)]


@pytest.mark.parametrize("kind", SETS)
@pytest.mark.parametrize("side", [24, 52])
def test_every_face_is_read_in_any_colours(kind, side):
    picture = noisy(with_dice(table("oak"), one_of_each(side, SETS[kind])), seed=side)
    assert read_dice(picture) == Throw((1, 2, 3, 4, 5, 6), sure=True)


@pytest.mark.parametrize("face", range(1, 7))
def test_a_single_white_die_on_a_white_table(face):
    picture = with_dice(table("white", (160, 120)), [LyingDie(face, 100 + 50j, 30, 10 * face)])
    assert read_dice(picture) == Throw((face,), sure=True)


@pytest.mark.parametrize("seed", range(len(SURFACES)))
def test_random_throws_on_every_surface(seed):
    chance = random.Random(seed)
    dice = scatter(chance, 3, (360, 240), chance.uniform(26, 44), chance.choice(list(SETS)))
    picture = cv2.GaussianBlur(with_dice(table(SURFACES[seed]), dice), (0, 0), 0.7)
    assert read_dice(picture).faces == tuple(sorted(die.face for die in dice))


@pytest.mark.parametrize("faces", [(6, 6, 6, 6), (1, 1, 1, 1), (2, 3, 4, 5)])
def test_touching_dice_are_told_apart(faces):
    places = (160 + 100j, 200 + 100j, 160 + 140j, 200 + 140j)
    dice = [LyingDie(face, place) for face, place in zip(faces, places, strict=True)]
    assert read_dice(with_dice(table(), dice)).faces == faces


def test_side_faces_are_not_counted():
    dice = [LyingDie(1, 45 + 45j, 56, 5), LyingDie(2, 312 + 195j, 56, 40)]
    assert read_dice(with_dice(table(), dice)) == Throw((1, 2), sure=True)


def painted_die(pips, radius, body=(235, 235, 235), paint=(30, 30, 30)):
    """A die 60 pixels wide, with pips at these offsets from its middle."""
    picture = with_dice(table("slate"), [LyingDie(1, 180 + 120j, 60, 0, (body, body))])
    for pip in pips:
        cv2.circle(picture, (180 + int(pip.real), 120 + int(pip.imag)), radius, paint, -1, cv2.LINE_AA)
    return picture


@pytest.mark.parametrize("offset", [6, 7, 9, 12, 17])
def test_a_two_is_read_however_close_its_pips_stand(offset):
    picture = painted_die([offset * (1 + 1j), offset * (-1 - 1j)], radius=6)
    assert read_dice(picture) == Throw((2,), sure=True)


@pytest.mark.parametrize("pips", [(0, 16 + 16j), (-16 - 16j, 16 + 16j, 16)])
def test_pips_that_make_no_face_are_never_sure_even_beside_a_die(pips):
    picture = with_dice(painted_die(pips, radius=6), [LyingDie(5, 60 + 120j, 60)])
    assert read_dice(picture).sure is False


def test_one_large_pip_may_be_dark_but_a_light_one_is_an_emblem():
    assert read_dice(painted_die([0], radius=11)).faces == (1,)
    assert read_dice(painted_die([0], radius=11, body=(120, 50, 40), paint=(90, 200, 230))) == NOTHING


def test_a_streak_of_glare_does_not_make_a_two_a_three():
    picture = with_dice(table("white"), [LyingDie(2, 180 + 120j, 36, 0, SETS["black"])])
    cv2.line(picture, (168, 131), (191, 108), (240, 240, 240), 1, cv2.LINE_AA)
    assert read_dice(picture).faces == (2,)


def test_a_die_that_cannot_be_read_makes_the_throw_unsure():
    picture = with_dice(table(), [LyingDie(4, 90 + 120j), LyingDie(5, 240 + 120j)])
    picture[103:137, 223:257] = cv2.blur(picture[103:137, 223:257], (15, 15))
    assert read_dice(picture) == Throw((4,), sure=False)


def test_a_die_cut_by_the_edge_of_the_picture_is_never_sure():
    picture = with_dice(table(), [LyingDie(6, 180 + 120j)])
    assert read_dice(picture[:124]).sure is False


def test_a_die_that_is_only_partly_in_a_change_is_read_whole():
    changed = np.zeros((120, 180), np.uint8)
    changed[52:62, 82:92] = 1
    dice = find_dice_on(with_dice(table(), [LyingDie(3, 180 + 120j)]), changed)
    assert [die.face for die in dice] == [3]


@pytest.mark.parametrize("surface", SURFACES)
def test_a_bare_table_has_no_dice(surface):
    assert read_dice(noisy(table(surface), seed=1)) == NOTHING


@pytest.mark.parametrize("stagger", [0, 15])
def test_polka_dots_are_not_dice(stagger):
    assert read_dice(spotted_cloth(stagger)) == NOTHING


def test_a_die_is_read_beside_cards_and_their_eyes_are_not():
    pictures = {each.id: each.image for each in load_references(None) if not each.ignored}
    board, _ = still(pictures, Conditions(), seed=3, cards=14, size=(900, 640))
    assert read_dice(board) == NOTHING
    assert read_dice(with_dice(board, [LyingDie(3, 60 + 60j, 32, 20)])).faces == (3,)


@pytest.mark.parametrize("size", [(1, 1), (2, 300), (300, 3), (40, 40)])
@pytest.mark.parametrize("level", [0, 255])
def test_blank_and_tiny_pictures_have_no_dice(size, level):
    assert read_dice(np.full((*size, 3), level, np.uint8)) == NOTHING


@pytest.mark.parametrize(("points", "sure"), [(-10, True), (-1, False)])
def test_a_face_of_the_same_size_that_may_be_a_die_leaves_the_throw_unsure(points, sure):
    found, spots = find_candidates(with_dice(table(), [LyingDie(5, 90 + 90j)]))
    die = found[[int(score(found).argmax())]]
    glared = replace(die, centre=die.centre + 150, body=255 - die.body)
    assert throw_of(choose_dice(die + glared, spots, np.array([20.0, points]))) == Throw((5,), sure)
