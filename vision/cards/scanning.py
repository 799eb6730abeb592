"""Finds every card in a picture: seeds on one, grows outward cell by cell, then looks for strays."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from vision.cards import doubt
from vision.cards.frontier import Frontier
from vision.cards.lattice import Lattice
from vision.cards.lighting import NEIGHBOURS, Lighting, Swatch
from vision.cards.poses import Array, Pose, centre_of, project, side_of, similarity
from vision.cards.reading import ANYWHERE, Match, Patch
from vision.cards.seeds import QUICK, THOROUGH, Pyramid, Seed, Seeder
from vision.cards.templates import Templates
from vision.sightings import Cell, Image

Box = tuple[int, int, int, int]  # left, top, width, height

CONVINCING = 0.965  # a seed's score that only a card at its true size reaches
PROMISING = 0.62  # the least that is worth a close reading
FIRST_SEEDS = 6  # read closely before the best is grown from
SEED_SCORE = 0.72  # the least to grow from
LONE_SCORE = 0.86  # the least that proves a card when no others are found with it
CROWD = 4  # so many cards on one grid prove each other
OVERLAP = 0.7  # card sides between centres; any nearer and two readings are of the same spot
SIZE_RANGE = 1.35  # how much larger or smaller than the cards found a stray can look


@dataclass
class Group:
    """Cards that lie on one grid."""

    lattice: Lattice = field(default_factory=Lattice)
    cards: dict[Cell, Match] = field(default_factory=dict)
    frontier: Frontier = field(default_factory=Frontier)


class Scan:
    def __init__(
        self, deck: Templates, seeder: Seeder, image: Image, box: Box, swatches: Sequence[Swatch] = ()
    ) -> None:
        self._deck, self._seeder, self._image, self._given = deck, seeder, image, list(swatches)
        left, top, width, height = self._box = box
        self._pyramid = Pyramid(image[top : top + height, left : left + width])
        self._groups: list[Group] = []
        self._matches: list[Match] = []
        self._centres: Array = np.empty((0, 2))

    def run(self, sides: Sequence[float]) -> list[Group]:
        """Look for cards of these sizes, in this order."""
        if self._find_first(sides, QUICK) or self._find_first(sides, THOROUGH):
            while self._find_strays():
                pass
        unknown: list[Match] = []
        for group in self._groups:
            self._settle(group, unknown)
        return self._groups

    def _seeds(self, side: float, places: int) -> list[Seed]:
        to_box, from_box = similarity(-self._box[0], -self._box[1]), similarity(*self._box[:2])
        seeds = self._seeder.seeds(
            self._pyramid, side, [to_box @ each.pose for each in self._matches], places
        )
        return [Seed(each.score, from_box @ each.pose) for each in seeds if each.score > PROMISING]

    def _find_first(self, sides: Sequence[float], places: int) -> bool:
        seeds: list[Seed] = []
        for side in sides:
            if places == THOROUGH and self._pyramid.places(side) <= QUICK:
                continue
            fresh = sorted(self._seeds(side, places), key=lambda seed: -seed.score)
            if self._plant_best([each for each in fresh[:2] if each.score > CONVINCING]):
                return True
            seeds += fresh
        return self._plant_best(sorted(seeds, key=lambda seed: -seed.score)[:FIRST_SEEDS])

    def _plant_best(self, seeds: Sequence[Seed]) -> bool:
        matches = [match for seed in seeds if (match := self._read_seed(seed))]
        for match in sorted(matches, key=lambda each: -each.fit.score):
            group = self._grow(match)
            proven = any(each.named and each.fit.score >= LONE_SCORE for each in group.cards.values())
            if proven or len({each.guesses[0].card for each in group.cards.values()}) >= CROWD:
                self._groups.append(group)
                return True
            self._matches, self._centres = [], self._centres[:0]
        return False

    def _find_strays(self) -> bool:
        before = len(self._groups)
        sides = [side_of(each.pose) for each in self._matches]
        smallest, largest = min(sides), max(sides)
        count = int(np.log(largest / smallest) / np.log(SIZE_RANGE)) + 1
        seeds = [
            seed
            for side in np.geomspace(smallest, largest, 2 * count + 1)[1::2]
            for seed in self._seeds(side, THOROUGH)
        ]
        for seed in sorted(seeds, key=lambda each: -each.score):
            in_range = smallest / SIZE_RANGE < side_of(seed.pose) < largest * SIZE_RANGE
            if not in_range or self._taken(seed.pose):
                continue
            if doubt.strangeness(seed.score, self._lighting(seed.pose)) > 2 * doubt.STRANGENESS[0]:
                continue
            match = self._read_seed(seed)
            if match and match.named and not self._taken(match.pose):
                self._groups.append(self._grow(match))
        return len(self._groups) > before

    def _read_seed(self, seed: Seed) -> Match | None:
        match = Patch(self._deck, self._image, seed.pose).read(self._lighting(seed.pose), ANYWHERE)
        if match and match.fit.score > PROMISING and match.confidence < 0.99:
            # The seed may have fitted another card's shape, so start afresh from the better pose.
            match = Patch(self._deck, self._image, match.pose).read(self._lighting(seed.pose), ANYWHERE)
        return match if match and doubt.is_card(match.fit) and match.fit.score >= SEED_SCORE else None

    def _lighting(self, pose: Pose) -> Lighting:
        distances = ((self._centres - centre_of(pose)) ** 2).sum(axis=1)
        return Lighting(
            [self._matches[k].swatch for k in np.argsort(distances)[:NEIGHBOURS]] or self._given,
            self._centres,
        )

    def _taken(self, pose: Pose) -> bool:
        return _overlaps(pose, self._centres)

    def _read(self, pose: Pose) -> Match | None:
        (x, y), (left, top, width, height) = centre_of(pose), self._box
        if not (left <= x < left + width and top <= y < top + height) or self._taken(pose):
            return None
        return Patch(self._deck, self._image, pose).read(self._lighting(pose))

    def _keep(self, group: Group, cell: Cell, match: Match) -> None:
        group.cards[cell] = match
        group.lattice.add(cell, match.pose)
        group.frontier.fill(cell)
        self._matches.append(match)
        self._centres = np.vstack([self._centres, centre_of(match.pose)])

    def _grow(self, seed: Match) -> Group:
        """Read outward from a card, always at the cell whose place the cards so far fix best."""
        group = Group()
        self._keep(group, (0, 0), seed)
        while (cell := group.frontier.next()) is not None:
            match = self._read(group.lattice.expected(cell))
            if match and match.named and doubt.is_card(match.fit):
                self._keep(group, cell, match)
            elif match:
                group.frontier.doubt(cell)
        return group

    def _settle(self, group: Group, unknown: list[Match]) -> None:
        """Read the doubtful cards again, now that all their neighbours can show the place and the light."""
        for cell, match in list(group.cards.items()):
            if match.confidence < doubt.SURE and len(self._matches) > 1:
                again = Patch(self._deck, self._image, group.lattice.expected(cell)).read(
                    self._lighting(match.pose)
                )
                if again and again.fit.score > match.fit.score - 0.02:
                    group.cards[cell] = again
        for cell in sorted(group.frontier.doubtful):
            found = self._read(group.lattice.expected(cell))
            if found and not _overlaps(
                found.pose, np.reshape([centre_of(each.pose) for each in unknown], (-1, 2))
            ):
                group.cards[cell] = found
                unknown.append(found)


def _overlaps(pose: Pose, centres: Array) -> bool:
    return bool((np.abs(project(np.linalg.inv(pose), centres)).max(axis=1) < OVERLAP).any())
