"""Knows an arm by its outline: a change that reaches in from the picture's edge. Places are x + iy."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from vision.scene import Scene
from vision.scene.thumbnails import Array, Mask, unit
from vision.sightings import Place, Side

LARGEST_SHARE = 0.7  # of the picture: a larger change is of the light
# In card sides.
SMALLEST_LIMB = 0.8
SAME_PERSON = 7.0  # a person's arms, or one arm in two frames, cross the edge within this
HAND = 3.0  # from fingertips to wrist
TO_SHOULDER = 3.0  # from where an arm leaves the picture


@dataclass(frozen=True, eq=False)
class Limb:
    """In the pixels of the thumbnail."""

    tip: complex
    root: complex  # where it crosses the edge
    seat: complex  # where it points back to, beyond the edge
    ahead: complex  # which way it points at the tip
    width: float  # near the tip
    outline: Array  # of the whole change that it is part of
    shared: bool  # with another limb, so that `tip` is only a guess

    def contains(self, place: complex, margin: float = 0) -> bool:
        return cv2.pointPolygonTest(self.outline, (place.real, place.imag), True) >= -margin

    def pixels(self, scene: Scene) -> Mask:
        return cv2.drawContours(np.zeros(scene.shape, np.uint8), [self.outline], 0, (1,), cv2.FILLED)


def find_limbs(scene: Scene) -> list[Limb]:
    limbs = []
    for outline in scene.visibility.visitors:
        if (SMALLEST_LIMB * scene.side) ** 2 < cv2.contourArea(outline) < LARGEST_SHARE * scene.unread.size:
            points = outline[:, 0] @ (1, 1j)
            crossings = _crossings(points, scene)
            # Where arms or heads touch, each has the part that is nearest to its own root.
            owners = np.abs(points[:, None] - [each[len(each) // 2] for each in crossings]).argmin(1)
            for index, crossing in enumerate(crossings):
                limbs.append(_limb(points[owners == index], crossing, outline, len(crossings) > 1, scene))
    return [limb for limb in limbs if limb]


def _limb(points: Array, crossing: Array, outline: Array, shared: bool, scene: Scene) -> Limb | None:
    root = complex(crossing[len(crossing) // 2])
    # Measured from both ends of the crossing, a shoulder that lies along the edge is not far.
    lengths = np.abs(points - crossing[0]) + np.abs(points - crossing[-1]) + depth(points, scene)
    tip = complex(points[lengths.argmax()])
    if depth(tip, scene) < SMALLEST_LIMB * scene.side > abs(tip - root) / 4 or tip == root:
        return None
    from_tip, length = np.abs(points - tip), abs(root - tip)
    backs = min(length / 2, HAND * scene.side), 0.6 * length
    wrist, elbow = (points[np.abs(from_tip - each) < length / 8] for each in backs)
    if not len(wrist) or not len(elbow):
        return None
    ahead = unit(tip - wrist.mean())
    seat = root + unit(root - elbow.mean()) * TO_SHOULDER * scene.side
    return Limb(tip, root, seat, ahead, float(np.ptp((wrist / ahead).imag)), outline, shared)


def _crossings(points: Array, scene: Scene) -> list[Array]:
    """The stretches of an outline that lie on the picture's edge. Of those near each other, the widest."""
    on_edge = points[depth(points, scene) < 1]
    on_edge = on_edge[np.argsort(np.angle(on_edge - complex(*scene.shape[::-1]) / 2))]
    starts = np.flatnonzero(np.abs(on_edge - np.roll(on_edge, 1)) > 2 * scene.side)
    stretches = np.split(np.roll(on_edge, -starts[0]), starts[1:] - starts[0]) if len(starts) else [on_edge]
    kept, *others = ([each] for each in sorted(stretches, key=len, reverse=True))
    for [stretch] in others:
        apart = min(abs(stretch.mean() - each.mean()) for each in kept)
        kept += [stretch] if len(stretch) > scene.side and apart > SAME_PERSON * scene.side else []
    return kept


def seat_behind(hand: complex, outwards: complex, scene: Scene) -> complex:
    """The seat of a hand whose arm does not show, but runs this way."""
    steps = hand + unit(outwards) * np.arange(sum(scene.shape))
    return complex(steps[np.argmax(depth(steps, scene) < 0) + round(TO_SHOULDER * scene.side)])


def depth(places: Any, scene: Scene) -> Any:
    """How far inside the picture a place is, or each of an array of them."""
    height, width = scene.shape
    x, y = places.real, places.imag
    return np.minimum(np.minimum(x, width - 1 - x), np.minimum(y, height - 1 - y))


def inside_each_side(place: complex, scene: Scene) -> dict[Side, float]:
    height, width = scene.shape
    return {"left": place.real, "right": width - place.real, "top": place.imag, "bottom": height - place.imag}


def place_of(point: complex, scene: Scene) -> Place:
    """A point of the thumbnail, as it is reported."""
    height, width = scene.shape
    return (point.real + 0.5) / width, (point.imag + 0.5) / height
