"""The textbook method, to measure against: default SIFT, one index over the deck, and RANSAC per card."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from time import thread_time
from timeit import repeat

import cv2
import numpy as np

from vision.cards.poses import QUARTER_TURNS, Array, Pose, axes_of, corners_of, similarity, turns_to_upright
from vision.sightings import Image, Reading, Reference, Sighting

RATIO = 0.8  # Lowe's test
LEAST_INLIERS = 4
TOLERANCE = 4.0  # pixels
KD_TREES = {"algorithm": 1, "trees": 4}


class SiftBaseline:
    """Reports names, turns and places. It finds no grid, so every cell is (0, 0)."""

    def __init__(self, references: Sequence[Reference]) -> None:
        self._sift = cv2.SIFT.create()
        self._points: list[Array] = []  # for each picture in the index, on the card's square
        self._cards: list[Reference] = []
        self._matcher = cv2.FlannBasedMatcher(dict(KD_TREES), {"checks": 32})
        for reference in references:
            points, descriptors = self._describe(reference.image)
            if len(points) >= LEAST_INLIERS:
                self._cards.append(reference)
                self._points.append(points / len(reference.image) - 0.5)
                self._matcher.add([descriptors])
        if self._cards:
            self._matcher.train()

    def scan(self, image: Image) -> list[Sighting]:
        points, descriptors = self._describe(image)
        if not len(points) or not self._cards:
            return []
        pairs = defaultdict(list)
        for best, second in self._matcher.knnMatch(descriptors, k=2):
            if best.distance < RATIO * second.distance:
                pairs[best.imgIdx].append((self._points[best.imgIdx][best.trainIdx], points[best.queryIdx]))
        found = [
            (inliers, self._cards[card], pose)
            for card, matched in pairs.items()
            for inliers, pose in _copies(np.array(matched, np.float32))
        ]
        sightings: list[Sighting] = []
        for _, card, pose in sorted(found, key=lambda each: -each[0]):
            turns = turns_to_upright(axes_of(pose))
            corners = corners_of(pose @ QUARTER_TURNS[turns])
            sighting = Sighting((0, 0), corners, (Reading(card.id, -turns % 4 * 90, 1.0),), True, 1.0)
            reach = math.dist(*corners[:2]) / 2
            if not card.ignored and all(
                math.dist(each.center, sighting.center) > reach for each in sightings
            ):
                sightings.append(sighting)
        return sightings

    def _describe(self, image: Image) -> tuple[Array, Array]:
        keypoints, descriptors = self._sift.detectAndCompute(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), None)
        return np.array([each.pt for each in keypoints]), descriptors


def _copies(pairs: Array) -> Iterator[tuple[int, Pose]]:
    """Each copy of one card that its matches support, with the number of inliers."""
    while len(pairs) >= LEAST_INLIERS:
        warp, mask = cv2.estimateAffinePartial2D(
            pairs[:, 0].copy(), pairs[:, 1].copy(), ransacReprojThreshold=TOLERANCE
        )
        if warp is None or mask.sum() < LEAST_INLIERS:
            return
        inliers = mask.ravel() > 0
        # Many matches to one spot shrink the card to a point.
        if math.hypot(*warp[:, 0]) > 5 * TOLERANCE:
            yield int(inliers.sum()), np.vstack([warp, similarity()[2]])
        pairs = pairs[~inliers]


def beside_sift(each: float, sift: float) -> str:
    """The cost of an event beside that of one pass of the baseline, both in seconds."""
    return (
        f"{1000 * each:.0f} ms an event; one SIFT pass: {1000 * sift:.0f} ms, {sift / each:.1f} times as much"
    )


def sift_pass(references: Sequence[Reference], image: Image) -> float:
    """Processor seconds for the baseline to read one frame, its index already built: the best of three."""
    baseline = SiftBaseline(references)
    return min(repeat(lambda: baseline.scan(image), timer=thread_time, repeat=3, number=1))
