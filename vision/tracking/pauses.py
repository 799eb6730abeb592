"""Remembers where hands have paused, since a card can be too like the table to show as a change."""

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

    def is_covered(self, scene: Scene) -> bool:
        covers = scene.visibility.covered, scene.background.overlaid
        return bool(self.cell) and any(
            patch(it, self.place, 0.7 * scene.side).mean() > 1 / 2 for it in covers
        )


class Pauses:
    def __init__(self) -> None:
        self._open: list[Pause] = []

    def update(self, scene: Scene, hands: HandTracker, cells: list[Cell], middles: Array) -> None:
        """`cells` are the free ones beside the board, with their `middles` in the thumbnail."""
        for track in hands.in_view(scene):
            seen = track.latest
            if 0 < seen.paused < RESTING_SECONDS:
                nearest = int(np.abs(middles - seen.tip).argmin()) if cells else None
                place, cell = (seen.tip, None) if nearest is None else (middles[nearest], cells[nearest])
                known = any(it.track is track and abs(it.place - place) < scene.side / 2 for it in self._open)
                near = abs(place - seen.tip) < HAND * scene.side if cell else not is_near_edge(place, scene)
                if near and not known:
                    self._open = [*self._open[1 - MOST_PAUSES :], Pause(track, place, cell)]

    def take_due(self, scene: Scene) -> Pause | None:
        """One that has ended, with its place in view."""
        over = (each for each in self._open if each.is_over(scene))
        due = next((each for each in over if not each.is_covered(scene)), None)
        self._open = [each for each in self._open if each is not due]
        return due

    def hidden_cell(self, scene: Scene) -> Cell | None:
        """Where a hand has been and gone, and something else has been in the way ever since."""
        gone = (each for each in self._open if 0 < scene.time - each.track.latest.time < HIDDEN_SECONDS)
        return next((each.cell for each in gone if each.is_covered(scene)), None)

    def explain(self, place: complex, reach: float) -> None:
        """A card has come or gone here, which is what the hands near it paused for."""
        self._open = [each for each in self._open if abs(each.place - place) > reach]
