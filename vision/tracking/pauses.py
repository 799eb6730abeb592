"""Remembers where hands have paused, since a card can be too like the table to show as a change."""

import math
from dataclasses import dataclass

import numpy as np

from vision.cards.poses import Array
from vision.hands.handling import GRIP, RESTING_SECONDS
from vision.hands.limbs import HAND
from vision.hands.tracker import HandTracker
from vision.hands.tracks import HandTrack
from vision.scene import Scene
from vision.scene.thumbnails import patch
from vision.sightings import Cell
from vision.tracking.board import Board
from vision.tracking.holding import is_near_edge

MOST_PAUSES = 8
HIDDEN_SECONDS = 4.0  # for which people are told of it; the hand may have laid nothing


@dataclass(eq=False)
class Pause:
    track: HandTrack
    place: complex  # in the thumbnail
    cell: Cell | None  # the free one there; None before there is a board

    def is_over(self, scene: Scene) -> bool:
        seen = self.track.latest
        left = seen.time < scene.time or abs(seen.tip - self.place) > 3 * GRIP * scene.side
        return left and scene.motion.last_moved_near(self.place, scene.side / 3) < scene.time


class Pauses:
    def __init__(self, board: Board) -> None:
        self._open: list[Pause] = []
        self._board = board

    def update(self, scene: Scene, hands: HandTracker, cells: list[Cell], middles: Array) -> None:
        """`cells` are the free ones beside the board, with their `middles` in the thumbnail."""
        for track in hands.in_view(scene):
            seen = track.latest
            if 0 < seen.paused < RESTING_SECONDS:
                nearest = int(np.abs(middles - seen.tip).argmin()) if cells else None
                place, cell = (seen.tip, None) if nearest is None else (middles[nearest], cells[nearest])
                known = any(it.track is track and abs(it.place - place) < scene.side / 2 for it in self._open)
                at_home = is_near_edge(place, scene) and abs(place - seen.seat) < min(scene.shape) / 2
                near = abs(place - seen.tip) < HAND * scene.side if cell else not at_home
                if near and not known:
                    self._open = [*self._open[1 - MOST_PAUSES :], Pause(track, place, cell)]

    def take_due(self, scene: Scene) -> Pause | None:
        """One that has ended, with its place in view."""
        over = (each for each in self._open if each.is_over(scene))
        due = next((each for each in over if not self._is_covered(each, scene)), None)
        self._open = [each for each in self._open if each is not due]
        return due

    def hidden_cell(self, scene: Scene) -> Cell | None:
        """Where a hand has been and gone, and something else has been in the way ever since."""
        gone = (each for each in self._open if 0 < scene.time - each.track.latest.time < HIDDEN_SECONDS)
        return next((each.cell for each in gone if self._is_covered(each, scene)), None)

    def explain(self, place: complex, reach: float) -> None:
        """A card has come or gone here, which is what the hands near it paused for."""
        self._open = [each for each in self._open if abs(each.place - place) > reach]

    def _is_covered(self, pause: Pause, scene: Scene) -> bool:
        """A hand of the table's colour shows only by the cards that it obscures."""
        if not pause.cell:
            return False
        cards = (spot for cell, spot in self._board.cards.items() if math.dist(cell, pause.cell) < 2)
        covers = scene.visibility.covered, scene.background.things
        hidden = any(patch(each, pause.place, 0.7 * scene.side).mean() > 1 / 2 for each in covers)
        return hidden or any(spot.obscured for spot in cards)
