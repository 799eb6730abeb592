"""The one hand tracker. Outlines find arms cheaply, and the models say which end in hands, and where."""

import itertools
import math
from collections.abc import Callable

import cv2
import numpy as np

from vision.hands.limbs import HAND, SAME_PERSON, Limb, depth, find_limbs
from vision.hands.models import CERTAIN, LIKELY, HandModels, Landmarks, Region
from vision.hands.tracks import PAUSE_SECONDS, RECALL_SECONDS, SMALLEST_HAND, TRAIL_SECONDS, HandTrack
from vision.scene import Scene
from vision.scene.thumbnails import Array, Mask, unit

SEARCH_WIDTH = 8.0  # card sides
LOST_SECONDS = 0.25  # a hand that blurs with speed, or passes under another, is back within this
SEARCH_SECONDS = 0.09  # between searches for palms
MOST_RECOGNISED = 4  # hands that the models follow at once

Closely = Callable[[complex], bool]
Recognised = dict[HandTrack, Landmarks]


def everywhere(place: complex) -> bool:
    """Follow every hand closely."""
    return True


class HandTracker:
    """Without models it follows outlines alone."""

    def __init__(self) -> None:
        self.models: HandModels | None = None
        self._numbers = itertools.count(1)
        self.forget()

    def forget(self) -> None:
        """The picture has moved, or is another camera's."""
        self.tracks: list[HandTrack] = []  # those in view
        self.past: list[HandTrack] = []  # and those that have lately left
        self._limbs: list[Limb] = []
        self._mask: Mask | None = None
        self._searched_at, self._island_at = -1.0, -math.inf

    def update(self, scene: Scene, closely: Closely) -> None:
        """The models follow a hand from frame to frame only where `closely` holds, since they are costly."""
        if scene.compared_at == scene.time:
            self._limbs = [] if scene.is_unreadable or scene.is_photograph else find_limbs(scene)
        hands = self._follow(scene, closely) if self.models else {}
        if self.models and len(hands) < MOST_RECOGNISED and scene.time >= self._searched_at + SEARCH_SECONDS:
            self._search(scene, hands, closely)
        arms = {track: _arm_of(landmarks, self._limbs) for track, landmarks in hands.items()}
        free = [limb for limb in self._limbs if not any(_belongs(each, limb) for each in hands.values())]
        arms |= _continued(scene, [each for each in self.tracks if each not in hands], free)
        arms |= {self._start(scene): limb for limb in free if limb not in arms.values()}
        for track, limb in arms.items():
            track.see(scene, hands.get(track), limb)
        lost = [each for each in self.tracks if each.latest.time < scene.time - LOST_SECONDS]
        self.tracks = [each for each in self.tracks if each not in lost]
        self.past = [each for each in (*self.past, *lost) if each.latest.time > scene.time - TRAIL_SECONDS]
        self._mask = None
        if hands:
            scene.visibility.cover(self.recognised(scene))

    def in_view(self, scene: Scene) -> list[HandTrack]:
        return [each for each in self.tracks if each.is_hand and each.latest.time == scene.time]

    def mask(self, scene: Scene) -> Mask:
        """Where hands and their arms are, which are kept out of the background."""
        if self._mask is None:
            self._mask = np.zeros(scene.shape, np.uint8)
            hands = [track.latest for track in self.in_view(scene)]
            for seen in hands:
                if seen.limb:
                    cv2.drawContours(self._mask, [seen.limb.outline], 0, (1,), cv2.FILLED)
            if hands:
                self._mask &= scene.established
            self._mask |= self.recognised(scene)
        return self._mask

    def recognised(self, scene: Scene) -> Mask:
        """Where the models see hands, with their forearms."""
        mask = np.zeros(scene.shape, np.uint8)
        for seen in (track.latest for track in self.tracks if track.latest.time == scene.time):
            if hand := seen.landmarks:
                corners = cv2.convexHull(_pixels(hand.points))
                cv2.fillConvexPoly(mask, corners, (1,))
                cv2.polylines(mask, [corners], True, (1,), max(round(hand.size / 5), 1))
                elbow = hand.wrist + unit(seen.seat - hand.wrist) * 2.5 * hand.size
                forearm = _pixels(np.array([hand.wrist, elbow]))
                cv2.polylines(mask, [forearm], False, (1,), max(round(hand.size * 0.6), 1))
        return mask

    def nearest_finger(self, scene: Scene, place: complex, fists: bool = False) -> float:
        """How many card sides from a place the models see a hand, though nothing may have changed there.

        With `fists`, a palm with no fingers counts, as one round a fan does, and some cards' art.
        """
        distances = [math.inf]
        for region in self._palms(scene, place, _search_width(scene))[:2]:
            if hand := self._landmarks(scene, region):
                distances.append(float(np.abs(hand.points - place).min()))
                if all(abs(hand.tip - each.latest.tip) > 2 * hand.size for each in self.tracks):
                    self._start(scene).see(scene, hand, None)
            elif fists:
                distances.append(abs(region.centre - place) - abs(region.right) / 4)
        return min(distances) / scene.side

    def _start(self, scene: Scene) -> HandTrack:
        self.tracks.append(track := HandTrack(next(self._numbers), scene.time))
        return track

    def _follow(self, scene: Scene, closely: Closely) -> Recognised:
        """Find each recognised hand again where it was heading."""
        hands: Recognised = {}
        for track in self.tracks:
            seen = track.latest
            if seen.landmarks and (seen.paused or not seen.limb or _needs_models(track, closely, scene)):
                found: Landmarks | None = seen.landmarks
                stirred = scene.motion.last_moved_near(seen.landmarks.palm, seen.landmarks.size) > seen.time
                if stirred or seen.paused < PAUSE_SECONDS:
                    before = track.trail[-2].landmarks if len(track.trail) > 1 else None
                    moved = seen.landmarks.palm - before.palm if before else 0
                    found = self._landmarks(scene, seen.landmarks.region(moved / 2))
                if found and _is_new(found, hands):
                    hands[track] = found
        return hands

    def _search(self, scene: Scene, hands: Recognised, closely: Closely) -> None:
        """Look for palms in one square, and add any new hands to `hands`."""
        square = self._moving_island(scene, hands)
        if not square and (track := self._next_track(scene, hands, closely)):
            track.searched_at, seen, looks = scene.time, track.latest, track.recalled
            limb = seen.limb if seen.limb and not seen.limb.shared else None
            # An outline says where to look more cheaply than the palm model, even on a busy cloth.
            if limb and track not in hands:
                length = HAND * scene.side * limb.ahead
                found = self._landmarks(scene, Region(limb.tip - length / 2, 1.5j * length), CERTAIN)
                if found and _is_new(found, hands):
                    hands[track], self._searched_at = found, scene.time
                    return
            size = looks.size if looks else limb.width if limb else 0
            width = min(max(_search_width(scene), 4 * size), max(scene.shape))
            square = looks.palm if looks else seen.behind(width / 6), width
        if square := square or (_where_it_moves(scene) if closely is everywhere and not hands else None):
            self._searched_at = scene.time
            self._add_palms(scene, hands, self._palms(scene, *square))

    def _add_palms(self, scene: Scene, hands: Recognised, palms: list[Region]) -> None:
        for region in palms[:MOST_RECOGNISED]:
            known = any(abs(region.centre - each.palm) < each.size for each in hands.values())
            if not known and (found := self._landmarks(scene, region)) and _is_new(found, hands):
                distances = {each: _distance(found, each) for each in self.tracks if each not in hands}
                near = [each for each in distances if distances[each] < 3 * found.size]
                hands[min(near, key=distances.__getitem__) if near else self._start(scene)] = found

    def _moving_island(self, scene: Scene, hands: Recognised) -> tuple[complex, float] | None:
        """A hand whose sleeve matches the table is an island of change. Those have every other turn."""
        for outline in scene.visibility.islands if self._island_at < self._searched_at else ():
            if cv2.contourArea(outline) > SMALLEST_HAND * scene.side**2:
                (x, y), radius = cv2.minEnclosingCircle(outline)
                place = complex(x, y)
                known = any(abs(place - each.palm) < radius + each.size for each in hands.values())
                if not known and scene.motion.last_moved_near(place, radius) == scene.time:
                    self._island_at = scene.time
                    return place, max(_search_width(scene), 2.5 * radius)
        return None

    def _next_track(self, scene: Scene, hands: Recognised, closely: Closely) -> HandTrack | None:
        """The further in an arm reaches, the more often it has its turn."""

        def claim(track: HandTrack) -> float:
            inside = float(depth(track.latest.tip, scene) + scene.side)
            return min(scene.time - track.searched_at, 1) * inside**2

        due = (each for each in self.tracks if _is_due(each, each in hands, closely, scene))
        return max(due, key=claim, default=None)

    def _palms(self, scene: Scene, centre: complex, width: float) -> list[Region]:
        return self.models.palms(scene, centre, width) if self.models else []

    def _landmarks(self, scene: Scene, region: Region, least: float = LIKELY) -> Landmarks | None:
        assert self.models
        found = self.models.landmarks(scene, region, least)
        return found if found and depth(found.points, scene).max() > 0 else None


def _search_width(scene: Scene) -> float:
    """Of the square in which a palm is looked for. Large cards make no larger hands."""
    return min(SEARCH_WIDTH * scene.side, 0.75 * min(scene.shape))


def _where_it_moves(scene: Scene) -> tuple[complex, float] | None:
    """A hand that is in the background has no outline."""
    rows, columns = np.nonzero(scene.motion.moved_at[::4, ::4] == scene.time)
    return (4 * complex(columns.mean(), rows.mean()), min(scene.shape)) if len(rows) else None


def _needs_models(track: HandTrack, closely: Closely, scene: Scene) -> bool:
    """Also where outlines have run together well inside the picture, and so say little."""
    seen = track.latest
    merged = seen.limb and seen.limb.shared and depth(seen.tip, scene) > HAND * scene.side
    return closely((track.recalled or seen).tip) or bool(merged)


def _is_due(track: HandTrack, recognised: bool, closely: Closely, scene: Scene) -> bool:
    """Whether to look for a hand at a track: because it has stirred, or before it is no longer trusted."""
    seen, waited = track.latest, scene.time - track.searched_at
    stirred = scene.motion.last_moved_near(seen.tip, 2 * scene.side) > track.searched_at
    if stirred and _needs_models(track, closely, scene):
        if closely is everywhere:
            return not recognised or waited > RECALL_SECONDS  # another may lie beside it
        return not recognised and bool(track.recalled or 0 < min(seen.paused, RECALL_SECONDS) < waited)
    expiring = track.searched_at < max(track.trusted_until - LOST_SECONDS, track.moved_at) < scene.time
    inside = bool(seen.paused and seen.large_enough and depth(seen.tip, scene) > HAND * scene.side)
    return expiring and inside and not recognised


def _continued(scene: Scene, tracks: list[HandTrack], limbs: list[Limb]) -> dict[HandTrack, Limb | None]:
    """Pair tracks with limbs, mainly by their seats: those change far more slowly than their tips."""
    seen = ((track, limb, track.latest) for track in tracks for limb in limbs)
    costs = {(track, limb): abs(limb.seat - it.seat) + abs(limb.tip - it.tip) / 3 for track, limb, it in seen}
    pairs: dict[HandTrack, Limb | None] = {}
    for track, limb in sorted(costs, key=costs.__getitem__):
        free = track not in pairs and limb not in pairs.values()
        if free and costs[track, limb] < SAME_PERSON * scene.side:
            pairs[track] = limb
    return pairs


def _is_new(found: Landmarks, hands: Recognised) -> bool:
    return all(abs(found.palm - each.palm) > max(found.size, each.size) / 2 for each in hands.values())


def _distance(found: Landmarks, track: HandTrack) -> float:
    """How far a recognised hand is from a track. An arm's outline may have run ahead of its hand."""
    seen = track.latest
    return abs(found.tip - seen.tip) / (2 if seen.limb and seen.limb.contains(found.palm) else 1)


def _belongs(hand: Landmarks, limb: Limb) -> bool:
    return limb.contains(hand.palm, hand.size) or abs(limb.tip - hand.wrist) < 2 * hand.size


def _arm_of(hand: Landmarks, limbs: list[Limb]) -> Limb | None:
    """The limb that a hand belongs to, if its root lies where a forearm could lead."""
    own = (limb for limb in limbs if _belongs(hand, limb))
    near = [limb for limb in own if limb.shared or abs(limb.tip - hand.tip) < 3 * hand.size]
    straightness = {limb: (unit(hand.palm - limb.root) / unit(hand.palm - hand.wrist)).real for limb in near}
    return max((it for it in near if straightness[it] > 1 / 2), key=straightness.__getitem__, default=None)


def _pixels(points: Array) -> Array:
    return points.view(float).reshape(-1, 2).round().astype(np.int32)
