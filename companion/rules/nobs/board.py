"""Cards on a grid, their open connectors, and the nobs that they form."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from companion.rules.nobs.cards import Card, Edge, Edges, Kind, Meaning, Side

Cell = tuple[int, int]  # column, row; rows grow downward
ORIGIN = (0, 0)

_STEPS = ((Side.TOP, 0, -1), (Side.RIGHT, 1, 0), (Side.BOTTOM, 0, 1), (Side.LEFT, -1, 0))
OPPOSITE = (Side.BOTTOM, Side.LEFT, Side.TOP, Side.RIGHT)


def neighbours(cell: Cell) -> Iterator[tuple[Side, Cell]]:
    for side, across, down in _STEPS:
        yield side, (cell[0] + across, cell[1] + down)


def colours_match(one: Edge, other: Edge) -> bool:
    """Whether two touching edges join."""
    return Edge.BLANK not in (one, other) and (one == other or Edge.WILD in (one, other))


@dataclass(frozen=True)
class Placement:
    card: Card
    cell: Cell
    rotation: int = 0

    @cached_property
    def edges(self) -> Edges:
        return self.card.turned(self.rotation)

    @property
    def meaning(self) -> Meaning:
        return self.card.meaning(self.rotation)

    @property
    def grows(self) -> bool:
        """Whether its connectors are open while they face an empty cell. A head's are sealed."""
        return self.card.kind in (Kind.SHAFT, Kind.BALLS)


@dataclass(frozen=True)
class Board:
    """An immutable board. `Board()` is an empty one."""

    cards: Mapping[Cell, Placement] = field(default_factory=dict)  # in the order played
    played: Mapping[str, int] = field(default_factory=dict)  # copies on the board, by card id
    open_connectors: frozenset[tuple[Cell, Side]] = frozenset()
    unnamed: frozenset[Cell] = frozenset()  # cards whose edges are not known

    @property
    def last(self) -> Cell | None:
        """Where the latest card lies."""
        return list(self.cards)[-1] if self.cards else None

    @property
    def needs_balls(self) -> bool:
        """Whether it is certain that nothing is open."""
        return not (self.open_connectors or self.unnamed)

    def beside_unnamed(self) -> set[Cell]:
        return {beside for cell in self.unnamed for _, beside in neighbours(cell)}

    def copies_left(self, card: Card) -> int:
        return max(0, card.copies - self.played.get(card.id, 0))

    def place(self, placement: Placement) -> "Board":
        """The board with one more card. It does not judge."""
        opened = set(self.open_connectors)
        for side, cell in neighbours(placement.cell):
            if cell in self.cards:
                opened.discard((cell, OPPOSITE[side]))
            elif placement.grows and placement.edges[side] is not Edge.BLANK:
                opened.add((placement.cell, side))
        played = {**self.played, placement.card.id: self.played.get(placement.card.id, 0) + 1}
        unnamed = self.unnamed if placement.card.id else self.unnamed | {placement.cell}
        return Board({**self.cards, placement.cell: placement}, played, frozenset(opened), unnamed)

    def open_cells(self) -> set[Cell]:
        """The empty cells that an open connector faces."""
        return {(c + _STEPS[side][1], r + _STEPS[side][2]) for (c, r), side in self.open_connectors}

    def border(self) -> set[Cell]:
        """The empty cells that share a side with a card."""
        return {beside for cell in self.cards for _, beside in neighbours(cell)} - self.cards.keys()

    def joined_to(self, cell: Cell) -> Iterator[Cell]:
        for side, beside in neighbours(cell):
            other = self.cards.get(beside)
            if other and colours_match(self.cards[cell].edges[side], other.edges[OPPOSITE[side]]):
                yield beside

    def nob_at(self, cell: Cell) -> set[Cell]:
        """Every card joined to this one, connector to connector."""
        nob, waiting = {cell}, [cell]
        while waiting:
            found = set(self.joined_to(waiting.pop())) - nob
            nob |= found
            waiting += found
        return nob

    def is_complete(self, nob: set[Cell]) -> bool:
        return not any(cell in nob for cell, _ in self.open_connectors)

    def is_chode(self, cell: Cell) -> bool:
        """Whether this card is either half of a head joined directly to balls."""
        kind = self.cards[cell].card.kind
        pairs = ({kind, self.cards[other].card.kind} for other in self.joined_to(cell))
        return {Kind.HEAD, Kind.BALLS} in pairs
