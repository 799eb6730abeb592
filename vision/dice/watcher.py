"""Watches a live table, and reports each throw once."""

import cv2
import numpy as np

from vision.dice.changes import CELL, Box, Motion, boxes_around, bump, compare, grow, has_island, shrink
from vision.dice.pyramid import Array
from vision.dice.reading import Die, Throw, throw_of
from vision.dice.regions import find_dice_in
from vision.sightings import Image

REST_SECONDS = 0.25  # of a wholly still picture: a die balancing on an edge falls sooner
PATIENCE_SECONDS = 1.5  # that dice must rest while a hand is in view, in case it hides some
SPIN_SECONDS = 5.0  # the longest a die may spin; whatever moves for longer is a screen or a candle
FURNITURE_SECONDS = 10.0  # an arm that lies still so long is a tray or a box lid
_MARGIN = 3  # cells read around a change: a die's outline needs some table beside it
_HAND_CLEARANCE = 1.5  # die sides from a die's centre: a hand any nearer has not let go
_NUDGE = 1.0  # die sides that a die may slide, unturned, and still be the same roll
_SAME_LOOK = 0.85  # correlation between two pictures of a die that has not turned


class DiceWatcher:
    """Give it every frame. Dice that lie in the first one are no throw."""

    def __init__(self) -> None:
        self._table: _Table | None = None

    def update(self, image: Image, time: float, small: Image | None = None) -> Throw | None:
        """The dice that have just come to rest, if any. `small` is a low-resolution copy of `image`."""
        cells = shrink(image if small is None else small, image.shape)
        if self._table is None or not self._table.continues(image, time):
            self._table = _Table(image, cells, time)
        return self._table.see(image, cells, time)


class _Table:
    """What one camera has seen."""

    def __init__(self, image: Image, cells: Image, time: float) -> None:
        self._motion = Motion(cells, time)
        self._cells = shrink(image, image.shape)  # the table at rest, to find what changed
        self._picture = image.copy()  # the same in full, never with an arm on it, to know dice again
        self._time = time
        self._stirred: float | None = None  # when motion began that has not been looked into
        self._looked = time
        self._arm_since: float | None = None

    def continues(self, image: Image, time: float) -> bool:
        return image.shape == self._picture.shape and time >= self._time

    def see(self, image: Image, cells: Image, time: float) -> Throw | None:
        self._time = time
        if self._motion.see(cells, time) and self._stirred is None:
            self._stirred = time
        if self._stirred is None:
            return None
        just_stilled = self._looked < self._motion.latest + REST_SECONDS <= time
        if not just_stilled and time < max(self._looked, self._stirred) + PATIENCE_SECONDS:
            return None
        self._looked = time
        throw = throw_of(self._look(image, spinning=time < self._stirred + SPIN_SECONDS))
        return throw if throw.faces else None

    def _look(self, image: Image, spinning: bool) -> list[Die]:
        """The new dice. What is looked at is remembered, unless a hand or a rolling die makes it too soon."""
        cells = shrink(image, image.shape)
        changes = compare(self._cells, cells)
        arms = self._still_arms(changes.arms, cells)
        moving = self._motion.since(self._time - REST_SECONDS)
        if spinning and has_island(moving | arms) and moving.any():
            return []
        busy = grow(changes.arms, 2)
        if arms.any() or moving.any():
            busy |= grow(self._motion.since(self._time - PATIENCE_SECONDS), 2)
        else:
            self._stirred = None
        boxes = boxes_around(changes.detail & ~busy, _MARGIN, image.shape)
        slid = bump(self._cells, cells, changes)
        found = find_dice_in(image, boxes, (_MARGIN + 1) * CELL)
        dice = [die for die in found if not self._lay_there(die, image, slid)]
        if any(die.face and _covers(busy, die) for die in dice) and self._stirred is not None:
            return []
        self._remember(image, cells, boxes, busy)
        return dice

    def _still_arms(self, arms: Array, cells: Image) -> Array:
        """The arms to wait for. One that has lain still for long becomes part of the table."""
        if not arms.any():
            self._arm_since = None
        elif self._arm_since is None:
            self._arm_since = self._time
        elif self._time > self._arm_since + FURNITURE_SECONDS:
            if not (self._motion.since(self._time - FURNITURE_SECONDS) & arms).any():
                self._cells[grow(arms, 2)] = cells[grow(arms, 2)]
                return np.zeros_like(arms)
        return arms

    def _lay_there(self, die: Die, image: Image, slid: complex) -> bool:
        """Whether the remembered table has this die, with the same face and turn, in about this place."""
        face = _grey(image, die.centre, 0.55 * die.side)
        around = _grey(self._picture, die.centre - slid, (0.55 + _NUDGE) * die.side)
        if cv2.matchTemplate(around, face, cv2.TM_CCOEFF_NORMED).max() < _SAME_LOOK:
            return False
        # A four looks much like a five, so count.
        reach = (1.2 + _NUDGE) * die.side
        before = find_dice_in(self._picture, [_box(die.centre - slid, reach, image)], reach - die.side / 2)
        faces = {old.face for old in before if old.sure}
        return not faces or not die.sure or die.face in faces

    def _remember(self, image: Image, cells: Image, boxes: list[Box], busy: Array) -> None:
        cv2.copyTo(cells, (~busy).astype(np.uint8), self._cells)
        free = cv2.resize((~busy).astype(np.uint8), image.shape[1::-1], interpolation=cv2.INTER_NEAREST) if busy.any() else None
        for left, top, right, bottom in boxes:
            part = np.s_[top:bottom, left:right]
            np.copyto(self._picture[part], image[part], where=True if free is None else free[part][..., None] > 0)


def _covers(mask: Array, die: Die) -> bool:
    left, top, right, bottom = _box(die.centre / CELL, _HAND_CLEARANCE * die.side / CELL, mask)
    return bool(mask[top:bottom, left:right].any())


def _box(centre: complex, reach: float, picture: Array) -> Box:
    x, y = np.clip(centre.real, 0, picture.shape[1] - 1), np.clip(centre.imag, 0, picture.shape[0] - 1)
    right, bottom = min(int(x + reach) + 1, picture.shape[1]), min(int(y + reach) + 1, picture.shape[0])
    return max(int(x - reach), 0), max(int(y - reach), 0), right, bottom


def _grey(image: Image, centre: complex, reach: float) -> Array:
    size = 2 * round(reach) + 1
    patch = cv2.getRectSubPix(image, (size, size), (centre.real, centre.imag))
    return cv2.GaussianBlur(cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY), (3, 3), 0)
