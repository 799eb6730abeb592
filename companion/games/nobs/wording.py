"""Nobs in plain words."""

from companion.rules.log import Line
from companion.rules.nobs.board import OPPOSITE, Board, Placement, neighbours
from companion.rules.nobs.cards import Card, Edge, Kind
from companion.rules.nobs.game import Ending, Nobs
from companion.rules.nobs.moves import read_placement
from companion.rules.nobs.placing import Fault, Reason, Verdict
from companion.table.wording import coming_or_going, counted, listed

_REASONS = {
    Reason.GAME_OVER: "The game is over.",
    Reason.CELL_TAKEN: "There is a card there already.",
    Reason.ALREADY_PLAYED: "Every card like this is already on the board.",
    Reason.FIRST_MUST_BE_BALLS: "The first card must be balls.",
    Reason.COLOUR_MISMATCH: "Two different colours touch.",
    Reason.CONNECTOR_ON_BLANK: "A connector touches a blank edge.",
    Reason.NOT_CONNECTED: "It joins no open connector.",
    Reason.NOB_STILL_OPEN: "New balls have to wait until every nob is finished.",
    Reason.NOT_ADJACENT: "New balls must share a side with the board.",
    Reason.MUST_FINISH_WITH_HEAD: "A last card must be a head that finishes its nob.",
    Reason.BAD_TARGET: "The Asshole's victim must be another player who is still in.",
    Reason.STALEMATE_NOT_ALLOWED: "A stalemate cannot be called now.",
    Reason.NO_ROOM: "I count no seat or no pile for a newcomer. Has somebody left, or is a count wrong?",
}
_PLAIN_LINES = {
    "victim": "{} was the Asshole's victim",
    "penalty": "{} picked up a penalty card",
    "turn": "The turn was given to {}",
    "seat": "{}'s seat was confirmed",
    "stalemate": "Stalemate was called",
    "blue_balls": "Blue balls: play went on",
    "confirmed": "The result was confirmed",
}
_PLACES = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_STALEMATES = {
    Ending.NOTHING_FITS: "Stalemate: no card that is left fits anywhere.",
    Ending.ALL_STUCK: "Stalemate: nobody can play and the pile is empty.",
    Ending.CALLED: "Stalemate was called.",
}


def card_name(card: Card) -> str:
    if card.name or not card.id:
        return card.name or "a card"
    if card.kind is Kind.ASSHOLE:
        return "the Asshole"
    colours = "-".join(dict.fromkeys(edge for edge in card.edges if edge is not Edge.BLANK))
    name = f"{colours} {card.kind}".strip() + (f" ({card.action})" if card.action else "")
    return name if card.kind is Kind.BALLS else f"{'an' if name[0] in 'aeiou' else 'a'} {name}"


def played(player: str | None, placement: Placement) -> str:
    return f"{player or 'Somebody'} played {card_name(placement.card)}"


def fault_text(board: Board, placement: Placement | None, fault: Fault) -> str:
    if placement and fault.side is not None and fault.cell == placement.cell:
        other = board.cards.get(dict(neighbours(placement.cell))[fault.side])
        if other:
            mine, theirs = placement.edges[fault.side], other.edges[OPPOSITE[fault.side]]
            return f"Its {mine} {fault.side.name.lower()} edge touches {theirs}."
    return _REASONS[fault.reason]


def verdict_text(board: Board, placement: Placement | None, verdict: Verdict) -> str:
    return " ".join(fault_text(board, placement, fault) for fault in verdict.faults)


def ending_text(game: Nobs) -> str:
    if game.ending in _STALEMATES:
        return _STALEMATES[game.ending]
    return "Everyone is out." if not game.still_in else f"{game.players[game.finished[0]]} is out of cards."


def went_out(game: Nobs) -> str:
    return f"{game.players[game.finished[-1]]} is out {_PLACES[min(len(game.finished), len(_PLACES)) - 1]}"


def outcome(before: Nobs, after: Nobs) -> list[str]:
    """What a move settled, beyond itself."""
    said = [went_out(after)] if len(after.finished) > len(before.finished) else []
    if not before.ending and after.ending in (Ending.NOTHING_FITS, Ending.ALL_STUCK):
        said.append(ending_text(after).rstrip("."))
    return said


def draws(game: Nobs) -> list[str]:
    drawn, said = game.effects.draws, []
    for count in sorted({count for _, count in drawn}):
        who = listed([game.players[player] for player, cards in drawn if cards == count])
        said.append(f"{who}: pick up {'one' if count == 1 else count}")
    return said


def changes_of_turn(game: Nobs) -> list[str]:
    effects, names, said = game.effects, game.players, []
    if effects.skipped is not None and len(game.still_in) > 1:
        said.append(f"{names[effects.skipped]}: miss a go")
    if effects.reversed and len(game.still_in) > 2:
        said.append("Play now goes the other way")
    return said


def tasks(game: Nobs, *, drawn: bool) -> list[str]:
    """What the latest move leaves people to do or to know. `drawn` if it was a draw that the camera saw."""
    names, said = game.players, ([] if drawn else draws(game)) + changes_of_turn(game)
    if last := [names[player] for player, hand in enumerate(game.hands) if hand == 1]:
        said.append(f"{listed(last)} {'is' if len(last) == 1 else 'are'} on their last card")
    return [] if game.ending else said


def out_of_turn(player: str, passed_over: str) -> str:
    return f"That card came from {player}'s seat, but it was {passed_over}'s go."


def reminder(debtors: list[str]) -> str:
    return f"{listed(debtors)}: you still owe a card"


def what_to_play(game: Nobs) -> str:
    if not game.board.cards:
        return "lay balls to start"
    if game.on_last_card:
        return "finish a nob with a head, or pick up"
    return "start a new nob with balls" if game.board.needs_balls else "match an open connector"


def narrate(before: Nobs, line: Line, after: Nobs) -> str:
    if "place" in line:
        return _narrate_card(before, line, after)
    if "cannot_play" in line:
        drawn = before.pile - after.pile
        return f"{before.next or 'Somebody'} could not play" + (f" and picked up {drawn}" if drawn else "")
    if "hand" in line:
        return f"{line['of']}'s hand was set to {counted(line['hand'], 'card')}"
    if "hands" in line:
        return (
            f"The hands were counted: {', '.join(f'{name} {size}' for name, size in line['hands'].items())}"
        )
    if "players" in line:
        return f"{listed(line['players'])} sat down"
    if "join" in line or "leave" in line:
        return coming_or_going(line)
    return next(text.format(line[action]) for action, text in _PLAIN_LINES.items() if action in line)


def _narrate_card(before: Nobs, line: Line, after: Nobs) -> str:
    placement = read_placement(line, before.deck)
    if after.board is before.board:
        return f"{line.get('by') or before.next or 'Somebody'} tried {card_name(placement.card)}"
    if line.get("mended"):
        return f"{played(before.next, placement)}, which stays down after a correction"
    return played(before.next, placement) + (", which the table let stand" if line.get("accepted") else "")


def reasons_text(reasons: tuple[str, ...]) -> str:
    return " ".join(_REASONS[Reason(reason)] for reason in reasons)
