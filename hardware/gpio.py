"""Chooses what gpiozero drives: the header through lgpio on a Pi, mock pins anywhere else."""

import contextlib
import importlib
import os
import struct
import sys
import tempfile
from collections import deque
from pathlib import Path
from typing import Any

from gpiozero.pins.mock import MockFactory, MockPWMPin

from hardware.errors import HardwareError

DEVICES = Path("/dev")
# The header's chip has changed number between kernels, but not its label.
HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
_CHIP_INFO = struct.Struct("32s32sI")  # Name, label and line count, from linux/gpio.h.
_GET_CHIP_INFO = 0x8044B401


class _ForgetfulPin(MockPWMPin):  # type: ignore[misc]
    """A plain mock pin remembers every change, for ever."""

    def clear_states(self) -> None:
        super().clear_states()
        self.states: deque[object] = deque(maxlen=1)


def mock_pins() -> Any:
    return MockFactory(pin_class=_ForgetfulPin)


def header_position(gpio: int) -> int:
    """Where a GPIO is on the 40-pin header, which is the same on every Pi that has one."""
    _, pin = next(MockFactory().board_info.find_pin(f"GPIO{gpio}"))
    return int(pin.number)


def header_pins() -> Any:
    """Always lgpio: left to choose, gpiozero hides lgpio's error and tries libraries that cannot work."""
    chip = find_header_chip()
    try:
        lgpio = import_lgpio()
        from gpiozero.pins.lgpio import LGPIOFactory, LGPIOPin
        from gpiozero.pins.local import LocalPiFactory

        class HeaderPin(LGPIOPin):  # type: ignore[misc]
            def close(self) -> None:
                # gpiozero leaves lgpio's callback behind. At the next press it would raise, and so end
                # the one thread that serves every button.
                self.when_changed = None
                super().close()

        class HeaderFactory(LGPIOFactory):  # type: ignore[misc]
            """Opens the chip itself, since gpiozero 2.0.1 ignores its `chip` argument."""

            def __init__(self) -> None:
                LocalPiFactory.__init__(self)
                self._handle = lgpio.gpiochip_open(chip)
                self._chip = chip
                self.pin_class = HeaderPin

        return HeaderFactory()
    except ImportError as error:
        raise HardwareError(f"the pins need lgpio ({error}): sudo apt install python3-lgpio") from error
    except Exception as error:  # lgpio's own error class exists only once it is imported.
        raise HardwareError(f"{DEVICES}/gpiochip{chip} cannot be opened: {error}") from error


def import_lgpio() -> Any:
    """Importing lgpio makes a pipe in the working directory, and fails obscurely if it cannot."""
    if "lgpio" in sys.modules or os.access(".", os.W_OK):
        return importlib.import_module("lgpio")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        return importlib.import_module("lgpio")


def find_header_chip() -> int:
    labels = []
    for path in sorted(DEVICES.glob("gpiochip[0-9]*")):
        try:
            labels.append(label := _chip_label(path))
        except PermissionError as error:
            raise HardwareError(f"{path}: permission denied; this user must be in the gpio group") from error
        except OSError:
            continue
        if label in HEADER_LABELS:
            return int(path.resolve().name.removeprefix("gpiochip"))
    raise HardwareError(f"no GPIO chip belongs to a Pi's header (found: {', '.join(labels) or 'none'})")


def _chip_label(path: Path) -> str:
    import fcntl  # Windows has none, and never gets here.

    with path.open("rb", buffering=0) as chip:
        label: bytes = _CHIP_INFO.unpack(fcntl.ioctl(chip, _GET_CHIP_INFO, bytes(_CHIP_INFO.size)))[1]
    return label.rstrip(b"\0").decode(errors="replace")
