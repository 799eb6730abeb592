"""The referee's calls as `companion watch` prints them."""

from typing import Any

from companion.games.nobs import wording
from companion.games.nobs.referee import Call
from companion.rules.match import Match
from companion.rules.nobs.board import Board
from companion.rules.nobs.game import Nobs
from companion.rules.nobs.moves import lays_card
from companion.table.commands import Question
from companion.table.room import Report


def report_call(call: Call, board: Board) -> Report:
    placement = call.placement
    fields: dict[str, Any] = {
        "event": call.event,
        "id": placement and placement.card.id,
        "cell": list(call.cell),
    }
    card = f"{wording.card_name(placement.card)} ({placement.card.id})" if placement else "a card"
    said = f"{card} at {list(call.cell)}"
    if call.player:
        fields["by"], said = call.player, f"{said}, by {call.player}"
    if call.event == "removed":
        return Report(fields, f"lifted  {said}")
    if not (call.event == "placed" and placement and call.verdict):
        return Report(fields | {"why": call.status}, f"unsure  {said}: {call.status}")
    verdict = call.verdict
    fields |= {"rotation": placement.rotation, "legal": verdict.legal, "reasons": list(verdict.reasons)}
    if verdict.legal:
        return Report(fields, f"legal   {said}")
    return Report(fields, f"FOUL    {said}: {wording.verdict_text(board, placement, verdict)}")


def report_draw(player: str, seen: bool) -> Report:
    return Report(
        {"event": "drew", "by": player, "seen": seen}, f"drew    {player}{'' if seen else ', unseen'}"
    )


def report_question(asked: Question) -> Report:
    return Report(
        {"event": "asked", "text": asked["text"], "about": asked["about"]}, f"asked   {asked['text']}"
    )


def report_summary(match: Match[Nobs]) -> Report:
    game = match.game
    played_by = [
        before.next for before, line in zip(match.states, match.lines, strict=False) if lays_card(line)
    ]
    hands = ", ".join(f"{name} {hand}" for name, hand in zip(game.players, game.hands, strict=True))
    if game.next:
        turn = f"{game.next} is next."
    else:
        turn = wording.ending_text(game) if game.players else "No arms were seen."
    return Report(
        {
            "event": "summary",
            "next": game.next,
            "hands": list(game.hands),
            "pile": game.pile,
            "played_by": played_by,
        },
        f"summary {turn} Hands: {hands}. Pile: {game.pile}.",
    )
