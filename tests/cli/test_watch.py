import json

import cv2
import pytest

from companion.cli import main
from companion.decks.deck import load_deck
from companion.simulator.source import SimulatedTable
from tests.decks.opening import opening


def test_a_folder_of_stills_gives_each_event_at_its_frame(tmp_path, capsys):
    deck, (first, wrong, _) = load_deck(None), opening()
    cell = wrong.cell
    scene = SimulatedTable(deck).scene
    changes = [
        lambda: None,
        lambda: scene.put(first.card.id, first.cell, first.rotation),
        lambda: scene.put(wrong.card.id, cell, wrong.rotation),
        lambda: scene.take(cell),
    ]
    for number, change in enumerate(changes):
        change()
        cv2.imwrite(str(tmp_path / f"{number}.jpg"), scene.frame(number))
    assert main(["watch", str(tmp_path), "--json"]) == 0
    events = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(event["frame"], event["event"], event["cell"], event.get("reasons")) for event in events] == [
        (1, "placed", [0, 0], []),
        (2, "placed", list(cell), ["colour-mismatch", "not-connected"]),
        (3, "removed", list(cell), None),
    ]


@pytest.mark.parametrize("content", [None, b"", b"not a film"])
def test_a_bad_source_is_one_line_and_status_2(tmp_path, capfd, content):
    if content is not None:
        (tmp_path / "film.mp4").write_bytes(content)
    assert main(["watch", str(tmp_path / "film.mp4"), "--json"]) == 2
    out, error = capfd.readouterr()
    assert (out, error.count("\n"), "film.mp4" in error) == ("", 1, True)
