"""The moves of Nobs, and how log lines spell them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict, cast

from companion.rules import log
from companion.rules.log import BadLineError, Line
from companion.rules.nobs.board import Cell, Placement
from companion.rules.nobs.cards import ROTATIONS, Card
from companion.rules.nobs.placing import Reason
from companion.rules.roster import Join, Leave, read_change

FEWEST_PLAYERS, MOST_PLAYERS = 2, 8
MOST_CARDS = 10_000
FURTHEST_CELL = 1_000_000
_ACTIONS = (
    *("place", "cannot_play", "stalemate", "victim", "penalty", "blue_balls", "confirmed"),
    *("turn", "hand", "hands", "seat", "players", "join", "leave"),
)
NAME_KEYS = frozenset(
    (
        "target",
        "victim",
        "penalty",
        "turn",
        "of",
        "hands",
        "seat",
        "players",
        "join",
        "after",
        "leave",
        "by",
        "maybe_by",
    )
)

# The direction of the arm that laid a card, or of a seat. Its key is a keyword, so it needs this form.
_Angle = TypedDict("_Angle", {"from": float}, total=False)


class NobsLine(_Angle, total=False):
    """A line that the rules have accepted. It has one of the actions, and keys that go with that."""

    place: str | None
    cell: list[int]
    rotation: int
    target: str
    unnamed: bool  # the card could not be read
    guess: str  # the camera's likeliest reading of it
    like: str  # a card whose action it is taken to have
    tapped: bool
    accepted: bool
    mended: bool  # it was accepted only because a correction made it a foul
    foul: list[str]
    cannot_play: bool
    drew: int
    or_more: bool
    stalemate: bool
    victim: str
    penalty: str
    blue_balls: bool
    confirmed: bool
    turn: str
    hand: int
    of: str
    hands: dict[str, int]
    seat: str
    players: list[str]
    join: str
    after: str | None
    leave: str
    by: str | None  # a person said whose move it was
    maybe_by: str  # a person said whose it was not, and this is the next guess
    at: float  # seconds of play
    inferred: bool  # the referee worked it out, and may think again
    unseen: bool  # from what came after it
    assumed: bool  # a hand size that mending supplied for the sake of the move after it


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
class SetHands:
    sizes: Mapping[int, int]


@dataclass(frozen=True)
class Penalty:
    player: int


@dataclass(frozen=True)
class Seat:
    """A person's word that this player is at the table. It changes nothing in the rules."""

    player: int


@dataclass(frozen=True)
class Deal:
    """The players of a game that began before they were known."""

    players: tuple[str, ...]


@dataclass(frozen=True)
class BlueBalls:
    """Everyone agrees to play on after the first player is out."""


@dataclass(frozen=True)
class ConfirmResult:
    pass


_Play = Place | CalledFoul | CannotPlay | CallStalemate | NameVictim | Penalty | BlueBalls | ConfirmResult
Move = _Play | SetTurn | SetHand | SetHands | Seat | Deal | Join | Leave
_NAMING: dict[str, Callable[[int], Move]] = {
    "victim": NameVictim,
    "turn": SetTurn,
    "penalty": Penalty,
    "seat": Seat,
}


def read_move(line: Line, deck: Mapping[str, Card], players: Sequence[str]) -> Move:
    action = log.read_action(line, _ACTIONS)
    if action == "place":
        return _read_place(line, deck, players)
    if action == "players":
        return Deal(log.read_players(line, FEWEST_PLAYERS, MOST_PLAYERS))
    if not players:
        raise BadLineError(f'"{action}" needs a game with players')
    if action in _NAMING:
        return _NAMING[action](log.read_player(line, action, players))
    if action in ("join", "leave"):
        return read_change(line, players)
    if action == "hand":
        return SetHand(log.read_player(line, "of", players), log.read_number(line, "hand", 0, MOST_CARDS))
    if action == "hands":
        return read_hands(line, players)
    log.require_true(line, action)
    if action == "cannot_play":
        return CannotPlay(log.read_number(line, "drew", 1, MOST_CARDS, default=1))
    plain: dict[str, Move] = {
        "stalemate": CallStalemate(),
        "blue_balls": BlueBalls(),
        "confirmed": ConfirmResult(),
    }
    return plain[action]


def read_hands(line: Line, players: Sequence[str]) -> SetHands:
    if not isinstance(sizes := line.get("hands"), dict):
        raise BadLineError('"hands" must give a number for each name')
    owners = {name: log.read_player({"hands": name}, "hands", players) for name in sizes}
    return SetHands({player: log.read_number(sizes, name, 0, MOST_CARDS) for name, player in owners.items()})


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


def place_line(placement: Placement) -> NobsLine:
    card_id, cell = placement.card.id, list(placement.cell)
    line = NobsLine(place=card_id or None, cell=cell, rotation=placement.rotation)
    return line if card_id else line | {"unnamed": True}


def renamed(line: NobsLine, names: Mapping[str, str]) -> NobsLine:
    """The same line, with other names for some of the players."""
    copy: dict[str, Any] = dict(line)
    for key in NAME_KEYS & copy.keys():
        if key == "hands":
            copy[key] = {names.get(name, name): size for name, size in copy[key].items()}
        elif key == "players":
            copy[key] = [names.get(name, name) for name in copy[key]]
        else:
            copy[key] = names.get(copy[key], copy[key])
    return cast(NobsLine, copy)


def lays_card(line: Line) -> bool:
    return "place" in line and not line.get("foul")
