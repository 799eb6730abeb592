"""The doctor's walk through each LED and button, with someone watching the panel."""

import queue
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from hardware.checkup import Finding
from hardware.gestures import BUTTONS
from hardware.gpio import header_position
from hardware.mixer import Output
from hardware.parts import Parts
from hardware.patterns import LAMPS
from hardware.pins import BUZZER, Pins

PRESS_SECONDS = 15.0
TONE_SECONDS = 0.6
_TONE_HERTZ = 2000
_NOT_FITTED = "If it is not fitted, set it to false in the pins file."


@dataclass
class Walk:
    pins: Pins
    parts: Parts
    presses: "queue.SimpleQueue[str]"
    say: Callable[[str], None]
    ask: Callable[[str], bool]

    def findings(self) -> Iterator[Finding]:
        for part, gpio in self.pins.gpio.items():
            if part in self.parts.problems:
                continue
            attempt = (
                self._try_button if part in BUTTONS else self._try_buzzer if part == BUZZER else self._try_led
            )
            trouble = attempt(part)
            where = f"{label(part)} on GPIO {gpio} (header pin {header_position(gpio)})"
            if trouble:
                yield Finding("panel", "fault", f"{where} {trouble[0]}", trouble[1])
            else:
                yield Finding("panel", "ok", where)

    def _try_led(self, part: str) -> tuple[str, str] | None:
        self.parts.write(Output(frozenset({part})))
        lit = self.ask(f"Is the {label(part)} lit, and no other?")
        self.parts.write(Output())
        cure = f"Its long leg goes through the resistor to this pin, its short leg to ground. {_NOT_FITTED}"
        return None if lit else ("does not light", cure)

    def _try_buzzer(self, _part: str) -> tuple[str, str] | None:
        self.parts.write(Output(hertz=_TONE_HERTZ))
        time.sleep(TONE_SECONDS)
        self.parts.write(Output())
        if not self.ask("Is the buzzer silent now?"):
            setting = str(not self.pins.buzzer_active_low).lower()
            return "sounds when it should be off", f"Set active_low = {setting} under [buzzer]."
        if self.ask("Did it give one clear beep just before?"):
            return None
        kind = "active" if self.pins.passive_buzzer else "passive"
        return "does not beep", f'If it clicked or rasped, set kind = "{kind}" under [buzzer]. {_NOT_FITTED}'

    def _try_button(self, part: str) -> tuple[str, str] | None:
        if self.parts.is_on(part):
            return "is always pressed", "On a four-legged button, use two legs that are diagonally opposite."
        while not self.presses.empty():
            self.presses.get()
        self.say(f"Press the {label(part)}.")
        try:
            pressed = self.presses.get(timeout=PRESS_SECONDS)
        except queue.Empty:
            return "was not pressed", f"It goes between this pin and ground. {_NOT_FITTED}"
        if pressed != part:
            return f"acts as the {label(pressed)}", "Swap their wires, or their numbers in the pins file."
        return None


def label(part: str) -> str:
    kind = "" if part == BUZZER else "button" if part in BUTTONS else "LED" if part in LAMPS else "pip"
    return f"{part.replace('_', '-')} {kind}".strip()
