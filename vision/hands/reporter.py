"""Turns the tracked hands into what is reported of them: fingertips and reaches."""

from vision.hands.limbs import place_of
from vision.hands.models import KNUCKLES
from vision.hands.reaches import Reaches
from vision.hands.tracker import LOST_SECONDS, HandTracker
from vision.hands.tracks import HandTrack
from vision.scene import Scene
from vision.scene.thumbnails import unit
from vision.sightings import Hand, Hands, Reached


class HandReporter:
    def __init__(self) -> None:
        self.reaches = Reaches()
        self._had_hands = False

    def update(self, scene: Scene, tracker: HandTracker) -> list[Hands | Reached]:
        found: list[Hands | Reached] = []
        present = (each for each in tracker.tracks if each.latest.time == scene.time)
        hands = tuple(_hand(each, scene) for each in present if each.is_hand or _stirs(each, scene))
        if hands or self._had_hands:
            found.append(Hands(hands, scene.time, scene.shape[1] / scene.shape[0]))
        self._had_hands = bool(hands)
        return found + self.reaches.update(scene, tracker.tracks)


def _stirs(track: HandTrack, scene: Scene) -> bool:
    return track.latest.large_enough and scene.time < track.moved_at + LOST_SECONDS


def _hand(track: HandTrack, scene: Scene) -> Hand:
    seen, hand = track.latest, track.latest.landmarks
    tip, finger = seen.tip, hand.size / 5 if hand else scene.side / 4
    before = track.trail[-2].landmarks if len(track.trail) > 1 else None
    # For a frame, the models sometimes cut a pointing finger short. Its outline runs straight on.
    if hand and before and seen.limb and hand.pose == "point" and hand.reach < before.reach - 0.2:
        beyond = (seen.limb.tip - tip) / unit(tip - hand.points[KNUCKLES[0]]) / hand.size
        tip = seen.limb.tip if 0 < beyond.real < 1 and abs(beyond.imag) < 0.2 else tip
    pose, seat = hand.pose if hand else "other", place_of(seen.seat, scene)
    return Hand(track.number, place_of(tip, scene), pose, seat, finger / scene.shape[1])
