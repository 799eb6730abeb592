"""Everything worth telling the owner about a deck that loads."""

from companion.decks.deck import Deck
from companion.decks.look_alikes import TOO_ALIKE, Pair, closest_pairs
from companion.decks.references import references_of
from companion.decks.tally import edge_warnings, tally_warnings

_LISTED_PAIRS = 100


def check_deck(deck: Deck) -> list[str]:
    """Warnings, as sentences. Raises DeckError if any picture cannot be read."""
    alike = [pair for pair in closest_pairs(references_of(deck)) if pair.difference < TOO_ALIKE]
    warnings = [
        *tally_warnings(deck.cards),
        *edge_warnings(deck.cards),
        *map(_describe, alike[:_LISTED_PAIRS]),
    ]
    if len(alike) > _LISTED_PAIRS:
        warnings.append(f"{len(alike) - _LISTED_PAIRS:,} more pairs look too alike.")
    return warnings


def _describe(pair: Pair) -> str:
    if pair.first == pair.second:
        return (
            f"Card {pair.first} looks too much the same turned {pair.rotation} degrees, but its edges change."
        )
    turned = f" (with {pair.second} turned {pair.rotation} degrees)" if pair.rotation else ""
    return f"Cards {pair.first} and {pair.second} mean different things but look too alike{turned}."
