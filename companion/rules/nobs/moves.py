"""The moves of Nobs, and how log lines spell them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from companion.rules import log
from companion.rules.log import BadLineError, Line
from companion.rules.nobs.board import Cell, Placement
from companion.rules.nobs.cards import ROTATIONS, Card
from companion.rules.nobs.placing import Reason

MOST_CARDS = 10_000
FURTHEST_CELL = 1_000_000
_ACTIONS = ("place", "cannot_play", "stalemate", "victim", "turn", "hand", "blue_balls", "confirmed")


@dataclass(frozen=True)
class Place:
    placement: Placement
    target: int | None = None  # the Asshole's victim, as an index into the players
    accepted: bool = False  # the table let it stand, whatever was wrong with it


@dataclass(frozen=True)
class CalledFoul:
    """A foul that was called at the table. It stays one however the moves before it are corrected."""

    placement: Placement
    reasons: tuple[Reason, ...]


@dataclass(frozen=True)
class CannotPlay:
    drew: int = 1


@dataclass(frozen=True)
class CallStalemate:
    pass


@dataclass(frozen=True)
class NameVictim:
    target: int


@dataclass(frozen=True)
class SetTurn:
    player: int


@dataclass(frozen=True)
class SetHand:
    player: int
    size: int


@dataclass(frozen=True)
class BlueBalls:
    """Everyone agrees to play on after the first player is out."""


@dataclass(frozen=True)
class ConfirmResult:
    pass


Move = (
    Place
    | CalledFoul
    | CannotPlay
    | CallStalemate
    | NameVictim
    | SetTurn
    | SetHand
    | BlueBalls
    | ConfirmResult
)


def read_move(line: Line, deck: Mapping[str, Card], players: Sequence[str]) -> Move:
    action = log.read_action(line, _ACTIONS)
    if action == "place":
        return _read_place(line, deck, players)
    if not players:
        raise BadLineError(f'"{action}" needs a game with players')
    if action == "victim":
        return NameVictim(log.read_player(line, "victim", players))
    if action == "turn":
        return SetTurn(log.read_player(line, "turn", players))
    if action == "hand":
        return SetHand(log.read_player(line, "of", players), log.read_number(line, "hand", 0, MOST_CARDS))
    log.require_true(line, action)
    if action == "cannot_play":
        return CannotPlay(log.read_number(line, "drew", 1, MOST_CARDS, default=1))
    plain: dict[str, Move] = {
        "stalemate": CallStalemate(),
        "blue_balls": BlueBalls(),
        "confirmed": ConfirmResult(),
    }
    return plain[action]


def _read_place(line: Line, deck: Mapping[str, Card], players: Sequence[str]) -> Move:
    placement = read_placement(line, deck)
    if reasons := line.get("foul"):
        if not isinstance(reasons, list) or not all(reason in list(Reason) for reason in reasons):
            raise BadLineError(f'"foul" must be a list of reasons, not {reasons!r}')
        if line.get("by") is not None:
            log.read_player(line, "by", players)
        return CalledFoul(placement, tuple(map(Reason, reasons)))
    target = None if line.get("target") is None else log.read_player(line, "target", players)
    return Place(placement, target, log.read_flag(line, "accepted"))


def read_placement(line: Line, deck: Mapping[str, Card], id_key: str = "place") -> Placement:
    if id_key == "place" and line.get("unnamed"):
        card = Card.unnamed(read_card(line["like"], deck) if "like" in line else None)
    else:
        card = read_card(line.get(id_key), deck)
    rotation = log.whole(line.get("rotation"))
    if rotation is None or rotation not in ROTATIONS:
        raise BadLineError(f'"rotation" must be 0, 90, 180 or 270, not {line.get("rotation")!r}')
    return Placement(card, read_cell(line), rotation)


def read_card(card_id: object, deck: Mapping[str, Card]) -> Card:
    if not isinstance(card_id, str) or card_id not in deck:
        raise BadLineError(f"unknown card {card_id!r}: it is not in this deck")
    return deck[card_id]


def read_cell(line: Line) -> Cell:
    cell = line.get("cell")
    if isinstance(cell, list | tuple) and len(cell) == 2:
        column, row = map(log.whole, cell)
        if column is not None and row is not None and max(abs(column), abs(row)) <= FURTHEST_CELL:
            return column, row
    raise BadLineError(f'"cell" must be [column, row] in whole numbers up to {FURTHEST_CELL}, not {cell!r}')


def place_line(placement: Placement, **extras: Any) -> dict[str, Any]:
    return {
        "place": placement.card.id or None,
        "cell": list(placement.cell),
        "rotation": placement.rotation,
        **({} if placement.card.id else {"unnamed": True}),
        **extras,
    }


def lays_card(line: Line) -> bool:
    return "place" in line and not line.get("foul")
