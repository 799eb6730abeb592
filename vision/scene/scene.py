"""The background, and how each frame differs from it once light and the camera's movement are allowed for."""

import math

import cv2
import numpy as np

from vision.scene.background import Background
from vision.scene.bumps import Registration
from vision.scene.difference import Difference, compare, no_difference
from vision.scene.light import CLIPPED, Bands, with_rows_scaled
from vision.scene.motion import Motion
from vision.scene.thumbnails import Array, Mask, grown, strongest, thumbnail, without
from vision.scene.visibility import Cause, VisibilityMap, picture_fault
from vision.sightings import Image

# How long a change must keep still to become background.
STILL_SECONDS = 0.18  # the trace of something that has gone
THING_SECONDS = 0.5  # something put down, or a shadow
VISITOR_SECONDS = 1.5  # something that reaches in from the edge, and is not known for a hand
FURNITURE_SECONDS = 20.0  # for which that is kept apart from the table beneath it
GHOST_SECONDS = 4.0  # or if it looks like table that has been uncovered, which a hand over cards can too
DRIFT_SECONDS = 1.5  # between checks of a still table, for changes too slow or faint to count as movement

USUAL_SIDE = 1 / 24  # of the picture's longer edge, until a card has been seen
UPHEAVAL_SHARE = 0.25  # of the picture: with so much changed, the camera may have moved
CALM_SHARE = 0.15  # of the picture: arms move less of it than a camera that is still swinging


class Scene:
    """Call `update` with every frame, and `settle` once the hands in it are known.

    Masks, places and lengths are in the pixels of the thumbnail. The background only says where to look, so a
    mistake in it, such as an arm in the first frame, costs a second or so and then fades.
    """

    def __init__(self, image: Image, time: float, small: Image | None = None) -> None:
        self.time, self.now = time, thumbnail(image, small)
        self.size = image.shape[1], image.shape[0]  # of the frame
        self.shape: tuple[int, int] = self.now.shape[:2]
        self.scale = self.shape[1] / image.shape[1]  # thumbnail pixels for each of the frame's
        self.side = max(self.shape) * USUAL_SIDE  # of a card; the card watcher keeps it up to date
        self.is_photograph = False
        self.motion = Motion(self.now, time)
        self.bands = Bands(self.now, time)
        self.background = Background(self.now)
        self.visibility = VisibilityMap(self.shape)
        self.difference = no_difference(self.now)
        self.compared_at = time  # a still table is not compared in every frame
        self.unread: Mask = np.ones(self.shape, np.uint8)  # where to look; the card watcher clears it
        self.bump: Array | None = None  # in the frame where one ends: old to new frame pixels, 2 x 3
        self._frame = image
        self._image: Image | None = image
        self._registration = Registration(self.now)
        self._settled_at = self._refreshed_at = time
        self._seen_for = np.zeros(self.shape, np.float32)  # seconds for which the background has been right
        self.established: Mask = np.zeros(self.shape, np.uint8)  # where that is too long for a moving arm
        self.altered = self.established.copy()  # where it is no longer the first frame's
        self._overlaid_at = np.zeros(self.shape)
        self._lost_at = -math.inf
        self._asked_at = -math.inf  # whether the camera had moved, which is slow
        self._fault: Cause | None = None

    def continues(self, image: Image, time: float) -> bool:
        """Whether a frame can be from the same camera as the last."""
        return image.shape == self._frame.shape and time >= self.time

    def update(self, image: Image, time: float, small: Image | None = None, still: bool = False) -> None:
        """`small` is a smaller copy of `image`. `still` marks a photograph, which waiting will not change."""
        self._frame, self._image, self.time, self.bump, self.is_photograph = image, None, time, None, still
        self.now = thumbnail(image, small, self._registration.shift)
        # Most frames are like the last, and need nothing more.
        stirred = self.bands.gains is not None or self._registration.lost or self.motion.stirs(self.now)
        if not still and (stirred or time >= self.compared_at + DRIFT_SECONDS):
            self.now = self._steadied(image, small)
        moved = self.motion.update(self.now, time, self.bands.darkest, stirred)
        unsettled = self.visibility.has_changes and time >= self.compared_at + STILL_SECONDS
        if moved and still:
            self.background.under_light_of(self.now, self.difference.differs, False, self.motion.tolerance)
            self.start_again()
        elif moved or unsettled or time >= self.compared_at + DRIFT_SECONDS:
            self._compare()

    @property
    def image(self) -> Image:
        """The whole frame, steadied and evenly lit as its thumbnail is."""
        if self._image is None:
            self._image = self._frame
            across, down = (round(each / self.scale) for each in self._registration.shift)
            if across or down:
                self._image = np.roll(self._image, (-down, -across), (0, 1))
            if self.bands.gains is not None:
                self._image = with_rows_scaled(self._image, 1 / self.bands.gains)
        return self._image

    @property
    def fault(self) -> Cause | None:
        """What makes the whole picture unfit to read just now."""
        return self._fault or ("shaking" if self.time < self._lost_at + THING_SECONDS else None)

    @property
    def is_unreadable(self) -> bool:
        """Cards are still looked for in the dark, where a pale one may show."""
        return self.fault not in (None, "dark")

    def take_in(self, mask: Mask, visitors: Mask | None = None) -> None:
        """Make this part of the picture background."""
        self.background.learn(self.now, mask, visitors)
        if visitors is not None:
            self._overlaid_at[(mask & visitors).view(bool)] = self.time
        self.altered |= mask
        self._adopt(self.difference.without(mask))
        self._registration.forget()

    def settle(self, hands: Mask, recognised: Mask) -> None:
        """Copy still changes into the background, except under tracked hands.

        A hand that the models have not `recognised` may be only the trace of one that has gone.
        """
        if self.compared_at < self.time or self.time < self._settled_at + STILL_SECONDS or self.is_unreadable:
            return
        differs, self._settled_at = self.difference.differs, self.time
        if self.visibility.has_changes:
            waits = np.where(self.visibility.covered, VISITOR_SECONDS, THING_SECONDS)
            waits[self.established == 0] = STILL_SECONDS
            unsettled = grown((self.motion.moved_at > self.time - waits).view(np.uint8), 1)
            ghosts = self.difference.ghosts(self.motion.still_for(STILL_SECONDS))
            taken: Mask = without(differs, unsettled | hands) | without(ghosts, recognised)
            if cv2.countNonZero(taken):
                visitors = grown(self.visibility.covered & self.established, 2)
                self.take_in(without(grown(taken, 2), without(differs, taken)), visitors)
                self._overlaid_at[grown(ghosts, 2).view(bool)] = self.time - FURNITURE_SECONDS + GHOST_SECONDS
        if self.time >= self._refreshed_at + DRIFT_SECONDS:
            self._refreshed_at, clipped = self.time, (strongest(self.now) >= CLIPPED).view(np.uint8)
            lately = self.background.overlaid & (self._overlaid_at > self.time - FURNITURE_SECONDS)
            lately *= lately.mean() < 1 / 2  # more is no visitor, but a change of light
            self.background.learn(self.now, 1 - (grown(differs, 3) | clipped | lately))

    def _steadied(self, image: Image, small: Image | None) -> Image:
        registration = self._registration
        now = self.bands.remove(self.now, self.time)
        if registration.follow(self.difference.before, now, self.motion.tolerance):
            now = thumbnail(image, small, registration.shift)
            if self.bands.gains is not None:
                now = with_rows_scaled(now, 1 / self.bands.gains)
        return now

    def _compare(self) -> None:
        if cv2.countNonZero(self.established) < self.established.size:
            self._seen_for += (1 - self.difference.differs) * np.float32(self.time - self.compared_at)
            self.established = (self._seen_for > 1.5 * STILL_SECONDS).view(np.uint8)
        self.compared_at, now = self.time, self.now
        self._fault = picture_fault(now, self.bands.darkest)
        if self._fault == "flicker":
            return
        flicker = self.bands.gains is not None
        before = self.background.under_light_of(now, self.difference.differs, flicker, self.motion.tolerance)
        last, covered = self.visibility.changed, self.visibility.covered
        self._adopt(compare(before, now, self.motion.tolerance))
        # A change that has gone again needs no look. One that moves, or is uncovered, needs another.
        changed, uncovered = self.visibility.changed, without(covered, self.visibility.covered)
        fresh = changed & (uncovered | (self.motion.moved_at == self.time)) | without(changed, last)
        self.unread = without(self.unread, without(last, changed)) | fresh
        for left, top, width, height in map(cv2.boundingRect, self.visibility.islands):
            box = np.s_[top : top + height, left : left + width]  # fingers may have left a card
            self.unread[box] |= changed[box] * (self.motion.moved_at[box].max() == self.time)
        lost = self._registration.lost
        restless = self._registration.is_restless(self.motion.moved_at, self.time - STILL_SECONDS)
        self._lost_at = self.time if lost or (restless and self.fault == "shaking") else self._lost_at
        upheaval = lost or cv2.mean(self.visibility.covered)[0] > UPHEAVAL_SHARE
        due = upheaval and not restless and self.time > self._asked_at + VISITOR_SECONDS
        if due and cv2.mean(self.motion.still_for(STILL_SECONDS))[0] > 1 - CALM_SHARE:
            self._asked_at, moved = self.time, self._registration.movement(before, now)
            if lost or moved is not None:
                self.start_again(moved)

    def start_again(self, moved: Array | None = None) -> None:
        """Take the whole picture for the background, and as unread. `moved` is how the thumbnail has."""
        self.bump = None if moved is None else moved / (1, 1, self.scale)
        self.background = Background(self.now, self.background.gain)
        self._registration = Registration(self.now, self._registration.shift)
        self._adopt(no_difference(self.now))
        self._seen_for[:], self.established[:], self.altered[:], self.unread[:] = 0, 0, 0, 1
        self._asked_at = self._lost_at = -math.inf

    def _adopt(self, difference: Difference) -> None:
        self.difference = difference
        self.visibility.update(difference, self.side)
