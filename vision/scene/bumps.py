"""How the whole picture moves: a little when the stand rings, and for good when the camera is knocked."""

import math

import cv2
import numpy as np

from vision.scene.light import light_gain, light_sample
from vision.scene.thumbnails import EDGE_SLACK, Array, edges, grey
from vision.sightings import Image, Point

# In thumbnail pixels.
KNOCK = 0.3  # a smaller shift is only trembling
WIDEST_SWING = 3  # a picture that has moved further is not steadied, but found afresh
WINDOW = 15  # round a corner, by which it is known again

LANDMARKS = 48  # corners by which the picture is followed
AGREEING = 1 / 3  # of those; an arm seldom covers so many
FEWEST_MATCHES = 10  # corners that must agree on a movement; by chance a handful do


class Registration:
    """Follows the picture by the corners in the background."""

    def __init__(self, background: Image, shift: Point = (0, 0)) -> None:
        self.shift = shift  # of the frame from the background, which the thumbnail undoes
        self.lost = False  # the picture has moved further, or in another way, than a shift can undo
        self._choose_corners(background)

    def forget(self) -> None:
        """Choose the corners again before they are next trusted, since the background has changed."""
        self._stale = True

    def follow(self, background: Image, now: Image, tolerance: float) -> bool:
        """Update `shift` and `lost`, and say whether the shift changed. Cheap if the picture lies true."""
        self.lost = False
        astray = len(self._corners) >= FEWEST_MATCHES and self._astray(now, tolerance)
        if self._stale and (astray or len(self._corners) < FEWEST_MATCHES):
            self._choose_corners(background)
            astray = len(self._corners) >= FEWEST_MATCHES and self._astray(now, tolerance)
        if not astray:
            return False
        gain = light_gain(self._light, light_sample(now))[1]
        lit = cv2.convertScaleAbs(self._background, alpha=float(gain))
        start = self._corners
        moved, _, errors = cv2.calcOpticalFlowPyrLK(lit, grey(now), start, start.copy(), winSize=(9, 9))
        unmoved = cv2.blur(cv2.absdiff(lit, grey(now)).astype(np.float32), (9, 9))[self._beside][:, 0]
        # Corners under an arm or in another light go astray, each its own way, and fit no better for it.
        found = errors.ravel() < 0.6 * unmoved
        if found.mean() < AGREEING:
            return False
        corners = self._corners[found]
        fit, agree = cv2.estimateAffinePartial2D(corners, moved[found], ransacReprojThreshold=2 * KNOCK)
        if fit is None or agree.sum() < AGREEING * len(found):
            return False
        shifts = (corners @ fit[:, :2].T + fit[:, 2] - corners)[agree.ravel() == 1]
        further = shifts.mean(0)
        x, y = np.add(self.shift, further).tolist()
        self.lost = math.hypot(x, y) > WIDEST_SWING or bool(np.abs(shifts - further).max() > 2 * KNOCK)
        if self.lost or math.hypot(*further) < KNOCK / 3:
            return False
        self.shift = (x, y) if math.hypot(x, y) > KNOCK / 3 else (0, 0)
        return True

    def is_restless(self, moved_at: Array, since: float) -> bool:
        """Whether most of the corners have moved since then."""
        moved = int((moved_at[self._beside].max(1) > since).sum())
        return moved > max(len(self._corners) / 2, FEWEST_MATCHES)

    def _choose_corners(self, background: Image) -> None:
        self._background, self._light, self._stale = grey(background), light_sample(background), False
        # On a plain table, the hands of cards round the edge would be all that there is to follow.
        inside, margin = np.zeros_like(self._background), min(background.shape[:2]) // 5 + 1
        inside[margin:-margin, margin:-margin] = 1
        corners = cv2.goodFeaturesToTrack(self._background, LANDMARKS, 0.01, 4, mask=inside)
        self._corners = np.empty((0, 2), np.float32) if corners is None else corners.reshape(-1, 2)
        columns, rows = self._corners.astype(int).T
        # A corner's own pixel may be a peak, which a small shift leaves alone, so its neighbours are watched.
        self._beside = rows[:, None] + (0, 0, -1, 1), columns[:, None] + (-1, 1, 0, 0)
        self._slack = EDGE_SLACK / 2 * edges(background)[rows, columns]

    def _astray(self, now: Image, tolerance: float) -> bool:
        """Whether many of the corners no longer look as they did."""
        then, latest = self._background[self._beside] + np.float32(1), grey(now[self._beside]) + np.float32(1)
        errors = np.abs(latest - np.sort(latest / then, None)[then.size // 2] * then).max(1)
        return bool((errors > self._slack + tolerance).mean() > AGREEING)

    @staticmethod
    def movement(before: Image, now: Image) -> Array | None:
        """The shift, turn and zoom (2 x 3) from one thumbnail to the other, if any can be made out."""
        if min(now.shape[:2]) < 2 * WINDOW:
            return None
        finder = cv2.ORB.create(nlevels=4, edgeThreshold=WINDOW, patchSize=WINDOW, fastThreshold=4)
        found = (finder.detectAndCompute(grey(each), np.ones_like(now[..., 0])) for each in (before, now))
        (old, old_looks), (new, new_looks) = found
        if min(len(old), len(new)) < FEWEST_MATCHES:
            return None
        pairs = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(old_looks, new_looks)
        if len(pairs) < FEWEST_MATCHES:
            return None
        source = np.array([old[pair.queryIdx].pt for pair in pairs], np.float32)
        target = np.array([new[pair.trainIdx].pt for pair in pairs], np.float32)
        transform, agreeing = cv2.estimateAffinePartial2D(source, target, ransacReprojThreshold=2)
        if agreeing.sum() < FEWEST_MATCHES:
            return None
        moved = np.linalg.norm(target - source, axis=1)[agreeing.ravel() == 1]
        return transform if np.median(moved) > KNOCK else None
