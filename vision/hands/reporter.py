"""Turns the tracked hands into what is reported of them: fingertips and reaches."""

from vision.hands.limbs import place_of
from vision.hands.reaches import Reaches
from vision.hands.tracker import HandTracker
from vision.hands.tracks import HandTrack
from vision.scene import Scene
from vision.sightings import Hand, Hands, Reached


class HandReporter:
    def __init__(self) -> None:
        self.reaches = Reaches()
        self._had_hands = False

    def update(self, scene: Scene, tracker: HandTracker) -> list[Hands | Reached]:
        found: list[Hands | Reached] = []
        hands = tuple(
            _hand(track, scene)
            for track in tracker.tracks
            if track.latest.time == scene.time and track.is_hand
        )
        if hands or self._had_hands:
            found.append(Hands(hands, scene.time, scene.shape[1] / scene.shape[0]))
        self._had_hands = bool(hands)
        return found + self.reaches.update(scene, tracker.tracks)


def _hand(track: HandTrack, scene: Scene) -> Hand:
    seen = track.latest
    finger = seen.landmarks.size / 5 if seen.landmarks else scene.side / 4
    pose = seen.landmarks.pose if seen.landmarks else "other"
    return Hand(
        track.number, place_of(seen.tip, scene), pose, place_of(seen.seat, scene), finger / scene.shape[1]
    )
