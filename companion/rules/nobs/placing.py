"""Whether a card may lie in a cell, and if not, why."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from companion.rules.log import GAME_OVER, NO_ROOM
from companion.rules.nobs.board import OPPOSITE, Board, Cell, Placement, colours_match, neighbours
from companion.rules.nobs.cards import ROTATIONS, Card, Edge, Kind, Side


class Reason(StrEnum):
    GAME_OVER = GAME_OVER
    CELL_TAKEN = "cell-taken"
    ALREADY_PLAYED = "already-played"
    FIRST_MUST_BE_BALLS = "first-must-be-balls"
    COLOUR_MISMATCH = "colour-mismatch"
    CONNECTOR_ON_BLANK = "connector-on-blank"
    NOT_CONNECTED = "not-connected"
    NOB_STILL_OPEN = "nob-still-open"
    NOT_ADJACENT = "not-adjacent"
    MUST_FINISH_WITH_HEAD = "must-finish-with-head"
    BAD_TARGET = "bad-target"
    STALEMATE_NOT_ALLOWED = "stalemate-not-allowed"
    NO_ROOM = NO_ROOM


@dataclass(frozen=True)
class Fault:
    """A reason, with the card and side to blame where there is one."""

    reason: Reason
    cell: Cell | None = None
    side: Side | None = None


@dataclass(frozen=True)
class Verdict:
    faults: tuple[Fault, ...] = ()

    @property
    def legal(self) -> bool:
        return not self.faults

    @property
    def reasons(self) -> tuple[Reason, ...]:
        return tuple(dict.fromkeys(fault.reason for fault in self.faults))


def judge(
    board: Board,
    placement: Placement,
    *,
    last_card: bool = False,
    balls_may_join: bool = False,
    count_copies: bool = True,
) -> Verdict:
    """Every reason why the placement is a foul; none if it is legal."""
    card, cell = placement.card, placement.cell
    if cell in board.cards:
        return Verdict((Fault(Reason.CELL_TAKEN, cell),))
    if not card.id:
        return Verdict()
    if count_copies and not board.copies_left(card):
        return Verdict((Fault(Reason.ALREADY_PLAYED, cell),))
    if not board.cards and card.kind is not Kind.BALLS:
        return Verdict((Fault(Reason.FIRST_MUST_BE_BALLS, cell),))
    faults = (*_edge_faults(board, placement), *_growth_faults(board, placement, balls_may_join))
    if not faults and last_card and not finishes(board, placement):
        return Verdict((Fault(Reason.MUST_FINISH_WITH_HEAD, cell),))
    return Verdict(faults)


def _touching(board: Board, placement: Placement) -> Iterator[tuple[Side, Edge, Placement, Edge]]:
    for side, cell in neighbours(placement.cell):
        if (other := board.cards.get(cell)) and other.card.id:
            yield side, placement.edges[side], other, other.edges[OPPOSITE[side]]


def _edge_faults(board: Board, placement: Placement) -> Iterator[Fault]:
    for side, mine, other, theirs in _touching(board, placement):
        if mine == theirs or colours_match(mine, theirs):
            continue
        if Edge.BLANK not in (mine, theirs):
            yield Fault(Reason.COLOUR_MISMATCH, placement.cell, side)
            continue
        owner, connector = (other, theirs) if mine is Edge.BLANK else (placement, mine)
        sealed = owner.card.kind is Kind.HEAD and connector is Edge.WILD
        if not sealed or placement.card.kind is Kind.ASSHOLE:
            yield Fault(Reason.CONNECTOR_ON_BLANK, placement.cell, side)


def _growth_faults(board: Board, placement: Placement, balls_may_join: bool) -> Iterator[Fault]:
    kind = placement.card.kind
    if kind is Kind.ASSHOLE or not board.cards:
        return
    touching = list(_touching(board, placement))
    unread = [placement.edges[side] for side, cell in neighbours(placement.cell) if cell in board.unnamed]
    joins = any(other.grows and colours_match(mine, theirs) for _, mine, other, theirs in touching)
    joins = joins or any(mine is not Edge.BLANK for mine in unread)
    if kind is not Kind.BALLS:
        if not joins:
            yield Fault(Reason.NOT_CONNECTED, placement.cell)
    elif board.open_connectors:
        if not (balls_may_join and joins):
            yield Fault(Reason.NOB_STILL_OPEN, *min(board.open_connectors))
    elif not (touching or unread):
        yield Fault(Reason.NOT_ADJACENT, placement.cell)


def finishes(board: Board, placement: Placement) -> bool:
    """Whether it could be a player's last card."""
    if placement.card.kind is not Kind.HEAD:
        return False
    after = board.place(placement)
    return after.is_complete(after.nob_at(placement.cell))


def legal_plays(
    board: Board,
    card: Card,
    *,
    last_card: bool = False,
    balls_may_join: bool = False,
    count_copies: bool = True,
) -> list[Placement]:
    """Every legal play for the card, listing rotations with the same edges once.

    The first card could go anywhere, so it is given [0, 0]. The Asshole's plays are endless, so they
    are listed up to one empty cell away from the board.
    """
    terms = {"last_card": last_card, "balls_may_join": balls_may_join, "count_copies": count_copies}
    return list(_plays(board, card, **terms))


def can_go_on(board: Board, deck: Iterable[Card], balls_may_join: bool) -> bool:
    """Whether any card that is off the board fits anywhere. The Asshole always does."""
    left = {card.family: card for card in deck if board.played.get(card.id, 0) < card.copies}.values()
    if any(card.kind is Kind.ASSHOLE for card in left):
        return True
    # Most cards can be ruled out by their colours alone, which is far quicker than judging them.
    wanted = {board.cards[cell].edges[side] for cell, side in board.open_connectors}
    for card in left:
        joins = any(colours_match(mine, theirs) for mine in card.edges for theirs in wanted)
        hopeful = joins or (card.kind is Kind.BALLS and not wanted)
        if hopeful and any(_plays(board, card, balls_may_join=balls_may_join)):
            return True
    return False


def _plays(board: Board, card: Card, **terms: bool) -> Iterator[Placement]:
    rotations = sorted({card.turned(rotation): rotation for rotation in reversed(ROTATIONS)}.values())
    plays = (Placement(card, cell, rotation) for cell in _candidates(board, card) for rotation in rotations)
    return (play for play in plays if judge(board, play, **terms).legal)


def _candidates(board: Board, card: Card) -> list[Cell]:
    if not board.cards:
        return [(0, 0)]
    if card.kind is Kind.ASSHOLE:
        border = board.border()
        beyond = {cell for near in border for _, cell in neighbours(near)} - border - board.cards.keys()
        return sorted(border) + sorted(beyond)
    if card.kind is Kind.BALLS and not board.open_connectors:
        return sorted(board.border())
    return sorted(board.open_cells() | (board.beside_unnamed() - board.cards.keys()))
