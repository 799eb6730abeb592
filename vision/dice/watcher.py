"""Watches a live table, and reports each throw once."""

import math

import cv2
import numpy as np

from vision.dice.reading import Die, Throw, throw_of
from vision.dice.regions import Box, find_dice_in, find_dice_on
from vision.hands.tracker import HandTracker
from vision.scene import Scene
from vision.scene.scene import STILL_SECONDS
from vision.scene.thumbnails import Array, Mask, grown, square_around, without
from vision.sightings import Image

PATIENCE_SECONDS = 1.5  # that dice must rest while a hand is in view, in case it hides some
SETTLING_SECONDS = 0.8  # too short to pick a die up and throw it again
SPIN_SECONDS = 5.0  # the longest a die may spin; whatever moves for longer is a screen or a candle
_HAND_CLEARANCE = 1.2  # die sides from a die's centre: a hand any nearer has not let go
_CARD = 2.5  # die sides across the smallest card
_NUDGE = 1.0  # die sides that a die may slide, unturned, and still be the same roll
_SAME_LOOK = 0.85  # correlation between two pictures of a die that has not turned


class DiceWatcher:
    """Follows one scene. Dice that already lie in it are no throw."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._table = scene.image.copy()  # in full, and never with an arm on it, to know dice again
        self._tried_at = self._reported_at = -math.inf
        self._reported: list[Die] = []
        self._unread: Mask = np.zeros(scene.shape, np.uint8)  # changes that have come to rest
        self._arms = self._unread.copy()

    def update(self, hands: HandTracker) -> Throw | None:
        """The dice that have just come to rest, if any. Call it after the scene and hands are updated."""
        scene = self.scene
        if scene.bump is not None:  # every die has moved in the picture, but none was thrown
            behind = scene.image.copy()
            self._table = cv2.warpAffine(
                self._table, scene.bump, scene.size, behind, borderMode=cv2.BORDER_TRANSPARENT
            )
        if scene.compared_at < scene.time or scene.fault:
            return None
        self._arms = hands.mask(scene)
        moving = 1 - scene.motion.still_for(STILL_SECONDS, 2)
        self._unread = without(self._unread | scene.difference.solid, moving | self._arms)
        dice = self._read(moving) if cv2.countNonZero(self._unread) else []
        throw = throw_of(die for die in dice if not self._is_settling(die))
        if not throw.faces:
            return None
        self._reported, self._reported_at = dice, scene.time
        return throw

    def _read(self, moving: Mask) -> list[Die]:
        """The new dice, unless a hand or a rolling die makes it too soon to say."""
        scene, landed = self.scene, self._unread
        busy = self._arms | (moving & scene.difference.solid)
        if busy.any():
            rested = scene.time - scene.motion.moved_at[landed.view(bool)].max()
            rolling = without(busy, grown(self._arms | scene.visibility.covered, 3)).any()
            if min(rested, scene.time - self._tried_at) < (SPIN_SECONDS if rolling else PATIENCE_SECONDS):
                return []
        dice = self._new_dice(landed)
        if any(not die.sure and (self._around([die]) & moving).any() for die in dice):
            return []  # it spins on the spot
        if dice and busy.any() and self._hand_is_on(dice):
            self._tried_at = scene.time
            return []
        visitors = scene.visibility.covered | scene.background.overlaid
        seen = without(without(grown(landed, 3), visitors) | self._around(dice), busy)
        cv2.copyTo(scene.image, cv2.resize(seen, scene.size, interpolation=cv2.INTER_NEAREST), self._table)
        scene.take_in(without(seen, scene.visibility.covered))
        self._unread = np.zeros_like(landed)
        return dice

    def _new_dice(self, where: Mask) -> list[Die]:
        found = find_dice_on(self.scene.image, where)
        if not any(die.sure for die in found):
            # A die that lands just where another lay changes only a few pips.
            wider = find_dice_on(self.scene.image, grown(where, self.scene.side))
            found = [die for die in wider if die.sure and (self._around([die]) & where).any()] or found
        return [die for die in found if not (self._lay_there(die) or self._is_on_a_new_card(die))]

    def _is_on_a_new_card(self, die: Die) -> bool:
        """Art can look like pips. A die that is thrown changes little but its own place."""
        centre, side = die.centre * self.scene.scale, die.side * self.scene.scale
        squares = (each for each in self.scene.visibility.islands if square_around(each))
        larger = (each for each in squares if cv2.contourArea(each) > (_CARD * side) ** 2)
        return any(cv2.pointPolygonTest(each, (centre.real, centre.imag), False) > 0 for each in larger)

    def _hand_is_on(self, dice: list[Die]) -> bool:
        """Whether a hand is close to these dice, or to others thrown with them."""
        arms = self._arms
        if (arms & self._around(dice)).any():
            return True
        found = find_dice_on(self.scene.image, arms & self.scene.difference.solid)
        return any(die.face and not self._lay_there(die) for die in found)

    def _is_settling(self, die: Die) -> bool:
        """Whether this is a die just reported, which has turned a last little way since."""
        return self.scene.time < self._reported_at + SETTLING_SECONDS and any(
            die.face == old.face and abs(die.centre - old.centre) < _NUDGE * die.side
            for old in self._reported
        )

    def _lay_there(self, die: Die) -> bool:
        """Whether the remembered table has this die, with the same face and turn, in about this place."""
        face = _grey(self.scene.image, die.centre, 0.55 * die.side)
        around = _grey(self._table, die.centre, (0.55 + _NUDGE) * die.side)
        _, likeness, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(around, face, cv2.TM_CCOEFF_NORMED))
        if likeness < _SAME_LOOK:
            return False
        # A four looks much like a five, so count.
        place = die.centre + complex(x, y) - (len(around) - len(face)) / 2 * (1 + 1j)
        before = find_dice_in(self._table, [_box(place, 1.2 * die.side, self._table)], 0.7 * die.side)
        faces = {old.face for old in before if old.sure}
        return not faces or not die.sure or die.face in faces

    def _around(self, dice: list[Die]) -> Mask:
        """The thumbnail's pixels on and beside these dice."""
        mask, scale = np.zeros_like(self._unread), self.scene.scale
        for die in dice:
            left, top, right, bottom = _box(die.centre * scale, _HAND_CLEARANCE * die.side * scale, mask)
            mask[top:bottom, left:right] = 1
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
