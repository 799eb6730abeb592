"""The LEDs, buzzer and buttons as gpiozero devices. One that fails leaves the others working."""

import contextlib
import time
from collections.abc import Callable, Iterator
from typing import Any

from gpiozero import DigitalInputDevice, DigitalOutputDevice, PWMOutputDevice
from gpiozero.pins.mock import MockFactory

from hardware import service
from hardware.gestures import BUTTONS
from hardware.gpio import header_pins, mock_pins
from hardware.mixer import Output
from hardware.patterns import LAMPS, PIPS
from hardware.pins import BUZZER, Pins

# Under lgpio this is how long a level must hold, so it delays every press and loses shorter ones.
BOUNCE_SECONDS = 0.01
# lgpio ends a tone at the end of its cycle. Stopped any sooner, the pin can stay high.
_TONE_END_SECONDS = 0.02
_RESTING_HERTZ = 500


class Parts:
    def __init__(self, pins: Pins, factory: Any, on_edge: Callable[[str, bool], None]) -> None:
        """With no factory: the header on a Pi, mock pins elsewhere. Raises HardwareError if that fails.

        `on_edge` runs on lgpio's one callback thread, where an exception would silence every button.
        """
        self._own_factory = None
        if factory is None and pins.gpio:
            factory = self._own_factory = header_pins() if service.is_raspberry_pi() else mock_pins()
        self._mock = factory is None or isinstance(factory, MockFactory)
        self.problems: dict[str, str] = {}
        self._pins = pins
        self._devices: dict[str, Any] = {}
        self._output = Output()
        for part in pins.gpio:
            with self._guard(part):
                self._devices[part] = self._open(part, factory, on_edge)

    def write(self, output: Output) -> None:
        before, self._output = self._output, output
        if output.hertz != before.hertz and (buzzer := self._devices.get(BUZZER)):
            with self._guard(BUZZER):
                self._sound(buzzer, output.hertz)
        for part in (before.lit ^ output.lit) & self._devices.keys():
            with self._guard(part):
                self._devices[part].value = part in output.lit

    def read(self) -> dict[str, Any]:
        """What the pins are doing. A part with no pin reads as it would if it had one."""
        return {
            **{lamp: self.is_on(lamp, lamp in self._output.lit) for lamp in LAMPS},
            BUZZER: self.is_on(BUZZER, self._output.hertz > 0),
            "pips": [self.is_on(pip, pip in self._output.lit) for pip in PIPS],
            "mock": self._mock,
        }

    def is_on(self, part: str, otherwise: bool = False) -> bool:
        if part in self._devices:
            with self._guard(part):
                return bool(self._devices[part].value)
        return otherwise

    def close(self) -> None:
        self.write(Output())
        if not self._mock:
            time.sleep(_TONE_END_SECONDS)
        while self._devices:
            part, device = self._devices.popitem()
            with self._guard(part):
                device.close()
        if self._own_factory is not None:
            self._own_factory.close()  # Only this frees the lines for another process.

    def _open(self, part: str, factory: Any, on_edge: Callable[[str, bool], None]) -> Any:
        gpio = self._pins.gpio[part]
        if part in BUTTONS:
            button = DigitalInputDevice(gpio, pull_up=True, bounce_time=BOUNCE_SECONDS, pin_factory=factory)
            button.when_activated = lambda: on_edge(part, True)
            button.when_deactivated = lambda: on_edge(part, False)
            return button
        active_high = not (part == BUZZER and self._pins.buzzer_active_low)
        if part == BUZZER and self._pins.passive_buzzer:
            # Not a TonalBuzzer, whose stop() leaves the pin high about half the time under lgpio.
            return PWMOutputDevice(
                gpio, active_high=active_high, frequency=_RESTING_HERTZ, pin_factory=factory
            )
        return DigitalOutputDevice(gpio, active_high=active_high, pin_factory=factory)

    def _sound(self, buzzer: Any, hertz: int) -> None:
        if not hertz:
            buzzer.off()
        elif self._pins.passive_buzzer:
            buzzer.frequency = hertz
            buzzer.value = 0.5
        else:
            buzzer.on()

    @contextlib.contextmanager
    def _guard(self, part: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # lgpio's errors are not gpiozero's, and share no base with them.
            cause = str(error).strip("'") or type(error).__name__
            self.problems.setdefault(part, f"{part} on GPIO {self._pins.gpio[part]}: {cause}")
