"""Cards that lie on one grid, and what it takes to believe in them."""

from dataclasses import dataclass, field

from vision.cards.frontier import Frontier
from vision.cards.lattice import Lattice
from vision.cards.poses import axes_of, side_of, squareness
from vision.cards.reading import Match
from vision.sightings import Cell

CROWD = 4  # so many different cards on one grid prove each other
# What proves a card without such company.
CONVINCING = 0.965  # a score that only a card at its true size reaches
LIKELY = 0.88  # a score that is enough when no other card comes close
PROVING_DETAIL = 0.88  # line work this close is enough even in doubtful colours
LONE_SIDE = 45  # pixels: on less, the icons on a phone pass for cards
# A fan of card backs passes for tubes, but only with both poor line work and a squashed outline.
FAIR_DETAIL, FAIR_SQUARENESS = 0.8, 0.88
LONE_SQUARENESS = 0.7  # as seen from 45 degrees; folds of a sleeve match only when squashed further


@dataclass
class Group:
    lattice: Lattice = field(default_factory=Lattice)
    frontier: Frontier = field(default_factory=Frontier)
    cards: dict[Cell, Match] = field(default_factory=dict)

    def is_beyond_doubt(self) -> bool:
        """Whether these are cards at their true size, and not a pattern or parts of larger cards."""
        crowd = len({each.guesses[0].card for each in self.cards.values() if each.sure}) >= CROWD
        return crowd or any(each.fit.score >= CONVINCING for each in self._square())

    def is_plausible(self) -> bool:
        """Enough, once no other size has done better."""
        return self.is_beyond_doubt() or any(map(_stands_alone, self._square()))

    def _square(self) -> list[Match]:
        return [each for each in self.cards.values() if squareness(axes_of(each.pose)) >= LONE_SQUARENESS]


def _stands_alone(card: Match) -> bool:
    fair = card.fit.detail >= FAIR_DETAIL or squareness(axes_of(card.pose)) >= FAIR_SQUARENESS
    proven = card.fit.detail >= PROVING_DETAIL or (card.sure and card.fit.score >= LIKELY and fair)
    return proven and side_of(card.pose) >= LONE_SIDE
