"""From sightings of hands to pictures."""

import random
from itertools import pairwise

import numpy as np
import pytest

from companion.games.nobjects import sketch
from companion.games.nobjects.pictures import MOST_PICTURES, MOST_POINTS, within_limits
from companion.games.nobjects.sketch import RoundSketch
from tests.drawing.fingers import (
    BOTTOM,
    LEFT,
    MIDDLE,
    RIGHT,
    SQUARE,
    TOP,
    TRIANGLE,
    along,
    drawing,
    facing,
    miss,
    sightings,
    visit,
    wiping,
)
from vision.sightings import CameraMoved


def sketch_of(*visits, **more):
    sketch = RoundSketch()
    for seen in sightings(*visits, **more):
        sketch.see(seen)
    return sketch


@pytest.mark.parametrize("seat", [BOTTOM, LEFT, TOP, RIGHT])
def test_a_picture_is_upright_for_its_drawer_and_has_no_reach_in_it(seat):
    (picture,) = sketch_of(drawing(TRIANGLE, seat)).pictures()
    assert miss(picture, TRIANGLE, strength=0) < 0.04


def test_tremor_is_smoothed_and_corners_are_kept():
    (picture,) = sketch_of(drawing(tremor=0.15)).pictures()
    points = np.array([complex(*point) for stroke in picture for point in stroke["points"]])
    assert miss(picture, SQUARE) < 0.05
    assert np.abs(np.diff(points)).sum() < 4000


def test_quick_travel_is_faint():
    top, hop, bottom = (facing(BOTTOM, SQUARE[:2]), facing(BOTTOM, SQUARE[1:3]), facing(BOTTOM, SQUARE[2:4]))
    (picture,) = sketch_of(visit(along(top) + along(hop, 50) + along(bottom))).pictures()
    for stroke in picture:
        across, down = np.ptp(stroke["points"], axis=0)
        assert down < 300 or stroke["strength"] < 0.2
        assert across < 300 or stroke["strength"] == 1
    assert miss(picture, SQUARE[:4], strength=0) < 0.04


def test_a_tip_that_jumps_to_a_knuckle_leaves_no_mark():
    frames = drawing()
    for index in (50, 51, 80, 100):
        frames[index] = (frames[index][0] + 0.2j, *frames[index][1:])
    (picture,) = sketch_of(frames).pictures()
    assert miss(picture, SQUARE, strength=0) < 0.07


def test_other_peoples_hands_neither_draw_nor_wipe():
    pointing = visit(along(facing(LEFT, [-1, 1, 1j], 0.25)), LEFT)
    sketch = sketch_of(
        drawing(SQUARE[:3]), wiping(TOP), pointing, drawing(SQUARE[2:]), together=pointing[:50]
    )
    (picture,) = sketch.pictures()
    assert miss(picture, SQUARE, strength=0) < 0.04


def test_a_wipe_starts_a_new_picture_and_keeps_the_earlier():
    first, second = sketch_of(wiping(), drawing(), wiping(), wiping(), drawing(TRIANGLE)).pictures()
    assert max(miss(first, SQUARE), miss(second, TRIANGLE)) < 0.04


def test_a_wipe_needs_no_fresh_reach():
    square, sweeps, triangle = (facing(BOTTOM, each) for each in (SQUARE, [-1, 1] * 2 + [-1], TRIANGLE))
    poses = (
        (along(square), "point"),
        (along([square[-1], *sweeps, triangle[0]], 40), "flat"),
        (along(triangle), "point"),
    )
    first, second = sketch_of([(tip, BOTTOM, pose) for tips, pose in poses for tip in tips]).pictures()
    assert max(miss(first, SQUARE), miss(second, TRIANGLE)) < 0.06


@pytest.mark.parametrize(
    "frames",
    [wiping(pose="point"), wiping(pose="other"), wiping(sweeps=1), drawing(pose="flat")],
    ids=["shading", "shaking dice", "one sweep", "a slow flat hand"],
)
def test_what_is_no_wipe(frames):
    assert sketch_of(frames).wipes == 0


@pytest.mark.parametrize(
    "frames", [visit([MIDDLE]), visit(along([MIDDLE, MIDDLE + 0.1])), drawing(pose="other")]
)
def test_too_little_is_no_drawing(frames):
    assert sketch_of(frames).pictures() == []


def test_a_bump_of_the_camera_does_not_tear_the_picture():
    sketch = sketch_of(drawing(SQUARE[:3]))
    sketch.follow(CameraMoved(20, (1, 0, 0, 0, 1, -0.1, 0, 0, 1)))
    for seen in sightings([(tip - 0.1j, *rest) for tip, *rest in drawing(SQUARE[2:])], start=20):
        sketch.see(seen)
    assert miss(sketch.pictures()[0], SQUARE) < 0.04


def test_a_round_keeps_only_so_much():
    chance = random.Random(0)
    scribble = drawing([complex(chance.uniform(-1, 1), chance.uniform(-1, 1)) for _ in range(300)])
    (picture,) = sketch_of(scribble).pictures()
    kept = within_limits([picture] * 20)
    assert sum(len(stroke["points"]) for each in kept for stroke in each) == pytest.approx(
        MOST_POINTS - 0.5, abs=0.5
    )
    assert len(within_limits(sketch_of(drawing()).pictures() * 20)) == MOST_PICTURES


def test_taps_here_and_there_are_no_drawing():
    corners = facing(BOTTOM, SQUARE * 3)
    taps = [tip for hop in pairwise(corners) for tip in along(list(hop), 40) + [hop[1]] * 8]
    assert sketch_of(visit(taps)).pictures() == []


def test_a_long_round_keeps_its_latest_strokes(monkeypatch):
    monkeypatch.setattr(sketch, "MOST_VISITS", 2)
    (picture,) = sketch_of(*[drawing()] * 3, *[drawing(TRIANGLE)] * 2).pictures()
    assert miss(picture, TRIANGLE, strength=0) < 0.04
    last = along(facing(BOTTOM, TRIANGLE))
    monkeypatch.setattr(sketch, "MOST_SAMPLES", len(visit(last)) - 20)
    (picture,) = sketch_of(visit(along(facing(BOTTOM, SQUARE * 3)) + last)).pictures()
    assert miss(picture, TRIANGLE, strength=0) < 0.15
