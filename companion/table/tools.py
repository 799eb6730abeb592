"""The die, the timer and a plain score sheet, for any other game on the shelf."""

from collections.abc import Hashable
from typing import Any

from companion.rules.log import read_number
from companion.table.activity import Activity
from companion.table.commands import Actor, Arguments, RefusedError, command, read_name
from companion.table.room import Room

MOST_NAMES = 20
LARGEST_STEP = 1_000_000


class Tools(Activity):
    def __init__(self, room: Room) -> None:
        super().__init__(room)
        self.sheet: dict[str, int] = {}

    @property
    def revision_key(self) -> Hashable:
        return super().revision_key, tuple(self.sheet.items())

    def note(self) -> dict[str, Any]:
        return {**super().note(), "sheet": [list(row) for row in self.sheet.items()]}

    def restore(self, note: dict[str, Any]) -> None:
        super().restore(note)
        self.sheet = dict(note["sheet"])

    @command(any_revision=True)
    def sheet_add(self, actor: Actor, arguments: Arguments) -> None:
        name = read_name(arguments.get("name"))
        if name not in self.sheet and len(self.sheet) >= MOST_NAMES:
            raise RefusedError("bad-input", f"The sheet holds up to {MOST_NAMES} names.")
        self.sheet.setdefault(name, 0)

    @command()
    def sheet_score(self, actor: Actor, arguments: Arguments) -> None:
        self.sheet[self._named(arguments)] += read_number(arguments, "by", -LARGEST_STEP, LARGEST_STEP)

    @command()
    def sheet_remove(self, actor: Actor, arguments: Arguments) -> None:
        del self.sheet[self._named(arguments)]

    @command()
    def sheet_clear(self, actor: Actor, arguments: Arguments) -> None:
        self.sheet.clear()

    def _named(self, arguments: Arguments) -> str:
        name = read_name(arguments.get("name"))
        if name not in self.sheet:
            raise RefusedError("not-found", f"{name} is not on the sheet.")
        return name
