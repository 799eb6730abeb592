"""Hints and the must-play challenge: whether any of a hand's cards fits, and where."""

from companion.games.nobs.describing import describe_card
from companion.games.nobs.wording import card_name
from companion.rules.nobs.game import Nobs
from companion.rules.nobs.moves import read_card
from companion.rules.nobs.placing import legal_plays
from companion.table.commands import Answer, RefusedError
from companion.table.wording import counted, listed

LARGEST_HAND = 80


def find_hints(game: Nobs, card_ids: object, holders_turn: Nobs) -> Answer:
    """`holders_turn` is the game when it was, or is, the turn of whoever holds the cards."""
    if not isinstance(card_ids, list) or not 0 < len(card_ids) <= LARGEST_HAND:
        raise RefusedError("bad-input", f"Pick 1 to {LARGEST_HAND} cards.")
    hand = dict.fromkeys(read_card(card_id, game.deck) for card_id in card_ids)
    # The cards that are shown are in a hand, whatever the record believes about their copies.
    terms = {
        "last_card": holders_turn.on_last_card and len(card_ids) == 1,
        "balls_may_join": game.house_rules.balls_may_join,
        "count_copies": False,
    }
    plays = [play for card in hand for play in legal_plays(game.board, card, **terms)]
    if not plays:
        fits = (
            play for card in hand for play in legal_plays(game.board, card, **terms | {"last_card": False})
        )
        if barred := [describe_card(play) for play in fits]:
            text = "It fits, but a last card must be a head that finishes its nob."
            return {"plays": [], "barred": barred, "text": text}
        return {"plays": [], "text": "Nothing fits, so picking up is right."}
    names = list(dict.fromkeys(card_name(play.card) for play in plays))
    places = counted(len({play.cell for play in plays}), "place")
    text = f"There is a play: {listed(names)}, in {places}."
    if game.on_last_card and not terms["last_card"] and len(card_ids) == 1:
        text += f" As {game.next}'s last card, it would have to finish a nob."
    return {"plays": [describe_card(play) for play in plays], "text": text}
