"""Keeps the box's lights and pips in step with the engine, and does what only a real box can."""

import math
import threading
from collections.abc import Callable

from companion.table.activity import Activity, DieShown
from companion.table.commands import Actor, Arguments, CommandList, RefusedError
from companion.table.engine import Engine
from hardware import service
from hardware.errors import HardwareError
from hardware.panel import Panel
from hardware.signals import Cue, Light

PANEL_COMMANDS = CommandList()
ROLL_SHOWN_SECONDS = 5.0  # where the pips have a seat's number to go back to


class PanelDriver:
    def __init__(self, panel: Panel, engine: Engine) -> None:
        self._panel, self._engine = panel, engine
        self._light: Light | None = None
        self._die = DieShown()
        self._roll_shown_until = math.inf
        self._seat: int | None = None
        self._asked_at = -math.inf
        self._sounds: str | None = None
        self._last_tumble = engine.room.rolls
        self._shutting_down = False
        self.problem: str | None = None
        self.on_admit: Callable[[], bool] | None = None

    def play(self, cue: Cue) -> None:
        self._follow_settings()
        self._panel.play(cue)

    def show(self, *, camera_fault: bool = False) -> None:
        """Call this only when what it shows has been stored."""
        self._follow_settings()
        activity = self._engine.session.activity
        light = Light.CAMERA_FAULT if camera_fault else self._engine.light
        asked = activity.yes_or_no
        if asked and not asked.get("optional") and light in (Light.READY, Light.LEGAL, Light.UNSURE):
            light = Light.ASKING
            if activity.asked_at != self._asked_at:
                self._asked_at = activity.asked_at
                self._panel.play(Cue.ASK)
        light = Light.ASKING if self._engine.menu else light
        light = Light.SHUTTING_DOWN if self._shutting_down else light
        if light != self._light:
            self._light = light
            self._panel.show(light)
        self._show_pips(activity)

    def _show_pips(self, activity: Activity) -> None:
        now, menu = self._engine.room.now, self._engine.menu
        if (seat := menu.item.number if menu else activity.seat) != self._seat:
            self._seat, self._roll_shown_until = seat, now
            self._panel.show_seat(seat)
            if seat is None:  # the die comes back
                self._die = DieShown()
        if (die := activity.die) != self._die:
            self._roll_shown_until = now + ROLL_SHOWN_SECONDS
            tumble = die.source == "random" and die.roll > self._last_tumble
            self._die, self._last_tumble = die, max(die.roll, self._last_tumble)
            # Seven pips cannot show a handful, and one face of it would mislead.
            self._panel.show_die(die.faces[0] if len(die.faces) == 1 else None, tumble)
        if seat is not None and now >= self._roll_shown_until:
            self._roll_shown_until = math.inf
            self._panel.show_die(None)

    def admit_owner(self) -> None:
        self.play(Cue.ADMITTED if self.on_admit and self.on_admit() else Cue.REFUSED)

    def power_off(self) -> None:
        def ask() -> None:
            try:
                service.power_off()
            except HardwareError as error:
                self._shutting_down, self.problem = False, f"Could not shut down: {error}."

        self._shutting_down, self.problem = True, None
        self._engine.room.announce(
            "Shutting down. Wait 20 seconds, until the Pi's own green light stays off, before unplugging."
        )
        threading.Thread(target=ask, name="power off", daemon=True).start()

    def _follow_settings(self) -> None:
        if (sounds := self._engine.room.settings.sounds) != self._sounds:
            self._sounds = sounds
            self._panel.set_sounds(sounds)


@PANEL_COMMANDS.add(owner=True, any_revision=True)
def shut_down(driver: PanelDriver, actor: Actor, arguments: Arguments) -> None:
    if not service.is_raspberry_pi():
        raise RefusedError(
            "not-now", "Only a Raspberry Pi is shut down from here. Press Ctrl+C in its terminal."
        )
    driver.power_off()
