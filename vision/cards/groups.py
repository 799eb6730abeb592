"""Cards that lie on one grid: which cell to read next, and what it takes to believe in them."""

from collections import Counter
from dataclasses import dataclass, field

from vision.cards.lattice import Lattice
from vision.cards.poses import axes_of, side_of, squareness
from vision.cards.reading import CardMatch
from vision.sightings import Cell

CROWD = 4  # so many different cards on one grid prove each other
# What proves a card without such company.
CONVINCING = 0.965  # a score that only a card at its true size reaches
LIKELY = 0.88  # enough as the score of a sure card, or as the match of line work in doubtful colours
LONE_SIDE = 45  # pixels: on less, the icons on a phone pass for cards
# A fan of card backs passes for tubes, but only with both poor line work and a squashed outline.
FAIR_DETAIL, FAIR_SQUARENESS = 0.8, 0.88
LONE_SQUARENESS = 0.7  # as seen from 45 degrees; folds of a sleeve match only when squashed further

# A card supports the cells around it: it fixes the place of one at its side far better than at its corner.
SIDE, CORNER = 3, 1
MOST_CELLS = 3000  # read around one group: towards the horizon, a picture holds cells without end
AROUND = {(x, y): CORNER if x and y else SIDE for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y}


class Frontier:
    """The cells around a growing group, offered best supported first."""

    def __init__(self) -> None:
        self.doubtful: set[Cell] = set()  # cells that seem to hold some card
        self.filled: set[Cell] = set()  # cells with a named, face-up card
        self.passed_over: set[Cell] = set()  # cells with a card's colours, but too like their surroundings
        self._support: Counter[Cell] = Counter()
        self._tried: dict[Cell, int] = {}  # the support that each cell had when it was last read
        self._waiting: set[Cell] = set()

    def fill(self, cell: Cell) -> None:
        self.filled.add(cell)
        self.doubtful.discard(cell)
        self._offer_around(cell, AROUND)

    def doubt(self, cell: Cell) -> None:
        """An unknown card fixes nothing, but the board may carry on beyond it."""
        self.doubtful.add(cell)
        self._offer_around(cell, {step: 0 for step, weight in AROUND.items() if weight == SIDE})

    def offer_passed_over(self) -> None:
        self._waiting |= self.passed_over - self.filled - self.doubtful

    def next(self) -> Cell | None:
        if not self._waiting or len(self._tried) >= MOST_CELLS:
            return None
        cell = max(self._waiting, key=lambda each: (each not in self._tried, self._support[each], each))
        self._waiting.remove(cell)
        self._tried[cell] = self._support[cell]
        return cell

    def _offer_around(self, middle: Cell, weights: dict[Cell, int]) -> None:
        for (x, y), weight in weights.items():
            cell = middle[0] + x, middle[1] + y
            self._support[cell] += weight
            if cell not in self.filled and self._worth_reading(cell):
                self._waiting.add(cell)

    def _worth_reading(self, cell: Cell) -> bool:
        if cell not in self._tried:
            return True
        tried = self._tried[cell]
        return self._support[cell] >= tried + SIDE and (cell in self.doubtful or tried < SIDE)


@dataclass
class Group:
    lattice: Lattice = field(default_factory=Lattice)
    frontier: Frontier = field(default_factory=Frontier)
    cards: dict[Cell, CardMatch] = field(default_factory=dict)

    def is_beyond_doubt(self) -> bool:
        """Whether these are cards at their true size, and not a pattern or parts of larger cards."""
        crowd = len({each.guesses[0].card for each in self.cards.values() if each.sure}) >= CROWD
        return crowd or any(each.fit.score >= CONVINCING for each in self._square())

    def is_plausible(self) -> bool:
        """Enough, once no other size has done better."""
        return self.is_beyond_doubt() or any(map(_stands_alone, self._square()))

    def _square(self) -> list[CardMatch]:
        return [each for each in self.cards.values() if squareness(axes_of(each.pose)) >= LONE_SQUARENESS]


def _stands_alone(card: CardMatch) -> bool:
    fair = card.fit.detail >= FAIR_DETAIL or squareness(axes_of(card.pose)) >= FAIR_SQUARENESS
    proven = card.fit.detail >= LIKELY or (card.sure and card.fit.score >= LIKELY and fair)
    return proven and side_of(card.pose) >= LONE_SIDE
