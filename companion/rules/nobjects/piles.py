"""The three face-down decks, for a game in which the companion deals."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from companion.rules.nobjects.cards import ConceptCard, Level

# Where an emptied deck is refilled from, once no card of its own is out of play.
_NEAREST = {
    Level.EASY: (Level.HARD, Level.CHALLENGING),
    Level.HARD: (Level.EASY, Level.CHALLENGING),
    Level.CHALLENGING: (Level.HARD, Level.EASY),
}


@dataclass(frozen=True)
class Piles:
    decks: Mapping[Level, tuple[ConceptCard, ...]]  # top card first
    out_of_play: tuple[ConceptCard, ...] = ()  # guessers' cards, which nobody has read
    kept: tuple[ConceptCard, ...] = ()  # drawers' cards

    @classmethod
    def of(cls, shuffled: Iterable[ConceptCard]) -> "Piles":
        cards = list(shuffled)
        return cls({level: tuple(card for card in cards if card.level is level) for level in Level})

    def draw(self, level: Level) -> tuple[ConceptCard, "Piles"]:
        """The top card of a deck, refilling it first if it is empty."""
        piles = self if self.decks[level] else self._refilled(level)
        card, *rest = piles.decks[level]
        return card, piles._with_deck(level, rest)

    def to_bottom(self, card: ConceptCard) -> "Piles":
        return self._with_deck(card.level, (*self.decks[card.level], card))

    def scored(self, card: ConceptCard) -> "Piles":
        """The drawer keeps the card, and the guesser takes the top challenging card out of play."""
        challenging = self.decks[Level.CHALLENGING]
        piles = self._with_deck(Level.CHALLENGING, challenging[1:])
        return replace(piles, out_of_play=self.out_of_play + challenging[:1], kept=(*self.kept, card))

    def _with_deck(self, level: Level, cards: Iterable[ConceptCard]) -> "Piles":
        return replace(self, decks={**self.decks, level: tuple(cards)})

    def _refilled(self, level: Level) -> "Piles":
        if own := [card for card in self.out_of_play if card.level is level]:
            rest = tuple(card for card in self.out_of_play if card.level is not level)
            return replace(self._with_deck(level, own), out_of_play=rest)
        for nearest in _NEAREST[level]:
            if cards := self.decks[nearest]:
                return self._with_deck(nearest, cards[1:])._with_deck(level, cards[:1])
        # Only a tiny pack gets here. Cards that were read come back last.
        if self.out_of_play:
            return replace(self._with_deck(level, self.out_of_play), out_of_play=())
        return replace(self._with_deck(level, self.kept), kept=())
