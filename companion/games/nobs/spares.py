"""Telling the cards that somebody meant as moves from their own cards, shown or left face up."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from companion.games.nobs.alignment import Seen
from companion.rules.nobs.board import ORIGIN, Board, Cell, neighbours
from companion.rules.nobs.cards import Kind


def distance(cell: Cell, others: Collection[Cell]) -> int:
    return min((max(abs(cell[0] - column), abs(cell[1] - row)) for column, row in others), default=99)


def touches(cell: Cell, others: Collection[Cell]) -> bool:
    return any(beside in others for _, beside in neighbours(cell))


def group_at(start: Iterable[Cell], cells: Collection[Cell]) -> set[Cell]:
    """The starting cells, and every one of `cells` that is joined to them side to side."""
    group = set(start)
    while joined := [cell for cell in cells if cell not in group and touches(cell, group)]:
        group.update(joined)
    return group


def is_kind(seen: Seen, kind: Kind) -> bool:
    return seen.placement is not None and seen.placement.card.kind is kind


def in_play(
    board: Board, new: Mapping[Cell, Seen], hidden: Collection[Cell] = (), meant: Iterable[Cell] = (ORIGIN,)
) -> dict[Cell, Seen]:
    """Those of the new cards that lie at the board, or at a card that does. The Asshole may lie alone.

    With no board yet, those at the `meant` cells do.
    """
    near = {*board.cards} or {*meant}
    under_a_hand = {cell for cell in hidden if touches(cell, near)}
    for cell, seen in new.items():
        alone = distance(cell, new.keys() - {cell} - near) > 1
        # One card at a corner of the board was laid badly. Several there are somebody's hand.
        at_corner = alone and distance(cell, board.cards) == 1
        if (
            at_corner
            or (seen.placement and touches(cell, under_a_hand))
            or (is_kind(seen, Kind.ASSHOLE) and not _came_with_others(seen, new, board))
        ):
            near.add(cell)
    near = group_at(near, new)
    return {cell: _straightened(seen, board) for cell, seen in new.items() if cell in near}


def _came_with_others(seen: Seen, new: Mapping[Cell, Seen], board: Board) -> bool:
    others = [cell for cell in new if cell != seen.cell and not touches(cell, board.cards)]
    return distance(seen.cell, others) <= 2


def _straightened(seen: Seen, board: Board) -> Seen:
    """There is no grid for the first card to be crooked on, nor for an Asshole away from the board."""
    away = is_kind(seen, Kind.ASSHOLE) and distance(seen.cell, board.cards) > 1
    return replace(seen, askew=False) if away or (not board.cards and seen.cell == ORIGIN) else seen
