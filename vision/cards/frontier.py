"""Which cell a growing group of cards should read next."""

from collections import Counter

from vision.sightings import Cell

# A card supports the cells around it: it fixes the place of one at its side far better than at its corner.
SIDE, CORNER = 3, 1
AROUND = {(x, y): CORNER if x and y else SIDE for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y}


class Frontier:
    def __init__(self) -> None:
        self.doubtful: set[Cell] = set()  # cells that seem to hold some card
        self.filled: set[Cell] = set()  # cells with a named, face-up card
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

    def next(self) -> Cell | None:
        if not self._waiting:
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
