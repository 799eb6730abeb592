"""Finds every card in a picture: seeds on one, grows outward cell by cell, then looks for strays."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.cards.lattice import Lattice
from vision.cards.poses import Pose, axes_of, centre_of, project, side_of, turns_to_upright
from vision.cards.reading import ANYWHERE, Match, read
from vision.cards.seeds import Seeder, pyramid_of
from vision.cards.templates import Templates
from vision.sightings import Cell, Image

AROUND = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]


@dataclass(frozen=True)
class Found:
    cell: Cell
    match: Match
    askew: bool = False


class Scan:
    def __init__(self, deck: Templates, seeder: Seeder, image: Image) -> None:
        self._deck, self._seeder, self._image = deck, seeder, image
        self._pyramid = pyramid_of(image)
        self._groups: list[tuple[Lattice, dict[Cell, Match]]] = []

    def run(self, sides: Sequence[float]) -> list[Found]:
        seeds = []
        for side in sides:
            seeds += self._seeder.seeds(self._pyramid, side)
            if seeds and max(score for score, _ in seeds) > 0.97:
                break
        self._plant(seeds)
        if self._groups:
            side = float(np.median([side_of(each.pose) for each in self._matches()]))
            self._plant(self._seeder.seeds(self._pyramid, side))
        return self._on_one_grid()

    def _matches(self) -> list[Match]:
        return [match for _, group in self._groups for match in group.values()]

    def _plant(self, seeds: list[tuple[float, Pose]]) -> None:
        for score, pose in sorted(seeds, key=lambda seed: -seed[0]):
            known = self._matches()
            needed = max(0.72, 1 - 3 * (1.02 - np.median([each.score for each in known]))) if known else 0.72
            if score < needed - 0.1 or self._taken(pose):
                continue
            if known and not 0.6 < side_of(pose) / side_of(known[0].pose) < 1.6:
                continue
            match = read(self._deck, self._image, pose, ANYWHERE)
            if match and match.score > needed and not self._taken(match.pose):
                self._grow(match)

    def _taken(self, pose: Pose) -> bool:
        centres = np.array([centre_of(each.pose) for each in self._matches()]).reshape(-1, 2)
        return bool((np.abs(project(np.linalg.inv(pose), centres)).max(axis=1) < 0.7).any())

    def _grow(self, seed: Match) -> None:
        lattice, group = Lattice(), dict[Cell, Match]()
        self._groups.append((lattice, group))
        support: Counter[Cell] = Counter()
        tried: dict[Cell, int] = {}
        cell: Cell = (0, 0)
        match: Match | None = seed
        while True:
            if match and match.score > 0.55 and match.contrast > 0.25 and not self._taken(match.pose):
                group[cell] = match
                lattice.add(cell, match.pose)
                for x, y in AROUND:
                    support[cell[0] + x, cell[1] + y] += 1 if x and y else 3
            waiting = [each for each in support if each not in group and support[each] >= tried.get(each, -3) + 4]
            if not waiting:
                return
            cell = max(waiting, key=lambda each: (each not in tried, support[each]))
            tried[cell] = support[cell]
            pose = lattice.expected(cell)
            x, y = centre_of(pose)
            inside = 0 <= x < self._image.shape[1] and 0 <= y < self._image.shape[0]
            match = read(self._deck, self._image, pose) if inside else None

    def _on_one_grid(self) -> list[Found]:
        found: dict[Cell, Found] = {}
        grid = Lattice()
        for _, group in sorted(self._groups, key=lambda each: -len(each[1])):
            origin, askew = (0, 0), False
            axes = sum(axes_of(each.pose) for each in group.values())
            if found:
                origin, offset = grid.locate(centre_of(group[0, 0].pose))
                axes = np.linalg.solve(axes_of(grid.expected(origin)), axes)
                askew = bool(np.abs(offset).max() > 0.3)
            turns = turns_to_upright(axes)
            for (x, y), match in group.items():
                for _ in range(turns):
                    x, y = y, -x
                cell = origin[0] + x, origin[1] + y
                while cell in found:
                    cell = cell[0] + 1, cell[1]
                found[cell] = Found(cell, match.turned(turns), askew)
                if not askew:
                    grid.add(cell, found[cell].match.pose)
        return list(found.values())
