"""What the tracked hands have to do with a card: who holds it, who hides it, and who laid it."""

import math

import cv2
import numpy as np

from vision.hands.limbs import seat_behind
from vision.hands.tracker import LOST_SECONDS, HandTracker
from vision.hands.tracks import TRUSTED_SECONDS, Glimpse, HandTrack
from vision.scene import Scene
from vision.scene.thumbnails import closed, patch, unit

# In card sides.
GRIP = 0.7  # from the middle of a card to the fingers that hold it
WIDEST_HAND = 3.5  # a head is wider
FURTHEST_LAID = 3.0  # from a card to the fingertips that laid it, which a fast hand's outline may miss
RESTING_SECONDS = 0.6  # a hand that was there this long before a card did not bring it


def is_held(place: complex, came_at: float, hands: HandTracker, scene: Scene) -> bool:
    """Whether a hand that came with a card, at about this time, still has its fingers on it."""

    def came_with_it(track: HandTrack) -> bool:
        rested = track.was_near(place, 2 * GRIP * scene.side, came_at - RESTING_SECONDS)
        return track.since <= came_at + LOST_SECONDS and not rested

    def grips(seen: Glimpse) -> bool:
        if seen.landmarks:
            return bool(np.abs(seen.landmarks.points - place).min() < GRIP * scene.side)
        narrow = seen.limb is not None and seen.limb.width < WIDEST_HAND * scene.side
        return narrow and abs(seen.tip - place) < 2 * GRIP * scene.side

    return any(came_with_it(track) and grips(track.latest) for track in hands.in_view(scene))


def is_under_an_arm(place: complex, hands: HandTracker, scene: Scene) -> bool:
    """Whether an arm may lie over a place. One of the table's colour has a poor outline."""

    def covers(track: HandTrack) -> bool:
        seen = track.latest
        along = (place - seen.tip) / unit(seen.seat - seen.tip)
        resting = track.was_near(seen.tip, 2 * GRIP * scene.side, scene.time - 2 * RESTING_SECONDS)
        outlined = seen.limb and seen.limb.contains(place, 0 if resting else scene.side)
        in_line = along.real > 0 and abs(along.imag) < scene.side
        return track.is_hand and bool(in_line or (outlined and not (resting and seen.landmarks)))

    # The models may find a hand that is not tracked, and that is then tracked.
    hidden = any(map(covers, hands.tracks)) or hands.nearest_finger(scene, place) < GRIP / 2
    return hidden or any(map(covers, hands.tracks))


def seat_that_laid(place: complex, time: float, hands: HandTracker, scene: Scene) -> complex | None:
    """Where the hand came from that was nearest to a place at about the time when a card was let go there."""

    def cost(seen: Glimpse) -> float:
        """In card sides, with a side or two added for whatever makes this hand less likely."""
        late = max(seen.time - time, 0) * 4 + max(time - seen.time, 0) * 2
        resting = min(max(seen.paused - TRUSTED_SECONDS, 0), 2)
        ahead = (place - seen.tip) / unit(seen.tip - seen.seat)
        # All that shows of an arm may be its sleeve.
        off = ahead if seen.landmarks or ahead.real < 0 else complex(ahead.real / 2, ahead.imag)
        return abs(off) / scene.side + late + resting + (not seen.large_enough)

    glimpses = ((cost(seen), seen.time, each) for each in (*hands.tracks, *hands.past) for seen in each.trail)
    least, when, track = min(glimpses, key=lambda each: each[0], default=(math.inf, 0, None))
    return track.seat_around(when) if track and least < FURTHEST_LAID else _seat_by_motion(place, time, scene)


def _seat_by_motion(place: complex, time: float, scene: Scene) -> complex | None:
    """An arm of the table's colour has no outline, but its shadow and its card leave a trail."""
    moved = closed((scene.motion.moved_at > time - RESTING_SECONDS).view(np.uint8), scene.side)
    labels = cv2.connectedComponents(moved)[1]
    rows, columns = np.nonzero(moved & (labels == np.median(patch(labels, place, scene.side / 2))))
    trail = columns + 1j * rows - place
    if not 0 < len(trail) < moved.size / 4 or np.abs(trail).max() < FURTHEST_LAID * scene.side:
        return None
    return seat_behind(place, complex(trail.mean()), scene)
