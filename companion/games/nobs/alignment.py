"""Laying the camera's grid over the game's, which differ after a restart or a lost board."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from companion.rules.nobs.board import Board, Cell, Placement
from companion.rules.nobs.cards import Card, Meaning
from vision.sightings import Sighting, View


@dataclass(frozen=True)
class Seen:
    """A sighting in the game's own cells and rotations."""

    cell: Cell
    readings: tuple[Placement, ...]  # likeliest first
    sure: bool
    askew: bool = False
    since: float = 0.0  # when it was laid, if that is known
    sighting: Sighting | None = field(default=None, compare=False)  # in the camera's own terms

    @property
    def placement(self) -> Placement | None:
        return self.readings[0] if self.sure and self.readings else None

    @property
    def clear(self) -> Placement | None:
        """The card, if neither it nor its cell is in doubt."""
        return None if self.askew else self.placement

    @property
    def look(self) -> str:
        """Stays the same for as long as nobody turns, straightens or swaps the card. It is stored."""
        words: list[str | None] = ["unread"]
        if laid := self.placement:
            kind, action, edges = laid.meaning
            words = [kind, action, *edges]
        return " ".join(filter(None, [*words, "askew" if self.askew else None]))


def _turned(cell: Cell, turns: int) -> Cell:
    column, row = cell
    for _ in range(turns % 4):
        column, row = -row, column
    return column, row


@dataclass(frozen=True)
class Alignment:
    turns: int = 0  # quarter turns clockwise
    shift: Cell = (0, 0)

    @classmethod
    def with_origin(cls, cell: Cell) -> "Alignment":
        return cls(shift=(-cell[0], -cell[1]))

    def to_game(self, cell: Cell) -> Cell:
        column, row = _turned(cell, self.turns)
        return column + self.shift[0], row + self.shift[1]

    def to_camera(self, cell: Cell) -> Cell:
        return _turned((cell[0] - self.shift[0], cell[1] - self.shift[1]), -self.turns)

    def translate(self, view: View, deck: Mapping[str, Card]) -> dict[Cell, Seen]:
        found = (self._translate(sighting, deck) for sighting in view.cards.values())
        return {seen.cell: seen for seen in found}

    def _translate(self, sighting: Sighting, deck: Mapping[str, Card]) -> Seen:
        cell = self.to_game(sighting.cell)
        readings = tuple(
            Placement(deck[reading.id], cell, (reading.rotation + 90 * self.turns) % 360)
            for reading in sighting.readings
            if reading.id in deck
        )
        return Seen(cell, readings, sighting.sure, sighting.askew, sighting.since, sighting)


def find_alignment(
    board: Board, view: View, deck: Mapping[str, Card], current: Alignment | None
) -> Alignment | None:
    """The alignment under which most cards agree, or None if this does not look like the same board."""
    cells: defaultdict[Meaning, list[Cell]] = defaultdict(list)
    for cell in board.cards.keys() - board.unnamed:
        cells[board.cards[cell].meaning].append(cell)
    votes: Counter[Alignment] = Counter()
    sure = 0
    for turns in range(4):
        placements = [seen.placement for seen in Alignment(turns).translate(view, deck).values()]
        sure = sum(placement is not None for placement in placements)
        for placement in filter(None, placements):
            column, row = placement.cell
            votes.update(Alignment(turns, (c - column, r - row)) for c, r in cells[placement.meaning])
    best = max(votes, key=lambda alignment: (votes[alignment], alignment == current), default=None)
    # One card agrees with any board that has a card like it, so it proves nothing about a longer one.
    named = len(board.cards) - len(board.unnamed)
    needed = max(min(2, named), min(sure, named) / 2)
    return best if best and votes[best] >= needed else current
