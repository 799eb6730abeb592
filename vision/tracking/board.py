"""All the places that are believed in, with their cells and the free cells beside them."""

import math
from dataclasses import replace
from statistics import median

import numpy as np

from vision.cards import name_of
from vision.cards.poses import Array
from vision.sightings import Cell, Point, Sighting
from vision.tracking.belief import Spot
from vision.tracking.grid import JOINED, Grid, groups_of, placed, side_of, sides_apart, turned_like

SAME_SPOT = 0.55  # card sides between two readings of one card, which may have been nudged
NUDGE, SCATTER = 0.36, 0.06  # card sides that a corner moves: by a nudge, and between two readings
NEIGHBOURHOOD = 2.9  # card sides within which a card shares its light with another
RETURN_SECONDS = 2.5  # nobody lifts a card and lays another exactly in its place in less


class Board:
    def __init__(self) -> None:
        self.spots: list[Spot] = []  # oldest first, those still in doubt included
        self.cards: dict[Cell, Spot] = {}  # in the same order
        self.number = 0  # goes up when the cells start again, with no relation to the last ones
        self.grids: list[Grid] = []
        self.free: dict[Cell, Array] = {}  # the corners of each empty cell beside a card
        self._lifted: list[tuple[float, Spot]] = []  # lately, and when
        self.light: Array = np.ones(3)  # the background's gain when a card was last seen
        self.edition = 0  # goes up with every change to the cards

    @property
    def sightings(self) -> list[Sighting]:
        return [spot.sighting for spot in self.cards.values()]

    def side_near(self, point: Point) -> float | None:
        """A card's side in pixels there, going by the nearest few of the largest group."""
        if not self.grids:
            return None
        nearest = sorted(self.grids[0].cards, key=lambda each: math.dist(each.center, point))[:5]
        return median(map(side_of, nearest))

    def spot_at(self, card: Sighting) -> Spot | None:
        nearest = min(self.spots, key=lambda each: sides_apart(card, each.sighting), default=None)
        return nearest if nearest and sides_apart(card, nearest.sighting) < SAME_SPOT else None

    def neighbours(self, point: Point) -> list[Sighting]:
        """The named cards in plain view round a point, which show what the light does there."""
        shown = (it.sighting for it in self.cards.values() if name_of(it.sighting) and not it.obscured)
        return [it for it in shown if SAME_SPOT < math.dist(it.center, point) / side_of(it) < NEIGHBOURHOOD]

    def is_beside_a_card(self, card: Sighting) -> bool:
        return any(SAME_SPOT < sides_apart(card, each) < JOINED for each in self.sightings)

    def lay(self, spot: Spot, card: Sighting, time: float) -> None:
        """Believe in this card at a spot. One that was there already keeps its place in the order."""
        old = spot.sighting if spot in self.cards.values() else None
        self.number += not self.cards
        for when, lifted in () if old else self._lifted:
            # Under a sleeve of the table's colour, a card seems to go and come back.
            same_place = _shift(lifted.sighting, turned_like(card, lifted.sighting)) < SCATTER
            if same_place and time < when + RETURN_SECONDS:
                spot.since, spot.seat, spot.seat_for = lifted.since, lifted.seat, lifted.seat_for
        others = [each for each in self.sightings if each is not old]
        if old:
            card = replace(turned_like(card, old), cell=old.cell, askew=old.askew)
        # A nudged card keeps its cell. So does one with no others beside it to judge by.
        if not old or ((old.askew or _shift(spot.laid_at, card) > NUDGE) and self.is_beside_a_card(card)):
            card = placed(card, groups_of(others) if old else self.grids, (each.cell for each in others))
            spot.laid_at = card
        spot.sighting = card
        same = old and (old.cell, old.askew) == (card.cell, card.askew) and _shift(old, card) < SCATTER
        self._index(moved=not same)

    def remove(self, spot: Spot, time: float) -> None:
        """Believe in nothing at a spot."""
        self.spots.remove(spot)
        self._lifted = [each for each in self._lifted if time < each[0] + RETURN_SECONDS]
        self._lifted += [(time, spot)] if (was_card := spot in self.cards.values()) else []
        self._index(moved=was_card)

    def start_again(self) -> None:
        """Every card was read the wrong way round, so each is read again, in new cells."""
        self.number += 1
        for spot in self.spots:
            spot.in_doubt = True

    def move(self, corners: dict[Spot, Array]) -> None:
        """The same cards in the same cells lie elsewhere in the picture."""
        for spot, (a, b, c, d) in ((spot, map(tuple, each.tolist())) for spot, each in corners.items()):
            spot.sighting = spot.laid_at = replace(spot.sighting, corners=(a, b, c, d))
        self.spots = [each for each in self.spots if each in corners]
        self._index(moved=True)

    def _index(self, moved: bool) -> None:
        self.cards = {spot.sighting.cell: spot for spot in self.spots if spot.is_card}
        self.edition += 1
        if moved:
            self.grids, self.free = groups_of(self.sightings), {}
            for grid in self.grids[::-1]:
                cells = sorted(grid.beside - self.cards.keys())
                self.free |= zip(cells, grid.corners(cells), strict=True)


def _shift(old: Sighting, new: Sighting) -> float:
    """How far the furthest corner has moved, in card sides."""
    return float(np.linalg.norm(np.subtract(old.corners, new.corners), axis=1).max()) / side_of(old)
