"""Finding the header and loading lgpio. The real lgpio runs in .ci/emulation."""

import os
import sys
from pathlib import Path
from unittest.mock import MagicMock

import pytest

from hardware import gpio, service
from hardware.errors import HardwareError
from hardware.parts import Parts
from hardware.pins import DEFAULT_PINS

# Like the real one, it makes a pipe in the working directory as it is imported.
LGPIO = """
import os
home = os.getcwd()
os.mkfifo(".lgd-nfy0")
SET_PULL_NONE = BOTH_EDGES = RISING_EDGE = FALLING_EDGE = 0
def gpiochip_open(chip): return 100 + chip
"""


@pytest.fixture
def chips(tmp_path, monkeypatch):
    monkeypatch.setattr(gpio, "DEVICES", tmp_path)
    monkeypatch.setattr(gpio, "_chip_label", Path.read_text)

    def make(labels):
        for number, label in labels.items():
            (tmp_path / f"gpiochip{number}").write_text(label)

    return make


@pytest.fixture
def lgpio(tmp_path, monkeypatch):
    (tmp_path / "lgpio.py").write_text(LGPIO)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    yield
    for name in ("lgpio", "gpiozero.pins.lgpio"):
        sys.modules.pop(name, None)


@pytest.mark.usefixtures("lgpio")
@pytest.mark.parametrize(
    ("labels", "header"),
    [
        ({0: "pinctrl-bcm2711", 1: "raspberrypi-exp-gpio"}, 0),
        ({0: "gpio-brcmstb@107d508500", 4: "pinctrl-rp1"}, 4),
        ({0: "pinctrl-rp1", 4: "gpio-brcmstb@107d517c00"}, 0),
        ({11: "gpio-brcmstb@107d508500", 15: "pinctrl-rp1"}, 15),
    ],
)
def test_gpiozero_1166_and_robot_hat_23_the_header_is_found_by_its_label(chips, labels, header):
    chips(labels)
    factory = gpio.header_pins()
    assert (factory.chip, factory._handle) == (header, 100 + header)


@pytest.mark.usefixtures("lgpio")
def test_gpiozero_1106_an_unwritable_working_directory_is_no_obstacle(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert Path(gpio.import_lgpio().home) != tmp_path
    assert Path.cwd() == tmp_path


@pytest.mark.usefixtures("lgpio")
def test_closing_leaves_no_callback_to_end_lgpios_thread_at_a_later_press(chips, monkeypatch):
    chips({0: "pinctrl-rp1"})
    library = MagicMock()
    library.gpio_claim_input.side_effect = lambda *_: library.gpio_get_mode.configure_mock(return_value=0)
    library.gpio_claim_output.side_effect = lambda *_: library.gpio_get_mode.configure_mock(return_value=0b10)
    monkeypatch.setitem(sys.modules, "lgpio", library)
    monkeypatch.setattr("gpiozero.pins.local.get_pi_revision", lambda: 0xC04170)
    monkeypatch.setattr(service, "is_raspberry_pi", lambda: True)
    parts = Parts(DEFAULT_PINS, None, print)
    parts.close()
    assert library.callback.return_value.cancel.call_count == library.callback.call_count == 3
    library.gpiochip_close.assert_called_once()


def test_a_missing_lgpio_is_named(chips, monkeypatch):
    chips({0: "pinctrl-rp1"})
    monkeypatch.setitem(sys.modules, "lgpio", None)
    with pytest.raises(HardwareError, match="apt install python3-lgpio"):
        gpio.header_pins()


def test_a_user_outside_gpio_is_told_so(chips, monkeypatch):
    def refuse(_path):
        raise PermissionError

    chips({0: "pinctrl-rp1"})
    monkeypatch.setattr(gpio, "_chip_label", refuse)
    with pytest.raises(HardwareError, match="gpio group"):
        gpio.header_pins()
