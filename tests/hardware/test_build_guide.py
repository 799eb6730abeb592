import re
from xml.etree import ElementTree

import numpy as np

from docs import build_guide
from hardware.gestures import BUTTONS
from hardware.patterns import LAMPS, PIPS
from hardware.pins import DEFAULT_PINS, load_pins

GUIDE = (build_guide.DOCS / "build.md").read_text("utf-8")


def test_the_diagram_and_tables_follow_the_default_pins():
    assert (build_guide.DOCS / "wiring.svg").read_text("utf-8") == build_guide.wiring_diagram()
    assert build_guide.with_tables(GUIDE) == GUIDE
    assert "| buzzer | 18 | 12 | 1 kΩ |" in GUIDE


def test_the_example_pins_file_changes_only_what_it_names(tmp_path):
    (tmp_path / "pins.toml").write_text(re.search(r"(?s)```toml\n(.*?)```", GUIDE)[1])
    expected = {**DEFAULT_PINS.gpio, "green": 13, "top_left": 26, "buzzer": 19}
    del expected["cannot_play"]
    assert load_pins(tmp_path / "pins.toml").gpio == expected


def test_the_recommended_rig_is_in_the_table_and_was_measured():
    height = re.search(r"Module 3 \*\*(\d+ cm)\*\*", GUIDE)[1]
    view = next(row[2] for row in build_guide.height_table() if row[0] == height)
    columns, rows, pixels = re.findall(r"\d+", view)
    assert int(pixels) > 1.1 * build_guide.LEAST_PIXELS
    measured = (build_guide.DOCS / "measurements/deck.md").read_text("utf-8")
    assert int(re.search(rf"\| {columns} . {rows} \| \d+% \| (\d+)%", measured)[1]) >= 95


def test_the_templates_are_in_millimetres_with_a_hole_for_every_part():
    drawing = ElementTree.parse(build_guide.DOCS / "images/panel.svg").getroot()
    assert [drawing.get("width"), drawing.get("height")] == [
        f"{n}mm" for n in drawing.get("viewBox").split()[2:]
    ]

    def holes(kind):
        return np.array(
            [(hole.get("x"), hole.get("y")) for hole in drawing.iterfind(f".//*[@href='#{kind}']")], float
        )

    assert (len(holes("led")), len(holes("button"))) == (len(LAMPS) + len(PIPS), len(BUTTONS))
    assert np.ptp(holes("pi"), axis=0).tolist() == [58, 49]
    assert np.ptp(holes("camera"), axis=0).tolist() == [12.5, 21]
