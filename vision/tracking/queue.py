"""Decides what is read next: whatever has changed, is in doubt or is stale, within a budget."""

import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from vision.cards.poses import Array
from vision.hands.limbs import depth
from vision.hands.tracker import HandTracker
from vision.scene import Scene
from vision.scene.motion import STRIDE_SECONDS
from vision.scene.thumbnails import Mask, closed, grown, opened, square_around, standing_out, without
from vision.sightings import Cell
from vision.tracking.belief import Holds, Spot
from vision.tracking.board import Board
from vision.tracking.footprints import in_picture, outlines, points
from vision.tracking.holding import is_near_edge
from vision.tracking.pauses import Pauses

SECOND_LOOK_SECONDS = 0.19  # between looks at a place that is in doubt
COVERED_SECONDS = 0.55  # that a covered place keeps still before it is worth a look: most hands leave sooner
STALE_SECONDS = 0.7  # between checks of one card after another, for a change that went unnoticed
# Shares of a card's area.
GLIMPSED = 0.04  # one connector, which may be all that shows of a swapped card
FILLED = 0.15  # on a white table, only a white card's drawing shows
READINGS_A_SECOND, MOST_SAVED = 80, 16


class Budget:
    """Work is counted in readings of one cell, not in time, so that a film replays alike anywhere."""

    def __init__(self) -> None:
        self._left = float(MOST_SAVED)

    def earn(self, seconds: float) -> None:
        self._left = min(self._left + seconds * READINGS_A_SECOND, MOST_SAVED)

    def spend(self, readings: float) -> None:
        self._left -= readings

    def __bool__(self) -> bool:
        return self._left > 0


class Queue:
    def __init__(self, board: Board) -> None:
        self.budget = Budget()
        self._board = board
        self._time = self._checked_at = -math.inf
        self._edition: object = None
        self._points = self._free_points = (np.empty((0, 1), int),) * 2
        self._cells: list[Cell] = []  # the free ones in the picture, with their corners and middles
        self._corners: Array = np.empty((0, 4, 2))
        self._middles: Array = np.empty(0)
        self._spoilt: list[Spot] = []  # at the last check
        self._tried: set[Cell] = set()  # free cells that were read while something was at them
        self.pauses = Pauses(board)

    def update(self, scene: Scene, hands: HandTracker) -> None:
        self.budget.earn(math.inf if scene.is_photograph else scene.time - self._time)
        self._time = scene.time
        self._lay_out(scene)
        self.pauses.update(scene, hands, self._cells, self._middles)

    def board_is_stirred(self, scene: Scene) -> bool:
        """Whether most cards have changed and not been looked at, as when the camera has moved."""
        self._lay_out(scene)
        unread = scene.unread[self._points].mean(1) > FILLED
        stirred = sum(spot.is_card and each for spot, each in zip(self._board.spots, unread, strict=True))
        return bool(stirred > len(self._board.cards) / 2)

    def spots(self, scene: Scene) -> list[Spot]:
        """The known places that are due a look."""
        if not (spots := self._board.spots):
            return []
        changed = scene.unread[self._points].mean(1) >= GLIMPSED
        doubted = [spot.in_doubt and scene.time > spot.looked_at + SECOND_LOOK_SECONDS for spot in spots]
        stale = scene.time > self._checked_at + STALE_SECONDS
        if not (stale or any(doubted) or changed.any()):
            return []
        shown = in_picture(scene, [spot.corners for spot in spots])
        ready = shown & self._at_rest(scene, self._points, patient=not self.board_is_stirred(scene))
        due = [spots[index] for index in np.flatnonzero(ready & (changed | doubted))]
        if stale and not due:
            self._checked_at = scene.time
            resting = [spots[index] for index in np.flatnonzero(ready)]
            spoilt = [spot for spot in resting if spot.fault or spot.obscured or spot.holds is Holds.UNNAMED]
            spreading = any(spot.fault and spot not in self._spoilt for spot in spoilt)
            self._spoilt = [spot for spot in spoilt if spot.fault or spot.obscured]
            due = resting if spreading else [*spoilt, *sorted(resting, key=lambda it: it.looked_at)[:1]]
        return due

    def cell(self, scene: Scene) -> Array | None:
        """The corners of the free cell that is likeliest to have gained a card."""
        self._lay_out(scene)
        shares = scene.unread[self._free_points].mean(1)
        if (shares >= FILLED).any():
            covered = scene.visibility.covered[self._free_points].mean(1) > 1 / 2
            shares *= self._at_rest(scene, self._free_points) & (shares >= np.where(covered, 1 / 2, FILLED))
        if (shares >= FILLED).any():
            self._tried.add(self._cells[shares.argmax()])
            return np.asarray(self._corners[shares.argmax()])
        # A card of the table's colour leaves no change to look at once its hand has gone.
        self._tried.intersection_update(self._cells)
        for index in map(self._cells.index, sorted(self._tried)):
            moved_at = scene.motion.last_moved_near(self._middles[index], scene.side)
            if moved_at < scene.time - COVERED_SECONDS:
                self._tried.remove(self._cells[index])
                return np.asarray(self._corners[index])
        return None

    def patches(self, scene: Scene, hands: HandTracker) -> Iterator[Array]:
        """The outlines of other still changes that could be cards, while the budget lasts."""
        if cv2.countNonZero(scene.unread) < FILLED * scene.side**2:
            return
        changes = opened(without(scene.unread, hands.mask(scene)), scene.side / 7)
        # Near the edge, a card's shadow or the trace of a hand may join it to the edge.
        solids = _outlines(opened(closed(changes & scene.difference.solid, 1), 2))
        squares = [each for each in solids if is_near_edge(_middle(each), scene) and square_around(each)]
        for outline in (*squares, *_outlines(changes)):
            if self.budget and cv2.contourArea(outline) > FILLED * scene.side**2:
                mask = cv2.drawContours(np.zeros_like(changes), [outline], 0, (1,), cv2.FILLED) & changes
                is_new = cv2.mean(scene.unread, mask)[0] > 1 - FILLED
                if is_new and _is_at_rest(outline, mask, scene):
                    square = square_around(outline) and mask.mean() < 1 / 4
                    if square or cv2.countNonZero(mask & standing_out(scene.now)) > GLIMPSED * scene.side**2:
                        yield outline
                    scene.unread &= ~grown(mask, 1)

    def _lay_out(self, scene: Scene) -> None:
        board = self._board
        if self._edition != (edition := (board.edition, len(board.spots))):
            corners = np.reshape(list(board.free.values()), (-1, 4, 2))
            shown = in_picture(scene, corners)
            self._cells = [cell for cell, shows in zip(board.free, shown, strict=True) if shows]
            self._edition, self._corners = edition, corners[shown]
            self._middles = outlines(scene, self._corners, 0)[:, 0] @ (1, 1j)
            self._free_points = points(scene, self._corners)
            self._points = points(scene, [spot.corners for spot in board.spots])

    def _at_rest(self, scene: Scene, places: tuple[Array, Array], patient: bool = True) -> Array:
        still = scene.time - np.sort(scene.motion.moved_at[places], 1)[:, -3]  # noise stirs a pixel or two
        covered = scene.visibility.covered[places].mean(1) > 1 / 2
        return np.asarray(still >= np.where(covered & patient, COVERED_SECONDS, STRIDE_SECONDS))


def _outlines(mask: Mask) -> Sequence[Array]:
    return cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]


def _middle(outline: Array) -> complex:
    return complex(*cv2.minEnclosingCircle(outline)[0])


def _is_at_rest(outline: Array, mask: Mask, scene: Scene) -> bool:
    """Whether a change may be cards that have been let go, and not the still part of something else."""
    area = cv2.contourArea(outline)
    square, whole = area > scene.side**2 / 2 and square_around(outline), area > mask.size / 4
    # Hands of cards creep about near the edge, and leave ragged traces.
    ragged = not (square or whole) and is_near_edge(_middle(outline), scene)
    at_edge = depth(outline[:, 0] @ (1, 1j), scene).min() <= scene.side / 4
    if ragged and (at_edge or area < scene.side**2 / 3):
        return False
    reaches_in = at_edge and not (square or whole)
    seconds = COVERED_SECONDS if reaches_in else SECOND_LOOK_SECONDS if ragged else STRIDE_SECONDS
    still = scene.motion.still_for(seconds)
    moving = 1 - cv2.mean(still, grown(mask, scene.side / 2) if ragged else mask)[0]
    return moving < (FILLED if whole else GLIMPSED)
