"""Finds every card in a picture: seeds on one, grows outward cell by cell, then looks for strays."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress
from time import thread_time

import numpy as np

from vision.cards.alignment import Leeway
from vision.cards.confidence import FAIR_SCORE, LEAST_SCORE, NAMED, STRANGE, is_card, strangeness
from vision.cards.features import outline_turn
from vision.cards.groups import CONVINCING, CROWD, LIKELY, Group
from vision.cards.lighting import NEIGHBOURS, Lighting, Swatch, remoteness
from vision.cards.poses import (
    SQUARE,
    Array,
    Pose,
    axes_of,
    centre_of,
    project,
    side_of,
    similarity,
    squareness,
)
from vision.cards.reading import ANYWHERE, IN_A_GRID, REACH, CardMatch, Patch
from vision.cards.seeds import QUICK, THOROUGH, WIDE, Effort, Halvings, Seed, Seeder
from vision.cards.templates import Templates
from vision.sightings import Cell, Image

Box = tuple[int, int, int, int]  # left, top, width, height

SMALLEST_CARD = 32  # pixels: on less, a dot or a flower passes for a card
AS_GOOD = 0.02  # two readings whose scores are this close fit equally well
FIRST_SEEDS = 6  # read closely before the best is grown from
OVERLAP = 0.7  # card sides between centres; any nearer and two readings are of the same spot
SAME_SHAPE = 0.78  # the least squareness of a stray, as seen from the nearest card
SIZE_RANGE = 1.35  # how much larger or smaller than the cards found a stray can look


class _Spots:
    """Where cards lie in the picture."""

    def __init__(self) -> None:
        self.centres: Array = np.empty((0, 2))
        self.corners: Array = np.empty((0, 4, 2))

    def add(self, pose: Pose) -> None:
        self.centres = np.vstack([self.centres, centre_of(pose)])
        self.corners = np.vstack([self.corners, [project(pose, SQUARE)]])

    def near(self, pose: Pose, sides: float = OVERLAP) -> bool:
        return bool((np.abs(project(np.linalg.inv(pose), self.centres)).max(axis=1) < sides).any())


class Scan:
    """One search of one picture. `swatches` stand in for neighbours until it has found cards of its own."""

    def __init__(
        self, deck: Templates, seeder: Seeder, image: Image, box: Box, swatches: Sequence[Swatch]
    ) -> None:
        self._deck, self._seeder, self._image, self._given = deck, seeder, image, list(swatches)
        left, top, width, height = self._box = box
        self._halvings = Halvings(image[top : top + height, left : left + width])
        self.seconds: defaultdict[str, float] = defaultdict(float)  # processor time in each stage
        self._groups: list[Group] = []
        self._matches: list[CardMatch] = []
        self._taken, self._barren = _Spots(), _Spots()

    def run(self, sides: Sequence[float]) -> list[Group]:
        """Look for cards of these sizes, in this order."""
        crowded = [side for side in sides if self._halvings.places(side) > QUICK.rarest]
        if self._find_first(sides, QUICK) or self._find_first(crowded, THOROUGH):
            while self._find_strays():
                pass
        for group in self._groups:
            # Among cards not yet read, one that the deck lacks passed for part of a patterned table.
            group.frontier.offer_passed_over()
            self._extend(group)
        admitted = _Spots()
        for group in self._groups:
            self._admit_doubtful(group, admitted)
            self._read_again(group)
            self._doubt_strays(group)
        return self._groups

    def _seeds(self, side: float, effort: Effort) -> list[Seed]:
        started = thread_time()
        to_box, from_box = similarity(-self._box[0], -self._box[1]), similarity(*self._box[:2])
        seeds = self._seeder.seeds(
            self._halvings, side, [to_box @ each.pose for each in self._matches], effort
        )
        self.seconds["looking for strays" if self._groups else "looking for a first card"] += (
            thread_time() - started
        )
        return [Seed(each.score, from_box @ each.pose) for each in seeds if each.score > LEAST_SCORE]

    def _find_first(self, sides: Sequence[float], effort: Effort) -> bool:
        seeds: list[Seed] = []
        for side in sides:
            fresh = _best_first(self._seeds(side, effort))
            if fresh and fresh[0].score > LIKELY:
                match = self._read_seed(fresh[0])
                if match and match.sure and self._plant(match, Group.is_beyond_doubt):
                    return True
            seeds += fresh
        matches = [match for seed in _best_first(seeds)[:FIRST_SEEDS] if (match := self._read_seed(seed))]
        return any(
            self._plant(match, Group.is_plausible)
            for match in sorted(matches, key=lambda each: -each.fit.score)
        )

    def _plant(self, match: CardMatch, proves: Callable[[Group], bool]) -> bool:
        """Grow the first group from this card, and keep it if it proves itself."""
        group = self._grow(match)
        if proves(group):
            self._groups.append(group)
        else:
            self._matches, self._taken = [], _Spots()
        return bool(self._groups)

    def _find_strays(self) -> bool:
        before = len(self._groups)
        sides = [side_of(each.pose) for each in self._matches]
        smallest, largest = np.clip([min(sides), max(sides)], SMALLEST_CARD / SIZE_RANGE, max(self._box[2:]))
        count = int(np.log(largest / smallest) / np.log(SIZE_RANGE)) + 1
        middles = np.geomspace(smallest, largest, 2 * count + 1)[1::2]
        for seed in _best_first([seed for side in middles for seed in self._seeds(side, WIDE)]):
            in_range = smallest / SIZE_RANGE < side_of(seed.pose) < largest * SIZE_RANGE
            if not in_range or not self._is_worth_reading(seed):
                continue
            match = self._read_seed(seed)
            if match and match.named and not self._taken.near(match.pose) and self._lies_flat(match.pose):
                self._groups.append(self._grow(match))
            else:
                self._barren.add(seed.pose)
        return len(self._groups) > before

    def _lies_flat(self, pose: Pose) -> bool:
        """Whether perspective shapes it as it does the nearest card, as it must if both lie on the table."""
        nearest = self._nearest(pose)[0].pose
        return squareness(np.linalg.solve(axes_of(nearest), axes_of(pose))) >= SAME_SHAPE

    def _is_worth_reading(self, seed: Seed) -> bool:
        if self._taken.near(seed.pose) or self._barren.near(seed.pose, REACH):
            return False
        # A seed knows nothing of the light, so it may leave twice as much unexplained as a reading.
        return strangeness(seed.score, self._lighting(seed.pose)) < 2 * STRANGE

    def _read_seed(self, seed: Seed) -> CardMatch | None:
        match = self._read(seed.pose, ANYWHERE)
        if match and is_card(match.fit) and not (match.sure and match.fit.score >= CONVINCING):
            # The seed may have fitted another card's shape, so start afresh from the better pose.
            match = self._read(match.pose, ANYWHERE)
        if (
            match
            and is_card(match.fit)
            and abs(turn := outline_turn(self._image, match.pose)) > IN_A_GRID.turn
        ):
            # A circle fits at any angle, and a diamond is a turned square. The card's outline tells which.
            again = self._read(match.pose @ similarity(angle=turn), ANYWHERE)
            match = again if again and again.fit.score > match.fit.score - AS_GOOD else match
        if match is None or not is_card(match.fit) or self._is_back(match):
            return None
        return match if match.fit.score >= FAIR_SCORE and side_of(match.pose) >= SMALLEST_CARD else None

    def _is_back(self, match: CardMatch) -> bool:
        return self._deck.references[match.guesses[0].card].ignored

    def _nearest(self, pose: Pose, tint: Array | None = None) -> list[CardMatch]:
        tints = np.reshape([each.tint for each in self._matches], (-1, 3))
        distances = remoteness((self._taken.centres - centre_of(pose)) / side_of(pose), tints, tint)
        return [self._matches[index] for index in np.argsort(distances)[:NEIGHBOURS]]

    def _lighting(self, pose: Pose, tint: Array | None = None) -> Lighting:
        # A card that is being read again must not vouch for its own colours.
        centre, apart = centre_of(pose), OVERLAP * side_of(pose)
        others = (
            each for each in self._nearest(pose, tint) if math.dist(centre_of(each.pose), centre) > apart
        )
        return Lighting([each.swatch() for each in others] or self._given, self._taken.corners)

    def _read(self, pose: Pose, leeway: Leeway = IN_A_GRID) -> CardMatch | None:
        return self._inspect(pose, leeway)[0]

    def _inspect(self, pose: Pose, leeway: Leeway) -> tuple[CardMatch | None, bool]:
        """The card here, and whether the spot has the deck's colours though it fits no picture."""
        started = thread_time()
        patch = Patch(self._deck, self._image, pose)
        match = patch.read(self._lighting(pose, patch.tint), leeway)
        self.seconds["reading cards" if match else "ruling out cells"] += thread_time() - started
        return match, patch.card_coloured

    def _read_if_free(self, group: Group, cell: Cell) -> CardMatch | None:
        pose = group.lattice.expected(cell)
        (x, y), (left, top, width, height) = centre_of(pose), self._box
        if not (left <= x < left + width and top <= y < top + height) or self._taken.near(pose):
            return None
        match, card_coloured = self._inspect(pose, IN_A_GRID)
        if card_coloured and not match:
            group.frontier.passed_over.add(cell)
        if match and match.named and math.dist(centre_of(match.pose), (x, y)) > REACH * side_of(pose):
            again = self._read(match.pose)  # part of it lay outside what was read
            return again if again and again.fit.score > match.fit.score else match
        return match

    def _keep(self, group: Group, cell: Cell, match: CardMatch) -> None:
        group.cards[cell] = match
        group.lattice.add(cell, match.pose)
        if not self._is_back(match):  # no board grows from a draw pile
            group.frontier.fill(cell)
        self._matches.append(match)
        self._taken.add(match.pose)

    def _grow(self, seed: CardMatch) -> Group:
        group = Group()
        self._keep(group, (0, 0), seed)
        self._extend(group)
        return group

    def _extend(self, group: Group) -> None:
        """Read outward, always at the cell whose place the cards so far fix best."""
        while (cell := group.frontier.next()) is not None:
            match = self._read_if_free(group, cell)
            if match and (match.sure or (match.named and is_card(match.fit))):
                self._keep(group, cell, match)
            elif match:
                group.frontier.doubt(cell)

    def _read_again(self, group: Group) -> None:
        """Read unsure cards again, now that all their neighbours show the place and the light.

        So are the first few, which had too few neighbours to show that their colours were wrong.
        """
        for order, (cell, match) in enumerate(group.cards.items()):
            if len(self._matches) < 2 or (match.sure and order >= NEIGHBOURS / 2):
                continue
            again = self._read(match.pose if match.sure else group.lattice.expected(cell))
            if again and again.named and not again.sure:  # it may lie crooked
                loose = self._read(again.pose, ANYWHERE)
                if loose and loose.sure and loose.fit.score > again.fit.score + AS_GOOD:
                    again = loose
            if again and (match.sure or again.sure or again.fit.score > match.fit.score - AS_GOOD):
                group.cards[cell] = again
                self._matches = [again if each is match else each for each in self._matches]

    def _doubt_strays(self, group: Group) -> None:
        """A diamond that the deck lacks passes for a square lying askew, or for a smaller card's circle."""
        for cell, match in group.cards.items() if len(group.cards) < CROWD else ():
            side = side_of(match.pose)
            apart = np.hypot(*(self._taken.centres - centre_of(match.pose)).T) / side
            beside = [side_of(each.pose) for each in compress(self._matches, (apart > OVERLAP) & (apart < 2))]
            odd_size = beside and abs(np.median(beside) / side - 1) > IN_A_GRID.shift
            if match.sure and (odd_size or abs(outline_turn(self._image, match.pose)) > np.pi / 6):
                group.cards[cell] = replace(match, confidence=NAMED)

    def _admit_doubtful(self, group: Group, admitted: _Spots) -> None:
        """Last of all, since a stray found since may be what lay half in such a cell."""
        for cell in sorted(group.frontier.doubtful):
            match = self._read_if_free(group, cell)
            if match and not admitted.near(match.pose):
                group.cards[cell] = match
                admitted.add(match.pose)


def _best_first(seeds: Sequence[Seed]) -> list[Seed]:
    return sorted(seeds, key=lambda seed: -seed.score)
