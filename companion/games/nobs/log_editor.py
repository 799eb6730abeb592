"""Writes what happened at a game of Nobs into its log."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import reduce
from typing import cast

from companion.games.nobs import wording
from companion.rules.match import Match, shared_length
from companion.rules.nobs.board import Cell, Placement
from companion.rules.nobs.game import Nobs
from companion.rules.nobs.mending import mend
from companion.rules.nobs.moves import NAME_KEYS, NobsLine, lays_card, place_line, read_cell, renamed
from companion.rules.nobs.placing import Verdict

_TICK = 0.002  # seconds between two stamps that would be the same
Explain = Callable[[Sequence[NobsLine]], list[NobsLine]]


class LogEditor:
    """In camera play each line has `at`: the seconds of play after which it happened."""

    def __init__(self, match: Match[Nobs], now: Callable[[], float], *, timed: bool) -> None:
        self.match, self.now, self._timed = match, now, timed
        self._last_stamp: float = max((line.get("at", 0) for line in self.lines), default=0)
        self._began = now() - self._last_stamp
        # Every change passes through this, which may put in or take out the moves that it infers.
        self.explain: Explain = list

    @property
    def game(self) -> Nobs:
        return self.match.game

    @property
    def lines(self) -> list[NobsLine]:
        """A match holds only lines that the rules have accepted."""
        return cast(list[NobsLine], self.match.lines)

    @property
    def first_move(self) -> int:
        """Where the moves begin, after any line that names the players."""
        return int(bool(self.lines) and "players" in self.lines[0])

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
        later = (n for n, line in enumerate(self.lines) if line.get("at", -math.inf) > time)
        return self._with_assumptions(next(later, len(self.lines)))

    def state_at(self, time: float) -> Nobs:
        return self.match.states[self.index_at(time)]

    def line_of(self, cell: Cell) -> int:
        return next(n for n, line in enumerate(self.lines) if _lays_in(line, [cell]))

    def before(self, cell: Cell) -> Nobs:
        """The game just before that card was laid."""
        return self.match.states[self.line_of(cell)]

    def player_of(self, cell: Cell) -> str | None:
        return self.before(cell).next

    def add(self, label: str, *lines: NobsLine) -> None:
        """One undo takes them all back."""
        self.splice(label, len(self.lines), lines)

    def splice(
        self, label: str, at: int, lines: Sequence[NobsLine], time: float | None = None, replacing: int = 0
    ) -> None:
        """Put lines in at that place and time, instead of so many that were there. It reopens the result."""
        confirmed = [line for line in self.lines if "confirmed" in line and "blue_balls" not in lines[0]]
        self._rewrite(label, [it for it in self._spliced(at, lines, time, replacing) if it not in confirmed])

    def if_inserted(self, at: int, line: NobsLine, time: float | None, explain: Explain) -> Nobs:
        """The game as `splice` would leave it."""
        lines = self._mended(explain(self._spliced(at, [line], time, 0)))
        same = shared_length(self.lines, lines)
        return reduce(lambda game, move: game.follow(move)[0], lines[same:], self.match.states[same])

    def replace(self, label: str, at: int, line: NobsLine) -> None:
        self.splice(label, at, [line], self.lines[at].get("at"), replacing=1)

    def explained(self) -> list[NobsLine]:
        """The log as the clues would now have it."""
        return self._mended(self.explain(self.lines))

    def reconsider(self, *, own_step: bool = True) -> None:
        """Follow a new clue, if it changes anything."""
        if (lines := self.explained()) == self.lines:
            return
        one_more = lines[:-1] == self.lines
        label = wording.narrate(self.game, lines[-1], self.game.follow(lines[-1])[0]) if one_more else None
        self.match.rewrite((label or "a second thought about who picked up") if own_step else "", lines)

    def correct(self, cell: Cell, placement: Placement, *, tapped: bool) -> None:
        line = self.lines[at := self.line_of(cell)] | place_line(placement)
        if placement.card.id:
            line.pop("unnamed", None), line.pop("guess", None), line.pop("like", None)
        label = f"a card corrected to {wording.card_name(placement.card)}"
        self.replace(label, at, line | {"tapped": True} if tapped else line)

    def give(self, cell: Cell, name: str, *, sure: bool = True, misread: bool = False) -> None:
        """Say whose a card was, so that those between must have passed. For the first card, that moves
        every name along the seats. `misread` is for an arm that only seemed to come from another seat."""
        start = end = self.line_of(cell)
        while start and "unseen" in self.lines[start - 1]:
            start -= 1
        game, line, was = self.match.states[start], self.lines[end].copy(), self.player_of(cell)
        passes: list[NobsLine] = []
        while game.next not in (name, None) and len(passes) < len(game.order):
            passes.append({"cannot_play": True, "inferred": True, "unseen": True})
            game = game.follow(passes[-1])[0]
        line.pop("by", None), line.pop("maybe_by", None)
        if misread:
            line.pop("from", None)
        line |= {"by": name} if sure else {"maybe_by": name}
        lines = self._spliced(start, [*passes, line], line.get("at"), end + 1 - start)
        renames = {}
        if not game.board.cards and was in game.seated and name in game.seated:
            shift = game.seated.index(name) - game.seated.index(was)
            renames = dict(zip(game.seated, game.seated[shift:] + game.seated[:shift], strict=True))
        lines = [renamed(it, renames) if "inferred" in it or "penalty" in it else it for it in lines]
        self._rewrite(f"giving {'that' if game.board.cards else 'the first'} card to {name}", lines, renames)

    def rename(self, old: str, new: str) -> None:
        """From the beginning of the game."""
        deal = [] if self.first_move else [NobsLine(players=list(self.match.states[0].players))]
        self._rewrite(f"naming {new}", [renamed(line, {old: new}) for line in deal + self.lines], {old: new})

    def lift(self, cells: Collection[Cell]) -> None:
        """Take cards off the record. If they were the last, the moves that followed them go too."""
        at = min(map(self.line_of, cells))
        # What was supposed for the sake of the first of them goes with it.
        while at and not self.lines[at - 1].keys().isdisjoint(("assumed", "unseen")):
            at -= 1
        kept = [line for line in self.lines[at:] if not _lays_in(line, cells)]
        if any(map(lays_card, kept)):
            self._rewrite("cards taken off the table", self.lines[:at] + kept)
            return
        # Who is at the table stays said, and so does the victim of an Asshole that is staying.
        lasting = {"join", "leave", "seat"} | ({"victim"} if self.match.states[at].owed_victims else set())
        if kept := [line for line in kept if line.keys() & lasting and "inferred" not in line]:
            self._rewrite("a card taken back", self.lines[:at] + kept)
            return
        # By undoing where that is the same thing, so that the next undo goes further back.
        while len(self.lines) > at and self.match.undo_only_shortens(at):
            self.match.undo()
        if len(self.lines) > at:
            self.match.rewrite("a card taken back", self.lines[:at])
        self.reconsider()

    def take_table(
        self, disputed: Collection[Cell], changed: Sequence[Placement], added: Sequence[Placement]
    ) -> None:
        replacements = {placement.cell: place_line(placement) for placement in changed}
        lines = [replacements.get(read_cell(it)) if _lays_in(it, disputed) else it for it in self.lines]
        self._rewrite("taking the table as it is", [*filter(None, lines), *map(place_line, added)])

    def mirror(self, twins: Mapping[Cell, Placement]) -> None:
        lines = [it | place_line(twins[read_cell(it)]) if lays_card(it) else it for it in self.lines]
        self._rewrite("", [it | {"from": -it["from"] % 360} if "from" in it else it for it in lines])

    def record_foul(
        self, placement: Placement, verdict: Verdict, player: str | None, time: float | None = None
    ) -> None:
        at = len(self.lines) if time is None else self.index_at(time)
        foul = place_line(placement) | {"foul": list(verdict.reasons), "by": player}
        self.match.record_foul(self._stamped(foul, at, time))
        if player and self.game.house_rules.penalty_card and self.game.next and self.game.pile:
            self.splice(f"{player}'s penalty card", at, [{"penalty": player}], time)

    def _stamped(self, line: NobsLine, at: int, time: float | None) -> NobsLine:
        """Times never run backwards along the log."""
        if not self._timed:
            return line
        earlier = [each["at"] for each in self.lines[:at] if "at" in each]
        later = [each["at"] for each in self.lines[at:] if "at" in each]
        return line | {"at": min([max([self.stamp() if time is None else time, *earlier]), *later])}

    def _spliced(
        self, at: int, new: Sequence[NobsLine], time: float | None, replacing: int
    ) -> list[NobsLine]:
        """A line that names a player fixes how many there are, if that was being worked out."""
        before = self.lines[:at]
        if self.first_move and before and any(line.keys() & NAME_KEYS for line in new):
            before[0] = {"players": before[0]["players"]}
        return [*before, *(self._stamped(line, at, time) for line in new), *self.lines[at + replacing :]]

    def _with_assumptions(self, at: int) -> int:
        """Where a move begins, counting the hand sizes that were assumed for it."""
        while at and "assumed" in self.lines[at - 1]:
            at -= 1
        return at

    def _rewrite(
        self, label: str, lines: Sequence[NobsLine], renames: Mapping[str, str] | None = None
    ) -> None:
        self.match.rewrite(label, self._mended(self.explain(lines)), renames)

    def _mended(self, lines: list[NobsLine]) -> list[NobsLine]:
        at = self._with_assumptions(shared_length(self.lines, lines))
        return lines[:at] + mend(self.match.states[at], lines[at:])


def _lays_in(line: NobsLine, cells: Collection[Cell]) -> bool:
    return lays_card(line) and read_cell(line) in cells
