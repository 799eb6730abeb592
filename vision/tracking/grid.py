"""Gives each card a cell. Cards are laid by eye against their neighbours, so the nearest ones say where."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress

import cv2
import numpy as np

from vision.cards.lattice import USUAL_PITCH
from vision.cards.poses import SQUARE, Array, project, turns_to_upright
from vision.sightings import Cell, Corners, Sighting

# A card is askew where a person would hesitate too: nearly half way to the next cell, or the next turn.
ASKEW_CELLS, ASKEW_DEGREES = 0.41, 29
JOINED = 1.9  # card sides between the middles of cards that lie together, corner to corner at most
STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))


class Grid:
    """The cells round one group of cards that lie together."""

    def __init__(self, cards: Sequence[Sighting]) -> None:
        self.cards, self.beside = cards, beside(each.cell for each in cards)
        self._cells = np.array([each.cell for each in cards], float)
        corners = np.array([each.corners for each in cards])
        self._centres, self._axes = corners.mean(1), SQUARE.T @ corners  # the axes are rows: right, then down
        steps = self._cells[:, None] - self._cells
        one, other = np.nonzero(np.triu(np.abs(steps).sum(2) == 1))
        apart = (self._centres[one] - self._centres[other])[:, None] @ np.linalg.inv(self._axes[one])
        self._pitch = float(np.median([*(apart[:, 0] * steps[one, other]).sum(1), USUAL_PITCH, USUAL_PITCH]))

    def corners(self, cells: Sequence[Cell] | Array) -> Array:
        """Where cards in these cells would lie."""
        steps = np.reshape(cells, (-1, 1, 2)) - self._cells
        distances = np.maximum((steps**2).sum(2), 1)
        axes, near = self._axes_among(distances), _shares(distances**-3)
        centres = near @ self._centres + (near[:, None] @ steps @ axes)[:, 0] * self._pitch
        return np.asarray(centres[:, None] + SQUARE @ axes)

    def roughly(self, cells: Array) -> Array:
        """The same for a great many cells, by one perspective for the whole table."""
        fit = perspective(self._cells[:, None] * self._pitch + SQUARE, [each.corners for each in self.cards])
        return project(fit, cells[:, None] * self._pitch + SQUARE)

    def snap(self, card: Sighting) -> Sighting:
        """A card given its nearest cell, and described along this grid's axes."""
        offsets = card.center - self._centres
        distances = np.maximum((offsets**2).sum(1) / side_of(card) ** 2, 1)[None]
        to_grid = np.linalg.inv(self._axes_among(distances)[0])
        place = (_shares(distances**-3) @ (self._cells + offsets @ to_grid / self._pitch))[0]
        own = (SQUARE.T @ card.corners @ to_grid).T
        twist = (math.degrees(math.atan2(own[1, 0] - own[0, 1], own.trace())) + 45) % 90 - 45
        askew = np.abs(place - place.round()).max() > ASKEW_CELLS or abs(twist) > ASKEW_DEGREES
        # Away from the others there are no cells for it to lie between.
        askew = askew and distances.min() < JOINED**2
        cell = round(place[0]), round(place[1])
        return replace(turned(card, turns_to_upright(own)), cell=cell, askew=bool(askew))

    def _axes_among(self, distances: Array) -> Array:
        return np.asarray(_shares(1 / distances) @ self._axes.reshape(-1, 4)).reshape(-1, 2, 2)


def perspective(cards: Sequence[Corners] | Array, seen: Sequence[Corners]) -> Array:
    """The 3 x 3 transform that takes the corners of some cards to where they are seen."""
    source, target = np.reshape(cards, (-1, 2)), np.reshape(seen, (-1, 2))
    # A few crooked cards look like perspective, and the error grows with the distance from them.
    fit = cv2.findHomography(source, target)[0] if len(seen) > 8 else None
    if fit is None:
        fit = np.vstack([np.linalg.lstsq(np.insert(source, 2, 1, 1), target, rcond=None)[0].T, (0, 0, 1)])
    return fit


def groups_of(cards: Iterable[Sighting]) -> list[Grid]:
    """A grid for each group of cards in touching cells, the largest first, and of equals the latest."""
    aligned = [each for each in cards if not each.askew]
    if not aligned:
        return []
    cells = np.array([each.cell for each in aligned])
    cells -= cells.min(0)
    taken = np.zeros(cells.max(0) + 1, np.uint8)
    taken[*cells.T] = 1
    labels = cv2.connectedComponents(taken, connectivity=4)[1][*cells.T].tolist()
    groups = [list(compress(aligned, np.equal(labels, label))) for label in dict.fromkeys(labels[::-1])]
    return [Grid(group) for group in sorted(groups, key=len, reverse=True)]


def placed(card: Sighting, grids: Sequence[Grid], taken: Iterable[Cell]) -> Sighting:
    """A card snapped to the largest group that it lies at, or else to the largest of all."""
    if not grids:
        card = turned(card, turns_to_upright((SQUARE.T @ card.corners).T))
        card = replace(card, cell=(0, 0), askew=False)
    else:
        near = (grid for grid in grids if any(sides_apart(card, each) < JOINED for each in grid.cards))
        card = next(near, grids[0]).snap(card)
    if card.cell in (taken := set(taken)):
        free = min(sorted(beside(taken)), key=lambda cell: math.dist(cell, card.cell))
        card = replace(card, cell=free, askew=True)
    return card


def turned(card: Sighting, turns: int) -> Sighting:
    """The same card, described along axes that are turned clockwise."""
    column, row = card.cell
    a, b, c, d = card.corners
    for _ in range(turns % 4):
        column, row, a, b, c, d = row, -column, b, c, d, a
    readings = tuple(replace(each, rotation=(each.rotation - 90 * turns) % 360) for each in card.readings)
    return replace(card, cell=(column, row), corners=(a, b, c, d), readings=readings)


def turned_like(card: Sighting, other: Sighting) -> Sighting:
    """A card described along the axes nearest to another's."""
    own = SQUARE.T @ card.corners @ np.linalg.inv(SQUARE.T @ other.corners)
    return turned(card, turns_to_upright(own.T))


def side_of(card: Sighting) -> float:
    """In pixels."""
    (ax, ay), (bx, by), (cx, cy), (dx, dy) = card.corners
    return math.sqrt(abs((cx - ax) * (dy - by) - (cy - ay) * (dx - bx)) / 2)


def sides_apart(one: Sighting, other: Sighting) -> float:
    return math.dist(one.center, other.center) / side_of(one)


def beside(cells: Iterable[Cell]) -> set[Cell]:
    taken = set(cells)
    return {(column + across, row + down) for column, row in taken for across, down in STEPS} - taken


def _shares(weights: Array) -> Array:
    return np.asarray(weights / weights.sum(1, keepdims=True))
