"""Made-up decks in the rulebook's proportions, for trying vision on art that it has never seen."""

import random
from dataclasses import dataclass

import numpy as np

from companion.rules.nobs.cards import ROTATIONS, RULEBOOK_TALLY, Action, Card, Edge, Edges, Kind
from companion.simulator.art import STYLES, draw_card
from companion.simulator.things import card_back
from vision.sightings import Image, Reference

COLOURS = (Edge.PINK, Edge.GREEN, Edge.ORANGE, Edge.CYAN)
BLANK, WILD = Edge.BLANK, Edge.WILD
SHAFT_SHAPES = ((0, 2), (0, 2), (0, 1), (0, 1), (0, 1), (0, 1, 3))  # the sides that have connectors
SPECIALS: tuple[tuple[Kind, Edges, Action | None], ...] = (
    (Kind.ASSHOLE, (BLANK, BLANK, BLANK, BLANK), None),
    (Kind.BALLS, (WILD, BLANK, BLANK, BLANK), None),
    (Kind.BALLS, (WILD, BLANK, BLANK, BLANK), Action.ALL_DRAW),
    (Kind.HEAD, (WILD, BLANK, BLANK, BLANK), None),
    (Kind.HEAD, (WILD, WILD, WILD, WILD), None),
    (Kind.SHAFT, (WILD, BLANK, WILD, BLANK), None),
    (Kind.SHAFT, (Edge.PINK, BLANK, Edge.CYAN, BLANK), Action.SKIP),
    (Kind.SHAFT, (Edge.GREEN, Edge.ORANGE, BLANK, BLANK), Action.REVERSE),
)


@dataclass(frozen=True)
class MadeUpDeck:
    """Cards and their pictures."""

    cards: tuple[Card, ...]
    pictures: dict[str, Image]

    def references(self) -> list[Reference]:
        """What vision is told about the deck, its back included."""
        references = [Reference("back", card_back(), ignored=True)]
        for card in self.cards:
            first, second, third, fourth = (card.meaning(rotation) for rotation in ROTATIONS)
            references.append(Reference(card.id, self.pictures[card.id], (first, second, third, fourth)))
        return references


def make_deck(style: str = "cartoon", seed: int = 0, packs: int = 1) -> MadeUpDeck:
    """74 cards for each of `packs`, drawn in one of `art.STYLES`."""
    chance = random.Random(seed)
    designs = [design for _ in range(packs) for design in _designs(chance)]
    cards = tuple(Card(f"s{number:02}", *design) for number, design in enumerate(designs))
    brush = np.random.default_rng(seed)
    return MadeUpDeck(cards, {card.id: draw_card(card, STYLES[style], brush) for card in cards})


def _designs(chance: random.Random) -> list[tuple[Kind, Edges, Action | None]]:
    designs = list(SPECIALS)
    for kind, tally in RULEBOOK_TALLY.items():
        for index in range(tally - sum(special[0] is kind for special in SPECIALS)):
            edges = [BLANK] * 4
            for side in chance.choice(SHAFT_SHAPES) if kind is Kind.SHAFT else ():
                edges[side] = chance.choice(COLOURS)
            edges[0] = COLOURS[index % 4]
            designs.append((kind, (edges[0], edges[1], edges[2], edges[3]), None))
    return designs
