"""Fingertips, poses and reaches, with no deck."""

import json
import random

import cv2
import numpy as np
import pytest

from companion.cli import main
from companion.simulator import gestures
from companion.simulator.people import SKIN_TONES, passer_by
from tests.hands.tables import SIZE, WatchedTable
from vision.sightings import Hands, Reached

SQUARE = [(-2, -2), (2, -2), (2, 2), (-2, 2), (-2, -2)]


def hands_of(frames):
    return [hand for frame in frames for hand in frame.hands]


@pytest.mark.parametrize(("skin", "surface"), [(-1, "gingham"), (-1, "oak"), (0, "felt")])
def test_a_pointing_finger_is_followed_round_a_square(skin, surface):
    table = WatchedTable(cards=False, surface=surface, card_pixels=48)
    table.play(wait=0.3)
    gestures.trace(table.top, table.dress(0, skin=SKIN_TONES[skin], size=1.3), SQUARE, speed=6)
    frames = table.play(Hands, wait=0.2)
    pointing = [hand for hand in hands_of(frames) if hand.pose == "point"]
    off_the_square = [abs(np.abs(table.on_table(hand.tip)).max() - 2) for hand in pointing]
    assert sum(each < 0.3 for each in off_the_square) >= 22  # of 30 frames
    assert sum(each >= 0.3 for each in off_the_square) <= 3  # on its way out
    assert {(hand.track, table.seat_of(hand.seat)) for hand in pointing} == {(pointing[0].track, 0)}
    assert frames[-1].hands == ()


def test_a_wiping_hand_is_flat_and_never_points():
    table = WatchedTable(cards=False, surface="felt", card_pixels=48)
    table.play(wait=0.3)
    gestures.wipe(table.top, table.people[1], (-2, 0), (2, 0))
    poses = [hand.pose for hand in hands_of(table.play(Hands))]
    assert "point" not in poses
    assert poses.count("flat") > len(poses) / 2


def test_a_hand_that_keeps_still_does_not_become_the_table():
    table = WatchedTable(cards=False, rate=5, surface="floral")
    table.play()
    gestures.rest(table.top, table.dress(0, skin=SKIN_TONES[-2]), (0, 0), 4)
    (reach,) = table.play(Reached, wait=6)
    assert reach.time - reach.since > 4
    assert table.latest(Hands).hands == ()


def test_a_change_of_lamp_and_a_hard_shadow_are_no_reach():
    table = WatchedTable(cards=False)
    table.play()
    table.top.change(shadow=0.5)
    table.play(wait=1)
    table.top.change(shadow=0, brightness=0.6, warmth=0.6)
    table.play(wait=1)
    assert table.latest(Reached) is None


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """An arm from the left that pauses in the middle, then one from the top that stays to the end."""
    path, top = tmp_path_factory.mktemp("film") / "arms.avi", WatchedTable(surface="felt").top
    top.pause(0.3)
    for heading, stay in ((180, 0.5), (270, 9)):
        person = passer_by((0, 0), top.optics, random.Random(0), heading)
        top.reach([gestures.Stop((0, 0), stay)], person)
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 10, SIZE)
    for index in range(30):
        writer.write(top.frame(index / 10))
    writer.release()
    return path


def test_the_command_prints_hands_and_reaches_and_marks_a_film(film, tmp_path, capsys):
    assert main(["hands", str(film), "--json", "--annotate", str(tmp_path / "seen.avi")]) == 0
    events = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    first, second = (each for each in events if each["event"] == "reach")
    assert (first["side"], second["side"], second["frames"][1]) == ("left", "top", 29)
    assert np.allclose(first["pauses"], [np.divide(SIZE, 2)], atol=30)
    last = [each for each in events if each["event"] == "hand"][-1]
    assert last["frame"] == 29
    assert np.allclose(last["tip"], np.divide(SIZE, 2), atol=30)
    assert cv2.VideoCapture(str(tmp_path / "seen.avi")).get(cv2.CAP_PROP_FRAME_COUNT) == 30


@pytest.mark.parametrize(
    ("name", "cause"),
    [("seen.gif", "must be an .mp4"), ("no/seen.mp4", "No such file"), (None, "would replace")],
)
def test_an_annotated_film_that_cannot_be_written_is_refused(film, tmp_path, capsys, name, cause):
    size = film.stat().st_size
    assert main(["hands", str(film), "--annotate", str(tmp_path / name if name else film)]) == 2
    assert cause in capsys.readouterr().err
    assert film.stat().st_size == size


def test_the_benchmark_scores_reaches_and_fingertips(film, capsys):
    labels = {
        "finger_width": 30,
        "tips": {"29": [400, 224], "28": [50, 50]},
        "reaches": [{"frames": [4, 15], "seat": "left"}, {"frames": [19, 29], "seat": "bottom"}],
    }
    (film.parent / "truth.json").write_text(json.dumps({film.name: labels}))
    assert main(["bench", str(film.parent)]) == 0
    printed = capsys.readouterr().out
    assert "Reaches: 1 of 2 with the right side, 2 found, 0 false" in printed
    assert "Fingertips: 1 of 2 within" in printed
