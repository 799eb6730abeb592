import json

import cv2
import pytest

from companion.bench import dice as bench
from companion.cli import main
from companion.simulator.dice import LyingDie, with_dice
from devtools.dice_weights import MeasuredPhoto, fit, spotted_cloth
from tests.dice.tables import table
from vision.dice.reading import choose_dice, find_candidates, score, throw_of


@pytest.fixture
def photos(tmp_path):
    folder = tmp_path / "set"
    folder.mkdir()
    cv2.imwrite(
        str(folder / "pair.jpg"), with_dice(table(), [LyingDie(5, 90 + 90j), LyingDie(2, 250 + 150j)])
    )
    cv2.imwrite(str(folder / "bare.png"), table())
    return folder


def test_die_prints_a_json_line_a_photo(photos, capsys):
    pair, bare = str(photos / "pair.jpg"), str(photos / "bare.png")
    assert main(["die", pair, bare, "--json"]) == 0
    assert [json.loads(line) for line in capsys.readouterr().out.splitlines()] == [
        {"photo": pair, "dice": [2, 5], "sure": True, "total": 7},
        {"photo": bare, "dice": [], "sure": False, "total": 0},
    ]


def test_die_adds_up_for_people(photos, capsys, monkeypatch):
    monkeypatch.chdir(photos)
    assert main(["die", "pair.jpg", "bare.png"]) == 0
    assert capsys.readouterr().out == "pair.jpg: 2 + 5 = 7\nbare.png: no dice\n"


def test_die_names_a_file_that_is_no_picture(tmp_path, capsys):
    (tmp_path / "notes.jpg").write_text("shopping")
    assert main(["die", str(tmp_path / "notes.jpg"), "--json"]) == 2
    printed = capsys.readouterr()
    assert printed.out == ""
    assert printed.err.count("\n") == 1
    assert "notes.jpg" in printed.err


def test_the_benchmark_counts_a_confident_misreading(photos):
    (photos / "truth.json").write_text(json.dumps({"pair.jpg": [2, 6], "bare.png": []}))
    assert bench.holds(photos.parent)
    (line,) = bench.report(photos.parent)
    assert line.startswith("set: 1 of 2 wholly right (50%), 0 of them sure, 1 sure but wrong")


def test_fitted_weights_read_other_dice_and_not_a_spotted_cloth():
    def photo(face, angle):
        picture = with_dice(table(size=(160, 120)), [LyingDie(face, 80 + 60j, 36, angle)])
        return MeasuredPhoto(*find_candidates(picture), [face])

    cloth = MeasuredPhoto(*find_candidates(spotted_cloth(0)), [])
    weights = fit([cloth, *(photo(face, 10) for face in range(1, 7))])
    for found, spots, faces in (cloth, *(photo(face, 35) for face in range(1, 7))):
        assert list(throw_of(choose_dice(found, spots, score(found, weights))).faces) == faces


@pytest.mark.parametrize("truth", ['{"a.jpg": [{"id": "c01"}]}', '{"a.mp4": {"seat": [1]}}', "[]", "{"])
def test_the_benchmark_leaves_other_folders_alone(tmp_path, truth):
    (tmp_path / "truth.json").write_text(truth)
    assert not bench.holds(tmp_path)
