"""A choice made with three buttons: Cannot play steps through it, Roll takes an item, and Timer leaves."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from companion.table.commands import Arguments
from companion.table.room import Room
from companion.table.timer import Timer

PATIENCE_SECONDS = 20.0


@dataclass(frozen=True)
class MenuItem:
    text: str
    command: str
    arguments: Arguments = field(default_factory=dict)
    number: int = 0  # for the pips


class ButtonMenu:
    def __init__(self, room: Room, items: Sequence[MenuItem], timer: Timer, revision: Hashable) -> None:
        """A running timer waits meanwhile, since a guess takes several presses to enter."""
        self._room, self._items, self.revision = room, list(items), revision
        self._waiting = timer if timer.state == "running" else None
        timer.pause()
        self._offer(" Roll for yes, or this button for the next.")

    @property
    def item(self) -> MenuItem:
        return self._items[0]

    def step(self) -> None:
        self._items.append(self._items.pop(0))
        self._offer()

    def leave(self) -> None:
        self._room.announce("Never mind.", None, topic="left the menu")
        if self._waiting and self._waiting.state == "paused":
            self._waiting.start()

    def _offer(self, how: str = "") -> None:
        self.ends_at = self._room.now + PATIENCE_SECONDS
        self._room.announce(self.item.text + how, topic="menu")
