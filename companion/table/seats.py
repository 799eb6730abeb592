"""Which phone speaks for which player, and where the players sat in the last game."""

import math
from collections.abc import Mapping, Sequence

from companion.table.commands import Actor, Question, RefusedError, choice, question

# People keep their chairs for a rematch, but not overnight. That is also why these are never stored.
SAME_CHAIRS_SECONDS = 3600


class Seats:
    """Methods that change a seat return what to announce, if anything."""

    def __init__(self, holders: Mapping[str, str] | None = None) -> None:
        self.holders = dict(holders or {})  # name -> device
        self._wanted_by: dict[str, str] = {}
        self._last_seat = {device: name for name, device in self.holders.items()}
        self._angles: dict[str, float] = {}
        self._angles_at = -math.inf

    def remember_angles(self, angles: Mapping[str, float], now: float) -> None:
        self._angles, self._angles_at = dict(angles), now

    def recent_angles(self, now: float) -> dict[str, float]:
        """In playing order, in degrees clockwise from the top of the picture."""
        return self._angles if now < self._angles_at + SAME_CHAIRS_SECONDS else {}

    def rename(self, old: str, new: str) -> None:
        self.holders = {new if name == old else name: device for name, device in self.holders.items()}

    def keep_only(self, names: Sequence[str]) -> None:
        self.holders = {name: device for name, device in self.holders.items() if name in names}
        self._last_seat = {device: name for name, device in self.holders.items()}
        self._wanted_by.clear()

    def held_by(self, actor: Actor) -> str | None:
        return next((name for name, device in self.holders.items() if device == actor.device), None)

    def take(self, actor: Actor, name: str) -> str | None:
        holder = self.holders.get(name)
        if holder == actor.device:
            return None
        if holder and not actor.owner:
            self._wanted_by[name] = actor.device
            return f"Another phone asks for {name}'s seat. {name} or the owner can allow it."
        return self._seat(actor.device, name)

    def answer(self, actor: Actor, name: str, *, allow: bool) -> str | None:
        self._require_say(actor, name)
        device = self._wanted_by.pop(name, None)
        return self._seat(device, name) if device and allow else None

    def free(self, actor: Actor, name: str) -> str | None:
        if name not in self.holders:
            return None
        self._require_say(actor, name)
        del self.holders[name]
        self._wanted_by.pop(name, None)
        return f"{name}'s seat is free."

    def questions(self) -> list[tuple[str, Question]]:
        """Each request for a seat, with the device that holds it."""
        return [
            (
                self.holders[name],
                question(
                    f"seat:{name}",
                    f"Another phone asks to take over {name}'s seat.",
                    choice("Hand it over", "give_seat", name=name),
                    choice("Keep it", "keep_seat", name=name),
                ),
            )
            for name in self._wanted_by
            if name in self.holders
        ]

    def _require_say(self, actor: Actor, name: str) -> None:
        if not actor.owner and self.holders.get(name) != actor.device:
            raise RefusedError("forbidden", f"Only {name} or the owner can give up that seat.")

    def _seat(self, device: str, name: str) -> str:
        taken_over, was = name in self.holders, self._last_seat.get(device, name)
        self._last_seat[device] = name
        self.holders = {seat: holder for seat, holder in self.holders.items() if holder != device}
        self.holders[name] = device
        self._wanted_by.pop(name, None)
        if was != name:
            return f"{was}'s phone has taken {name}'s seat."
        return (
            f"Another phone has taken over {name}'s seat." if taken_over else f"A phone took {name}'s seat."
        )
