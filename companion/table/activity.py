"""Whatever the table is doing has a die, a timer, a light, and something for the camera to look for."""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

from companion.rules.log import read_number
from companion.table.commands import Actor, Arguments, CommandList, Question, RefusedError
from companion.table.room import Room
from companion.table.timer import DEFAULT_SECONDS, LONGEST_SECONDS, Timer
from hardware.signals import TUMBLE_SECONDS, Cue, Light
from vision.observer import Watchlist
from vision.sightings import Observation, Thrown

FACES = 6
IN_USE_SECONDS = 30.0
DIE_AND_TIMER_COMMANDS = CommandList()
command = DIE_AND_TIMER_COMMANDS.add


@dataclass(frozen=True)
class DieShown:
    faces: tuple[int, ...] = ()
    roll: int = 0  # tells one roll from the next
    source: str = "random"  # or "typed", or "camera"
    unsure: bool = False


class Activity:
    def __init__(self, room: Room, commands: CommandList) -> None:
        self.room, self.commands = room, commands
        self.die = DieShown()
        self.timer = Timer(lambda: room.now, DEFAULT_SECONDS)
        self.tumbling_until = self._rolled_at = -math.inf
        self.yes_or_no: Question | None = None  # the question that the box's buttons answer
        self.asked_at = -math.inf

    @property
    def light(self) -> Light:
        return Light.UNSURE if self.die.unsure else Light.READY

    @property
    def seat(self) -> int | None:
        """The number for the pips to show between rolls."""
        return None

    @property
    def die_or_timer_in_use(self) -> bool:
        latest = max(self._rolled_at if self.die.faces else -math.inf, self.timer.changed_at)
        return self.timer.state == "running" or self.room.now - latest < IN_USE_SECONDS

    @property
    def watchlist(self) -> Watchlist:
        return Watchlist(dice=self.room.settings.read_dice)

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
        self.room.announce("Time!", None, topic="timer")

    def observe(self, observation: Observation) -> None:
        if isinstance(observation, Thrown) and self.watchlist.dice:
            self.see_dice(observation.faces, observation.sure)

    def see_dice(self, faces: tuple[int, ...], sure: bool) -> None:
        if sure:
            self.show_roll(faces, "camera")
            return
        self.room.rolls += 1
        self.die = DieShown((), self.room.rolls, "camera", unsure=True)
        self.room.cues.append(Cue.UNSURE)
        self.room.announce("I could not read that throw. Tap the number, or throw again.", "warn")

    def note(self) -> dict[str, Any]:
        """What to keep over a restart, besides any log."""
        return {"timer": self.timer.note(), "die": [list(self.die.faces), self.die.source]}

    def restore(self, note: dict[str, Any]) -> None:
        self.timer.restore(note["timer"])
        faces, source = note.get("die", ((), None))
        if faces and not self.die.faces:
            self.show_roll(tuple(faces), source)

    def ask_at_box(self, questions: Iterable[Question]) -> None:
        """Offer the buttons the first question that they can answer, and an optional one last."""
        answerable = (each for each in questions if any("button" in choice for choice in each["choices"]))
        first = min(answerable, key=lambda each: each.get("optional", False), default=None)
        if first != self.yes_or_no:
            self.yes_or_no, self.asked_at = first, self.room.now

    def show_roll(self, faces: tuple[int, ...], source: str) -> None:
        self.room.rolls += 1
        self.die, self._rolled_at = DieShown(faces, self.room.rolls, source), self.room.now


@command()
def roll(activity: Activity, actor: Actor, arguments: Arguments) -> None:
    # Two presses at once make one roll.
    if activity.room.now >= activity.tumbling_until:
        activity.show_roll((activity.room.chance.randint(1, FACES),), "random")
        activity.tumbling_until = activity.room.now + TUMBLE_SECONDS


@command()
def set_die(activity: Activity, actor: Actor, arguments: Arguments) -> None:
    """A real die's number. With `index`, it corrects one die of a handful."""
    face, faces = read_number(arguments, "face", 1, FACES), activity.die.faces
    if "index" in arguments and len(faces) > 1:
        index = read_number(arguments, "index", 0, len(faces) - 1)
        activity.show_roll((*faces[:index], face, *faces[index + 1 :]), "typed")
    else:
        activity.show_roll((face,), "typed")


@command()
def timer_start(activity: Activity, actor: Actor, arguments: Arguments) -> None:
    if not activity.timer.seconds:
        raise RefusedError("not-now", "The timer is off. Set a time first.")
    activity.timer.start()


@command()
def timer_pause(activity: Activity, actor: Actor, arguments: Arguments) -> None:
    activity.timer.pause()


@command()
def timer_reset(activity: Activity, actor: Actor, arguments: Arguments) -> None:
    timer = activity.timer
    timer.reset(read_number(arguments, "seconds", 0, LONGEST_SECONDS, default=timer.seconds))
