"""A game of Nobs as the page is told it."""

import math
from collections.abc import Iterable

from companion.games.nobs import wording
from companion.games.nobs.cell_states import Pending, Status, Undone
from companion.games.nobs.referee import Referee
from companion.rules.match import Match
from companion.rules.nobs.board import Board, Cell, Placement
from companion.rules.nobs.game import Ending, Nobs
from companion.rules.nobs.placing import Verdict
from companion.table.commands import Answer
from companion.table.wording import UNFINISHED, victory
from vision.sightings import Visibility

RECENT_MOVES = 12
SURE_OF_COUNT = 0.95
_STATES = {Status.FOUL: "foul", Status.ASKEW: "askew", Status.WAITING: "waiting"}
_DOUBTS = {
    Status.UNSURE: "I am not sure which card that is.",
    Status.ASKEW: "That card lies between two cells. Straighten it.",
    Status.WAITING: "That card has to wait until I have judged another.",
    Status.COUNT: "That card fits, but not by my count.",
}


def describe(match: Match[Nobs], referee: Referee | None, *, settled: bool, paused: bool) -> Answer:
    """`referee` is None while the camera has no say."""
    game = match.game
    board, last = game.board, game.board.last
    debtors = referee.turns.debtors if referee else []
    first_recent = max(0, len(match.lines) - RECENT_MOVES)
    return {
        "players": [
            {"name": game.players[it], "hand": game.hands[it], "out": not game.hands[it]}
            | {"sure": not (referee and referee.turns.active) or referee.turns.certainty(it) >= SURE_OF_COUNT}
            for it in game.order
        ],
        "next": game.next,
        "winners": list(game.winners) if settled and game.winners else None,
        "prompt": "Refereeing is paused." if paused else _prompt(game, referee, settled),
        "direction": game.direction,
        "pile": game.pile,
        "solo": not game.players,
        "paused": paused,
        "board": [{**describe_card(laid), "last": cell == last} for cell, laid in board.cards.items()],
        "open": [
            {"cell": list(cell), "side": side, "edge": board.cards[cell].edges[side]}
            for cell, side in sorted(board.open_connectors)
        ],
        "pending": _pending(board, referee) if referee else [],
        "disputed": _disputed(board, referee) if referee else [],
        "verdict": _verdict(match, referee),
        "tasks": wording.tasks(game, drawn="inferred" in (match.lines or [{}])[-1])
        + ([wording.reminder(debtors)] if debtors else []),
        "may_call_stalemate": bool(game.next) and game.may_call_stalemate,
        "may_vote_blue_balls": game.ending is Ending.WENT_OUT and len(game.still_in) > 1,
        "finished": [game.players[player] for player in game.finished],
        "moves": [
            {"index": at, "text": _narrated(match, at), "inferred": "inferred" in match.lines[at]}
            for at in range(first_recent, len(match.lines))
        ],
    }


def describe_cover(visibility: Visibility | None, referee: Referee | None) -> Answer | None:
    """Where a hand is in the camera's way."""
    if not (referee and visibility and visibility.why and visibility.cell):
        return None
    cell, cards = referee.ledger.alignment.to_game(visibility.cell), referee.game.board.cards
    nearest = min(cards, key=lambda other: math.dist(cell, other), default=None)
    where = f" It is near {wording.card_name(cards[nearest].card)}." if nearest else ""
    return {"cell": list(cell), "text": f"Move the hand back from the marked place.{where}"}


def describe_card(placement: Placement) -> Answer:
    return {"id": placement.card.id or None, "cell": list(placement.cell), "rotation": placement.rotation}


def describe_faults(board: Board, placement: Placement | None, verdict: Verdict) -> list[Answer]:
    return [
        {
            "reason": fault.reason,
            "cell": fault.cell and list(fault.cell),
            "side": fault.side,
            "text": wording.fault_text(board, placement, fault),
        }
        for fault in verdict.faults
    ]


def _narrated(match: Match[Nobs], at: int) -> str:
    return wording.narrate(match.states[at], match.lines[at], match.states[at + 1])


def _prompt(game: Nobs, referee: Referee | None, settled: bool) -> str:
    if len(game.order) == 1:
        return UNFINISHED
    if settled:
        return f"{wording.ending_text(game)} {victory(game.winners or ())}"
    if game.ending:
        return "Is that the end?" if game.ending is Ending.WENT_OUT else wording.ending_text(game)
    if referee and (needed := _needed_first(referee)):
        return needed
    play = wording.what_to_play(game)
    return f"{game.next}: {play}." if game.next else f"{play.capitalize()}."


def _needed_first(referee: Referee) -> str | None:
    if referee.ledger.disputed:
        return "Put the marked cards back."
    if referee.ledger.all(Undone):
        return "Take the undone card off the table."
    if foul := next(iter(referee.ledger.fouls), None):
        return f"{foul.player}: take that card back, or turn it." if foul.player else "Take that card back."
    return "Straighten the marked card." if referee.ledger.crooked else None


def _pending(board: Board, referee: Referee) -> list[Answer]:
    undone = (state.placement for state in referee.ledger.all(Undone).values())
    lifts = [{**describe_card(laid), "state": "lift", "faults": []} for laid in undone]
    crooked = [
        {**describe_card(board.cards[cell]), "state": "askew", "faults": []}
        for cell in referee.ledger.crooked
    ]
    return [*(_pending_card(board, card) for card in _open_cards(referee)), *lifts, *crooked]


def _open_cards(referee: Referee) -> list[Pending]:
    """Cards that have had no verdict: unnamed moves, then those that are not moves yet."""
    unread = referee.ledger.unread.items()
    unnamed = {cell: Pending(seen, 0, status=Status.of_unread(seen)) for cell, seen in unread}
    return list((unnamed | referee.ledger.pending).values())


def _pending_card(board: Board, card: Pending) -> Answer:
    known = card.placement or card.seen.placement
    return {
        **(describe_card(known) if known else {"id": None, "cell": list(card.seen.cell), "rotation": 0}),
        "state": _STATES.get(card.status, "unsure"),
        "faults": describe_faults(board, known, card.verdict) if card.status is Status.FOUL else [],
    }


def _disputed(board: Board, referee: Referee) -> list[Answer]:
    found = {cell: seen.placement for cell, seen in referee.ledger.seen.items()}
    return [
        {
            "cell": list(cell),
            "expected": describe_card(board.cards[cell]),
            "seen": describe_card(other) if (other := found.get(cell)) else None,
        }
        for cell in referee.ledger.disputed
    ]


def _verdict(match: Match[Nobs], referee: Referee | None) -> Answer | None:
    board = match.game.board
    cards = _open_cards(referee) if referee else []
    waiting = [card for card in cards if card.seen.cell == board.last or card.seen.cell not in board.unnamed]
    if card := min(waiting, key=lambda card: card.status is not Status.FOUL, default=None):
        if card.status is not Status.FOUL:
            return _call("unsure", _DOUBTS[card.status], card.seen.cell)
        text = wording.verdict_text(board, card.placement, card.verdict)
        return _call("foul", text, card.seen.cell, describe_faults(board, card.placement, card.verdict))
    if referee and (names := referee.turns.out_of_turn) and board.last:
        return _call("unsure", wording.out_of_turn(*names), board.last)
    if match.lines and "place" in match.lines[-1]:
        return _call("legal", f"{_narrated(match, len(match.lines) - 1)}.", match.lines[-1]["cell"])
    return None


def _call(state: str, text: str, cell: Cell, faults: Iterable[Answer] = ()) -> Answer:
    return {"state": state, "text": text, "cell": list(cell), "faults": list(faults)}
