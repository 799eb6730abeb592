"""The box on the table: its buttons become commands, and its lights follow the state."""

import threading
from collections.abc import Callable

from companion.table.activity import Die
from companion.table.commands import BOX, Actor, Arguments, RefusedError, command
from companion.table.desk import Request
from companion.table.director import Director
from hardware import service
from hardware.errors import HardwareError
from hardware.panel import Panel
from hardware.signals import Cue, Light, Press

_ON_PAGE = (Press.ROLL, Press.TIMER, Press.CANNOT_PLAY, Press.UNDO)


class Box:
    def __init__(self, panel: Panel, director: Director, handle: Callable[[Request], object]) -> None:
        self._panel, self._director, self._handle = panel, director, handle
        self._light: Light | None = None
        self._die = Die()
        self._sounds: str | None = None
        self._last_tumble = director.room.rolls
        self.shutting_down = False
        self.problem: str | None = None
        self.on_admit: Callable[[], bool] | None = None

    def pressed(self, press: Press) -> None:
        room = self._director.room
        if press is Press.SHUT_DOWN:
            self._power_off()
        elif press is Press.ADMIT_OWNER:
            room.cues.append(Cue.ADMITTED if self.on_admit and self.on_admit() else Cue.REFUSED)
        elif isinstance(self._handle(Request(BOX, self._command_for(press), {})), RefusedError):
            room.cues.append(Cue.REFUSED)

    def show(self, *, camera_fault: bool) -> None:
        """Call this only when what it shows has been stored."""
        room, die = self._director.room, self._director.activity.die
        if room.settings.sounds != self._sounds:
            self._sounds = room.settings.sounds
            self._panel.set_sounds(self._sounds)
        light = Light.CAMERA_FAULT if camera_fault else self._director.light
        light = Light.SHUTTING_DOWN if self.shutting_down else light
        if light != self._light:
            self._light = light
            self._panel.show(light)
        if die != self._die:
            tumble = die.source == "random" and die.roll > self._last_tumble
            self._die, self._last_tumble = die, max(die.roll, self._last_tumble)
            # Seven pips cannot show a handful, and one face of it would mislead.
            self._panel.show_die(die.faces[0] if len(die.faces) == 1 else None, tumble)
        for cue in room.cues:
            self._panel.play(cue)
        room.cues.clear()

    def _command_for(self, press: Press) -> str:
        if press is not Press.TIMER:
            return press.value
        return "timer_pause" if self._director.activity.timer.state == "running" else "timer_start"

    def _power_off(self) -> None:
        def ask() -> None:
            try:
                service.power_off()
            except HardwareError as error:
                self.shutting_down, self.problem = False, f"Could not shut down: {error}."

        self.shutting_down, self.problem = True, None
        self._director.room.announce("Shutting down. Wait for the lights to go out before unplugging.")
        threading.Thread(target=ask, name="power off", daemon=True).start()

    @command()
    def press(self, actor: Actor, arguments: Arguments) -> None:
        """The page's virtual panel. It acts with the rights of whoever tapped it."""
        if (button := arguments.get("button")) not in _ON_PAGE:
            raise RefusedError("bad-input", f"The buttons are {', '.join(_ON_PAGE)}.")
        self._panel.play(Cue.PRESS)
        if isinstance(
            answer := self._handle(Request(actor, self._command_for(Press(button)), {})), RefusedError
        ):
            raise answer

    @command(owner=True, any_revision=True)
    def shut_down(self, actor: Actor, arguments: Arguments) -> None:
        if not service.is_raspberry_pi():
            raise RefusedError(
                "not-now", "Only a Raspberry Pi is shut down from here. Press Ctrl+C in its terminal."
            )
        self._power_off()
