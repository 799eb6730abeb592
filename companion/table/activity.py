"""Whatever the table is doing has a die, a timer, a light, and something for the camera to look for."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

from companion.rules.log import read_number
from companion.rules.nobjects.game import DEFAULT_SECONDS, LONGEST_SECONDS
from companion.table.commands import Actor, Arguments, RefusedError, command
from companion.table.room import Room
from companion.table.timer import Timer
from hardware.signals import TUMBLE_SECONDS, Cue, Light
from vision.sightings import Reference, View

FACES = 6


@dataclass(frozen=True)
class Die:
    faces: tuple[int, ...] = ()
    roll: int = 0  # tells one roll from the next
    source: str = "random"  # or "typed", or "camera"
    unsure: bool = False


@dataclass(frozen=True)
class CardSight:
    """Watch for the cards of one deck. A new edition has more pictures of the same cards."""

    deck: Hashable
    edition: int
    load: Callable[[], list[Reference]] = field(compare=False)


@dataclass(frozen=True)
class DiceSight:
    """Watch for thrown dice."""


Sight = CardSight | DiceSight | None


class Activity:
    def __init__(self, room: Room, seconds: int = DEFAULT_SECONDS) -> None:
        self.room = room
        self.die = Die()
        self.timer = Timer(room.clock, seconds)
        self._tumbling_until = -math.inf

    @property
    def light(self) -> Light:
        return Light.UNSURE if self.die.unsure else Light.READY

    @property
    def sight(self) -> Sight:
        return DiceSight() if self.room.settings.read_dice else None

    @property
    def revision_key(self) -> Hashable:
        """Changes whenever a tap on an older screen could mean something else."""
        return self.die

    @property
    def next_due(self) -> float:
        return self.timer.next_due

    def tick(self) -> None:
        """Called after everything that happens, and when `next_due` comes."""

    def on_time_up(self) -> None:
        """The buzzer has already sounded."""

    def see(self, view: View) -> None:
        """The cards on the table have changed."""

    def see_dice(self, faces: tuple[int, ...], sure: bool) -> None:
        if sure:
            self._rolled(faces, "camera")
        else:
            self._doubt_throw()

    def note(self) -> dict[str, Any]:
        """What to keep over a restart, besides any log."""
        return {"timer": self.timer.note()}

    def restore(self, note: dict[str, Any]) -> None:
        self.timer.restore(note["timer"])

    def _rolled(self, faces: tuple[int, ...], source: str) -> None:
        self.room.rolls += 1
        self.die = Die(faces, self.room.rolls, source)

    def _doubt_throw(self) -> None:
        self.room.rolls += 1
        self.die = Die((), self.room.rolls, "camera", unsure=True)
        self.room.cues.append(Cue.UNSURE)
        self.room.announce("I could not read that throw. Tap the number, or throw again.", "warn")

    @command()
    def roll(self, actor: Actor, arguments: Arguments) -> None:
        # Two presses at once make one roll.
        if self.room.clock() >= self._tumbling_until:
            self._rolled((self.room.chance.randint(1, FACES),), "random")
            self._tumbling_until = self.room.clock() + TUMBLE_SECONDS

    @command()
    def set_die(self, actor: Actor, arguments: Arguments) -> None:
        """A real die's number. With `index`, it corrects one die of a handful."""
        face, faces = read_number(arguments, "face", 1, FACES), self.die.faces
        if "index" in arguments and len(faces) > 1:
            index = read_number(arguments, "index", 0, len(faces) - 1)
            self._rolled((*faces[:index], face, *faces[index + 1 :]), "typed")
        else:
            self._rolled((face,), "typed")

    @command()
    def timer_start(self, actor: Actor, arguments: Arguments) -> None:
        if not self.timer.seconds:
            raise RefusedError("not-now", "The timer is off. Set a time first.")
        self.timer.start()

    @command()
    def timer_pause(self, actor: Actor, arguments: Arguments) -> None:
        self.timer.pause()

    @command()
    def timer_reset(self, actor: Actor, arguments: Arguments) -> None:
        self.timer.reset(read_number(arguments, "seconds", 0, LONGEST_SECONDS, default=self.timer.seconds))
