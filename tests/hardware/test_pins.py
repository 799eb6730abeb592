import pytest

from hardware.errors import HardwareError
from hardware.gestures import BUTTONS
from hardware.pins import DEFAULT_PINS, Pins, cautions, load_pins

TEXT = 'format = 1\n# Café table\n[lights]\ngreen = 26\namber = false\n[buzzer]\nkind = "active"\n'


@pytest.fixture
def load(tmp_path):
    def write_and_load(content):
        (tmp_path / "pins.toml").write_bytes(content.encode() if isinstance(content, str) else content)
        return load_pins(tmp_path / "pins.toml")

    return write_and_load


def test_no_file_means_the_defaults(tmp_path):
    assert load_pins(tmp_path / "pins.toml") == DEFAULT_PINS


def test_the_defaults_are_quiet_during_boot_and_leave_the_buses_free():
    outputs = {gpio for part, gpio in DEFAULT_PINS.gpio.items() if part not in BUTTONS}
    assert len(outputs) == 11
    assert outputs <= {12, 13, *range(16, 28)}
    assert {DEFAULT_PINS.gpio[button] for button in BUTTONS} == {4, 5, 6}
    assert cautions(DEFAULT_PINS) == []
    assert cautions(Pins({"buzzer": 7})) == ["buzzer on GPIO 7 may be on while the Pi boots"]


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.replace("[lights]", "[Lights]").replace("amber", "Yellow").replace("active", "Active"),
        TEXT.replace("26", '"GPIO26"'),
        TEXT.replace('"active"', "\u201cactive\u201d").replace(" = ", "\u00a0=\u00a0"),
    ],
)
def test_a_file_changes_only_what_it_names_however_it_was_saved(load, content):
    gpio = {part: number for part, number in DEFAULT_PINS.gpio.items() if part != "amber"}
    assert load(content) == Pins(gpio | {"green": 26}, passive_buzzer=False)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("format = 2\n[motors]", "format 2 needs a newer"),
        ("format = true", "format must be 1"),
        ("[lights\n", "not valid TOML.*line 1"),
        ("[light]", "did you mean lights"),
        ("[lights]\ngren = 26", "did you mean green"),
        ("green = 26", "it may have format, lights"),
        ("lights = 3", r"must be a \[lights\] section"),
        ("[lights]\ngreen = 37", "not a position on the header"),
        ("[lights]\ngreen = 1", "from 2 to 27"),
        ("[lights]\ngreen = true", "must be a GPIO number"),
        ("[lights]\ngreen = 17.5", "must be a GPIO number"),
        ("[lights]\ngreen = 18", "green and buzzer are both on GPIO 18"),
        ("[lights]\namber = 26\nyellow = 19", "sets amber twice"),
        ('[buzzer]\nkind = "loud"', '"active" or "passive"'),
        ('[buzzer]\nactive_low = "yes"', "true or false"),
        pytest.param("#" * 70_000, "larger than 64 kB", id="large"),
        pytest.param("a = " + "[" * 5000, "not valid TOML", id="deep"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(load, content, cause):
    with pytest.raises(HardwareError, match=f"pins.toml: .*{cause}"):
        load(content)
