"""From simulated frames to pictures."""

import cv2
import pytest

from companion.bench.drawing import likeness
from companion.cli import main
from companion.games.nobjects.sketch import RoundSketch
from companion.simulator import gestures
from companion.simulator.doodles import DOODLES, draw_doodle
from companion.simulator.people import SKIN_TONES
from tests.hands.tables import SIZE, WatchedTable
from vision.sightings import Hands


@pytest.mark.parametrize(("surface", "seat"), [("floral", 1), ("oak", 2)])
def test_dark_skin_draws_wipes_and_draws_again(surface, seat):
    table, sketch = WatchedTable(cards=False, surface=surface, card_pixels=40), RoundSketch()
    drawer = table.dress(seat, skin=SKIN_TONES[-1], shirt=(120, 70, 40), size=1.35)
    table.play(wait=0.3)
    draw_doodle(table.top, drawer, DOODLES["Heart"], 2.6, speed=7)
    gestures.wipe(table.top, drawer, (-2, 0), (2, 0))
    draw_doodle(table.top, drawer, DOODLES["Fish"], 2.6, speed=7)
    for seen in table.play(Hands, wait=0.2):
        sketch.see(seen)
    heart, fish = sketch.pictures()
    assert min(likeness(heart, DOODLES["Heart"]), likeness(fish, DOODLES["Fish"])) > 0.75
    assert likeness(heart, DOODLES["Fish"]) < 0.6


def test_the_command_writes_the_drawing_or_says_that_there_is_none(tmp_path, capsys):
    table = WatchedTable(surface="felt", card_pixels=44)
    table.top.pause(0.3)
    draw_doodle(table.top, table.people[0], DOODLES["Heart"], 2.5, speed=7)
    frames = [table.top.frame(index / 10).copy() for index in range(40)]
    for name, count in (("heart", 40), ("bare", 2)):
        film = str(tmp_path / f"{name}.avi")
        writer = cv2.VideoWriter(film, cv2.VideoWriter.fourcc(*"MJPG"), 10, SIZE)
        for frame in frames[:count]:
            writer.write(frame)
        writer.release()
        assert main(["hands", film, "--drawing", str(tmp_path / f"{name}.png")]) == 0
    assert 0.01 < (cv2.imread(str(tmp_path / "heart.png")) < 128).mean() < 0.1
    assert "No drawing was seen" in capsys.readouterr().err
    assert not (tmp_path / "bare.png").exists()
    assert main(["hands", film, "--drawing", film]) == 2
