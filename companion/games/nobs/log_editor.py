"""Writes what happened at a game of Nobs into its log."""

import math
from collections.abc import Callable, Collection, Sequence
from functools import reduce

from companion.games.nobs import wording
from companion.rules.log import Line
from companion.rules.match import Match
from companion.rules.nobs.board import Cell, Placement
from companion.rules.nobs.game import Nobs
from companion.rules.nobs.mending import is_assumed, mend
from companion.rules.nobs.moves import lays_card, place_line, read_cell
from companion.rules.nobs.placing import Verdict

_TICK = 0.002  # seconds between two stamps that would be the same


class LogEditor:
    """In camera play each line has `at`: the seconds of play after which it happened."""

    def __init__(self, match: Match[Nobs], now: Callable[[], float], *, timed: bool) -> None:
        self.match, self.now, self._timed = match, now, timed
        self._last_stamp: float = max((line.get("at", 0) for line in match.lines), default=0)
        self._began = now() - self._last_stamp
        # Every change passes through this, which may put in or take out the moves that it infers.
        self.explain: Callable[[Sequence[Line]], list[Line]] = list

    @property
    def game(self) -> Nobs:
        return self.match.game

    @property
    def time(self) -> float:
        return self.now() - self._began

    def resume_after(self, time: float) -> None:
        self._last_stamp = max(self._last_stamp, time)
        self._began = self.now() - self._last_stamp

    def stamp(self, since: float = 0.0) -> float:
        """The log's time for now, or for an earlier moment of the engine's clock."""
        self._last_stamp = max(self.time, self._last_stamp + _TICK)
        return round(self._last_stamp - (max(0, self.now() - since) if since else 0), 3)

    def index_at(self, time: float) -> int:
        """Where in the log something belongs that happened then."""
        lines = self.match.lines
        later = (n for n, line in enumerate(lines) if line.get("at", -math.inf) > time)
        return self._with_assumptions(next(later, len(lines)))

    def state_at(self, time: float) -> Nobs:
        return self.match.states[self.index_at(time)]

    def line_of(self, cell: Cell) -> int:
        return next(n for n, line in enumerate(self.match.lines) if _lays_in(line, [cell]))

    def player_of(self, cell: Cell) -> str | None:
        return self.match.states[self.line_of(cell)].next

    def add(self, line: Line) -> None:
        """A move that somebody tapped or pressed. The caller has checked it."""
        label = wording.narrate(self.game, line, self.game.follow(line)[0])
        self.insert(label, len(self.match.lines), line)

    def add_all(self, label: str, lines: Sequence[Line]) -> None:
        """Several lines that one undo takes back."""
        at = len(self.match.lines)
        self._rewrite(label, at, [self._stamped(line, at, None) for line in lines])

    def lay(self, placement: Placement, player: str | None, at: int, time: float | None, marks: Line) -> None:
        """Enter a card that lies on the table. Marks that are None or False are left out."""
        kept = {mark: value for mark, value in marks.items() if value is not None and value is not False}
        self.insert(wording.played(player, placement), at, place_line(placement, **kept), time)

    def reconsider(self) -> None:
        """Follow a new clue, if it changes anything."""
        lines, old = self._explained(len(self.match.lines), []), self.match.lines
        if lines == old:
            return
        one_more = lines[:-1] == old
        label = wording.narrate(self.game, lines[-1], self.game.follow(lines[-1])[0]) if one_more else None
        self.match.rewrite(label or "a second thought about who picked up", lines)

    def insert(self, label: str, at: int, line: Line, time: float | None = None) -> None:
        self._rewrite(label, at, [self._stamped(line, at, time), *self.match.lines[at:]])

    def if_inserted(self, at: int, line: Line, time: float | None) -> Nobs:
        """The game as `insert` would leave it."""
        lines = self._explained(
            self._with_assumptions(at), [self._stamped(line, at, time), *self.match.lines[at:]]
        )
        self.explain(self.match.lines)  # back to what is so
        return reduce(lambda game, move: game.follow(move)[0], lines, self.match.states[0])

    def replace(self, label: str, at: int, line: Line) -> None:
        time = self.match.lines[at].get("at")
        self._rewrite(label, at, [self._stamped(line, at, time), *self.match.lines[at + 1 :]])

    def correct(self, cell: Cell, placement: Placement, *, tapped: bool) -> None:
        at = self.line_of(cell)
        outdated = ("unnamed", "guess", "like") if placement.card.id else ()
        kept = {key: value for key, value in self.match.lines[at].items() if key not in outdated}
        line = {**kept, **place_line(placement), **({"tapped": True} if tapped else {})}
        self.replace(f"a card corrected to {wording.card_name(placement.card)}", at, line)

    def lift(self, cells: Collection[Cell]) -> None:
        """Take cards off the record. If they were the last, all that followed them goes too."""
        at = min(map(self.line_of, cells))
        # What was supposed for the sake of the first of them goes with it.
        while at and (is_assumed(line := self.match.lines[at - 1]) or line.get("unseen")):
            at -= 1
        kept = [line for line in self.match.lines[at:] if not _lays_in(line, cells)]
        if any(map(lays_card, kept)):
            self._rewrite("cards taken off the table", at, kept)
            return
        if self.match.states[at].owed_victims and (named := [line for line in kept if "victim" in line]):
            # That answer belongs to a card that is staying.
            self._rewrite("a card taken back", at, named)
            return
        # By undoing where that is the same thing, so that the next undo goes further back.
        while len(self.match.lines) > at and self.match.undo_only_shortens(at):
            self.match.undo()
        if len(self.match.lines) > at:
            self.match.rewrite("a card taken back", self.match.lines[:at])
        self.reconsider()

    def take_table(
        self, disputed: Collection[Cell], changed: Sequence[Placement], added: Sequence[Placement]
    ) -> None:
        replacements = {placement.cell: place_line(placement) for placement in changed}
        lines = [
            replacements.get(read_cell(line)) if _lays_in(line, disputed) else line
            for line in self.match.lines
        ]
        self._rewrite("taking the table as it is", 0, [*filter(None, lines), *map(place_line, added)])

    def record_foul(self, placement: Placement, verdict: Verdict, player: str | None) -> None:
        self.match.record_foul(place_line(placement, foul=list(verdict.reasons), by=player))

    def _stamped(self, line: Line, at: int, time: float | None) -> Line:
        """Times never run backwards along the log."""
        if not self._timed:
            return line
        earlier = [each["at"] for each in self.match.lines[:at] if "at" in each]
        later = [each["at"] for each in self.match.lines[at:] if "at" in each]
        return {**line, "at": min([max([self.stamp() if time is None else time, *earlier]), *later])}

    def _with_assumptions(self, at: int) -> int:
        """Where a move begins, counting the hand sizes that were assumed for it."""
        while at and is_assumed(self.match.lines[at - 1]):
            at -= 1
        return at

    def _rewrite(self, label: str, at: int, lines: Sequence[Line]) -> None:
        self.match.rewrite(label, self._explained(self._with_assumptions(at), lines))

    def _explained(self, at: int, lines: Sequence[Line]) -> list[Line]:
        """The whole log, with these lines from `at` on, and made legal."""
        old = self.match.lines
        new = self.explain([*old[:at], *lines])
        shared = zip(old[:at], new, strict=False)
        at = next((n for n, (was, now) in enumerate(shared) if was != now), min(at, len(new)))
        at = self._with_assumptions(at)
        return [*new[:at], *mend(self.match.states[at], new[at:])]


def _lays_in(line: Line, cells: Collection[Cell]) -> bool:
    return lays_card(line) and read_cell(line) in cells
