"""A game's state as a fold over its log, so that undo, correction, resume and export are one mechanism."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from companion.rules.log import BadLineError, Game, Line

G = TypeVar("G", bound=Game)


def shared_length(one: Sequence[object], other: Sequence[object]) -> int:
    """How many items the two begin with in common."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (mine, theirs) in pairs if mine != theirs), min(len(one), len(other)))


@dataclass(frozen=True)
class _Change:
    label: str
    at: int
    old: tuple[Line, ...]
    new: tuple[Line, ...]
    renames: Mapping[str, str]  # of those who committed fouls, which are no part of the lines


@dataclass
class _Foul:
    line: Line
    after: list[Line]  # the moves that stood when it was called
    undercut: bool = False  # some of them have since been taken back, so it counts only if they return


class Match(Generic[G]):
    """One game, with every change ever made to it.

    `entries` only grows, and is what gets stored. `lines` are the moves that stand now, all legal, and
    `states[n]` is the game after the first n of them.
    """

    def __init__(self, start: G, entries: Iterable[Line] = ()) -> None:
        self.replay(start, entries)

    def replay(self, start: G, entries: Iterable[Line]) -> None:
        """Forget everything, and make these changes to this start."""
        self.entries: list[Line] = []
        self.lines: list[Line] = []
        self.states: list[G] = [start]
        self._fouls: list[_Foul] = []
        self._done: list[_Change] = []
        self._undone: list[_Change] = []
        for entry in entries:
            self._enter(entry)

    @property
    def game(self) -> G:
        return self.states[-1]

    @property
    def undo_label(self) -> str | None:
        return self._done[-1].label if self._done else None

    @property
    def redo_label(self) -> str | None:
        return self._undone[-1].label if self._undone else None

    @property
    def depth(self) -> int:
        """How many steps could be undone."""
        return len(self._done)

    def undo_only_shortens(self, to: int) -> bool:
        """Whether undoing now would do nothing but shorten the log, to this many lines or more."""
        if not self._done:
            return False
        last = self._done[-1]
        return not last.old and last.at >= to and last.at + len(last.new) == len(self.lines)

    def add(self, label: str, *lines: Line) -> None:
        self.rewrite(label, [*self.lines, *lines])

    def rewrite(self, label: str, lines: Sequence[Line], renames: Mapping[str, str] | None = None) -> None:
        """Make these the standing moves, as one step that can be undone. With no label, the step is part
        of the one before."""
        at = shared_length(self.lines, lines)
        entry = {"label": label, "from": at, "lines": list(lines[at:])}
        self._enter(entry | ({"renames": dict(renames)} if renames else {}))

    def record_foul(self, line: Line) -> None:
        """Remember a foul for history. It is no move, so undo passes over it."""
        self._enter({"foul": line})

    def undo(self) -> None:
        self._enter({"undo": True})

    def redo(self) -> None:
        self._enter({"redo": True})

    @property
    def fouls(self) -> list[Line]:
        return [foul.line for foul in self._standing_fouls()]

    def _standing_fouls(self) -> list[_Foul]:
        return [
            foul for foul in self._fouls if not foul.undercut or foul.after == self.lines[: len(foul.after)]
        ]

    def transcript(self) -> list[Line]:
        """The standing moves with the fouls in their places: the log as it is exported."""
        fouls = [self._placed(foul) for foul in self._standing_fouls()]
        standing = [(at, 1, line) for at, line in enumerate(self.lines)]
        return [line for *_, line in sorted(fouls + standing, key=lambda row: row[:2])]

    def _placed(self, foul: _Foul) -> tuple[int, int, Line]:
        """Lines may have been put in before a foul, so it goes by its time if it has one."""
        line, at = foul.line, len(foul.after)
        if "at" in line:
            at = sum(each.get("at", 0) < line["at"] for each in self.lines)
        at = min(at, len(self.lines) - (self.game.winners is not None))
        return at, 0, line if line.get("by") in self.states[at].players else {**line, "by": None}

    def _enter(self, entry: Line) -> None:
        if "foul" in entry:
            self._fouls.append(_Foul(entry["foul"], self.lines))
        elif "undo" in entry:
            self._replace_from(self._done[-1].at, self._done[-1].old)
            self._rename({new: old for old, new in self._done[-1].renames.items()})
            self._undone.append(self._done.pop())
        elif "redo" in entry:
            self._replace_from(self._undone[-1].at, self._undone[-1].new)
            self._rename(self._undone[-1].renames)
            self._done.append(self._undone.pop())
        else:
            at, old, label, renames = entry["from"], self.lines, entry["label"], entry.get("renames", {})
            self._replace_from(at, entry["lines"])
            self._rename(renames)
            if not label and self._done:
                last = self._done.pop()
                at, old, label, renames = (
                    min(at, last.at),
                    [*old[: last.at], *last.old],
                    last.label,
                    last.renames,
                )
            self._done.append(_Change(label, at, tuple(old[at:]), tuple(self.lines[at:]), renames))
            self._undone.clear()
        self.entries.append(entry)

    def _rename(self, renames: Mapping[str, str]) -> None:
        for foul in self._fouls:
            if (name := foul.line.get("by", "")) in renames:
                foul.line = {**foul.line, "by": renames[name]}

    def _replace_from(self, at: int, lines: Sequence[Line]) -> None:
        states = self.states[: at + 1]
        for line in lines:
            game, reasons = states[-1].follow(line)
            if reasons:
                raise BadLineError(f"that move is not allowed: {', '.join(reasons)}")
            states.append(game)
        self.lines, self.states = [*self.lines[:at], *lines], states
        for foul in () if lines else self._fouls:
            foul.undercut |= at < len(foul.after)
