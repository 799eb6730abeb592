"""Finds a known board again after the camera or the cards have moved."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from vision.cards.poses import Array, project
from vision.sightings import Sighting
from vision.tracking.belief import Spot
from vision.tracking.board import Board
from vision.tracking.grid import perspective, sides_apart, turned
from vision.tracking.reader import DeckReader

ENOUGH_CARDS = 3  # two cards can lie the same way in two different games; three hardly ever
ENOUGH_SHARE = 0.4  # of the cards that could have matched

Pairs = list[tuple[Spot, Sighting]]


def register(board: Board, found: Sequence[Sighting], deck: DeckReader) -> dict[Spot, Array] | None:
    """Where each card of the board now lies, if those that were found are the same board."""
    pairs = _best_match(board, [each for each in found if each.sure and not each.askew], deck)
    known = len(board.cards)
    if not pairs or len(pairs) < max(min(ENOUGH_CARDS, known / 2), ENOUGH_SHARE * min(known, len(found))):
        return None
    fit = perspective([spot.corners for spot, _ in pairs], [card.corners for _, card in pairs])
    expected = {spot: project(fit, np.array(spot.corners)) for spot in board.cards.values()}
    return expected | {spot: np.array(card.corners) for spot, card in pairs}


def _best_match(board: Board, found: Sequence[Sighting], deck: DeckReader) -> Pairs:
    """The most cards that one turn and shift of the grid pairs with known ones of the same meaning."""
    by_meaning: dict[Hashable, list[Spot]] = defaultdict(list)
    for spot in board.cards.values():
        by_meaning[deck.meaning(spot.sighting)].append(spot)
    fits: dict[tuple[int, int, int], Pairs] = defaultdict(list)
    for turns in range(4):
        for card in (turned(each, turns) for each in found):
            for spot in by_meaning[deck.meaning(card)]:
                column, row = spot.sighting.cell
                fits[turns, column - card.cell[0], row - card.cell[1]].append((spot, card))
    # One card alone cannot show that the camera has turned: far more likely, the card has.
    likely = [pairs for pairs in fits.values() if len(pairs) > 1 or _merit(pairs)[1]]
    return max(likely, key=_merit, default=[])


def _merit(pairs: Pairs) -> tuple[int, bool, float]:
    """How many pairs there are, whether they face the same way, and how little they have moved."""
    spot, card = pairs[0]
    was, now = (complex(*np.subtract(each.corners[1], each.corners[0])) for each in (spot, card))
    return len(pairs), bool(abs(np.angle(now / was)) < np.pi / 4), -sides_apart(spot.sighting, card)
