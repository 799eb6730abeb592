"""Watches a live table, and reports each throw once."""

from dataclasses import replace

import cv2
import numpy as np

from vision.dice.changes import Box, Changes, bump, compare, grow, has_island, slid
from vision.dice.motion import CELL, Motion, shrink
from vision.dice.pyramid import Array
from vision.dice.reading import Die, Throw, throw_of
from vision.dice.regions import MARGIN, find_dice_in, find_dice_on
from vision.sightings import Image

REST_SECONDS = 0.19  # of a still picture: a die balancing on an edge falls sooner
PATIENCE_SECONDS = 1.5  # that dice must rest while a hand is in view, in case it hides some
SETTLING_SECONDS = 0.8  # too short to pick a die up and throw it again
SPIN_SECONDS = 5.0  # the longest a die may spin; whatever moves for longer is a screen or a candle
FURNITURE_SECONDS = 10.0  # an arm that lies still so long is a tray or a box lid
_HAND_CLEARANCE = 1.2  # die sides from a die's centre: a hand any nearer has not let go
_ALL_DICE = 0.9  # the share of a supposed arm that dice must account for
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
        self._motion = Motion(cells)
        self._cells = shrink(image, image.shape)  # the table at rest, to find what changed
        self._picture = image.copy()  # the same in full, never with an arm on it, to know dice again
        self._furniture = np.zeros(cells.shape[:2], bool)  # arms taken into the cells: dice may lie under
        self._time = self._looked = time
        self._unsettled = False  # something has stirred that is not yet accounted for
        self._spin_since = np.inf
        self._arm_since: float | None = None
        self._arms_read = -np.inf
        self._reported: list[Die] = []
        self._reported_at = -np.inf

    def continues(self, image: Image, time: float) -> bool:
        return image.shape == self._picture.shape and time >= self._time

    def see(self, image: Image, cells: Image, time: float) -> Throw | None:
        self._time = time
        if self._motion.see(cells, time) and not self._unsettled:
            self._unsettled, self._looked = True, time
        if not self._unsettled or not self._is_time_to_look():
            return None
        self._looked = time
        dice = self._look(image)
        throw = throw_of(die for die in dice if not self._is_settling(die))
        if not throw.faces:
            return None
        self._reported, self._reported_at = dice, time
        return throw

    def _is_settling(self, die: Die) -> bool:
        """Whether this is a die just reported, which has turned a last little way since."""
        return self._time < self._reported_at + SETTLING_SECONDS and any(
            die.face == old.face and abs(die.centre - old.centre) < _NUDGE * die.side
            for old in self._reported
        )

    def _is_time_to_look(self) -> bool:
        moments = (
            self._motion.moved.latest + REST_SECONDS,
            self._motion.stirred.latest + REST_SECONDS,
            self._motion.stirred.latest + PATIENCE_SECONDS,
            self._looked + PATIENCE_SECONDS,
        )
        return any(self._looked < moment <= self._time for moment in moments)

    def _look(self, image: Image) -> list[Die]:
        """The new dice, unless a hand or a rolling die makes it too soon to say."""
        cells = shrink(image, image.shape)
        moving = self._motion.moved.since(self._time - REST_SECONDS).any()
        changes = self._changes(image, cells)
        if changes.arms.any() and not moving and self._arms_read < self._motion.moved.latest:
            changes = self._without_dice_at_the_edge(changes, image)
        self._notice_furniture(changes.arms, cells)
        unquiet = changes.arms.any() or moving
        busy = grow(changes.arms | (unquiet & self._motion.moved.since(self._time - PATIENCE_SECONDS)), 2)
        found = find_dice_on(image, changes.arrived & ~busy)
        # A die that spins on the spot hardly moves, but it cannot be read either.
        stirring = self._motion.stirred.since(self._time - REST_SECONDS)
        unread = changes.arrived & ~busy & ~_around([die for die in found if die.sure], busy)
        if self._waits_for_spin(has_island(busy) or bool((stirring & unread).any())):
            return []
        dice = [die for die in found if not self._lay_there(die, image)]
        if unquiet and dice and self._hand_is_on(dice, image, busy, changes):
            return []
        seen = grow(changes.detail, MARGIN) & ~busy
        self._furniture &= ~seen
        self._remember(image, cells, seen if unquiet else ~busy)
        self._unsettled = bool(unquiet or stirring.any())
        return dice

    def _waits_for_spin(self, spinning: bool) -> bool:
        self._spin_since = min(self._spin_since, self._time) if spinning else np.inf
        return spinning and self._time < self._spin_since + SPIN_SECONDS

    def _changes(self, image: Image, cells: Image) -> Changes:
        changes = compare(self._cells, cells)
        if shift := bump(self._cells, cells, changes):
            self._cells = slid(self._cells, shift, cells)
            self._picture = slid(self._picture, shift * CELL, image)
            return compare(self._cells, cells)
        return changes

    def _without_dice_at_the_edge(self, changes: Changes, image: Image) -> Changes:
        """Large dice that touch the picture's edge look like an arm until they are read."""
        dice = _around(
            [die for die in find_dice_on(image, changes.arms & changes.arrived) if die.face], changes.arms
        )
        if dice[changes.arms].mean() < _ALL_DICE:
            self._arms_read = self._time
            return changes
        return replace(changes, arms=np.zeros_like(dice))

    def _hand_is_on(self, dice: list[Die], image: Image, busy: Array, changes: Changes) -> bool:
        """Whether a hand is close to these dice, or to others thrown with them."""
        if (busy & _around(dice, busy)).any():
            return True
        return any(
            die.face and not self._lay_there(die, image)
            for die in find_dice_on(image, changes.arrived & busy)
        )

    def _notice_furniture(self, arms: Array, cells: Image) -> None:
        """An arm that has lain still for long becomes part of the table."""
        long_ago = self._time - FURNITURE_SECONDS
        if not arms.any():
            self._arm_since = None
        elif self._arm_since is None:
            self._arm_since = self._time
        elif self._arm_since < long_ago and not (self._motion.moved.since(long_ago) & arms).any():
            covered = grow(arms, 2)
            self._furniture |= covered
            self._cells[covered] = cells[covered]

    def _lay_there(self, die: Die, image: Image) -> bool:
        """Whether the remembered table has this die, with the same face and turn, in about this place."""
        face = _grey(image, die.centre, 0.55 * die.side)
        around = _grey(self._picture, die.centre, (0.55 + _NUDGE) * die.side)
        _, likeness, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(around, face, cv2.TM_CCOEFF_NORMED))
        if likeness < _SAME_LOOK:
            return False
        # A four looks much like a five, so count.
        place = die.centre + complex(x, y) - (len(around) - len(face)) / 2 * (1 + 1j)
        before = find_dice_in(self._picture, [_box(place, 1.2 * die.side, image)], 0.7 * die.side)
        faces = {old.face for old in before if old.sure}
        return not faces or not die.sure or die.face in faces

    def _remember(self, image: Image, cells: Image, where: Array) -> None:
        cv2.copyTo(cells, where.astype(np.uint8), self._cells)
        kept = ~where | self._furniture
        if kept.any():
            free = cv2.resize((~kept).astype(np.uint8), image.shape[1::-1], interpolation=cv2.INTER_NEAREST)
            cv2.copyTo(image, free, self._picture)
        else:
            np.copyto(self._picture, image)


def _around(dice: list[Die], like: Array) -> Array:
    """A mask of the cells on and beside these dice."""
    mask = np.zeros_like(like)
    for die in dice:
        left, top, right, bottom = _box(die.centre / CELL, _HAND_CLEARANCE * die.side / CELL, mask)
        mask[top:bottom, left:right] = True
    return mask


def _box(centre: complex, reach: float, picture: Array) -> Box:
    height, width = picture.shape[:2]
    x, y = min(max(centre.real, 0), width - 1), min(max(centre.imag, 0), height - 1)
    left, top = max(int(x - reach), 0), max(int(y - reach), 0)
    return left, top, min(int(x + reach) + 1, width), min(int(y + reach) + 1, height)


def _grey(image: Image, centre: complex, reach: float) -> Array:
    size = 2 * round(reach) + 1
    patch = cv2.getRectSubPix(image, (size, size), (centre.real, centre.imag))
    return cv2.GaussianBlur(cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY), (3, 3), 0)
