import re

from docs import build_guide
from hardware.pins import DEFAULT_PINS, load_pins

GUIDE = (build_guide.DOCS / "build.md").read_text("utf-8")


def test_the_diagram_and_tables_follow_the_default_pins():
    assert (build_guide.DOCS / "wiring.svg").read_text("utf-8") == build_guide.wiring_diagram()
    assert build_guide.with_tables(GUIDE) == GUIDE
    assert "| buzzer | 18 | 12 | 1 kΩ |" in GUIDE


def test_the_example_pins_file_is_the_default(tmp_path):
    (tmp_path / "pins.toml").write_text(re.search(r"(?s)```toml\n(.*?)```", GUIDE)[1])
    assert load_pins(tmp_path / "pins.toml") == DEFAULT_PINS
