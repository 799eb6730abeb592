"""Finds likely cards at any position, angle and size, for a closer reading to confirm."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision.cards.features import features_of, lengths, mean_colour, unit
from vision.cards.poses import Array, Pose, similarity
from vision.cards.reading import ANYWHERE
from vision.cards.templates import FINE, MIDDLE, Templates
from vision.sightings import Image

DISC = 8  # pixels across the disc that is compared
PER_SIDE = 9
ANGLES = 24
COMPONENTS = 40
WINDOWS = 2500
PEAKS = 24


class Seeder:
    def __init__(self, deck: Templates) -> None:
        self._deck = deck
        steps = np.arange(DISC) - (DISC - 1) / 2
        x, y = (each.ravel() for each in np.meshgrid(steps, steps))
        inside = np.hypot(x, y) < DISC / 2 + 0.35
        flatten = np.zeros((x.size, 3, x.size, 3), np.float32)
        for channel, trends in enumerate(([inside, x * inside, y * inside], [inside], [inside])):
            basis = unit(np.array(trends, float))
            flatten[:, channel, :, channel] = (np.diag(inside * 1.0) - basis.T @ basis) * (1 if channel else 0.7)
        self._flatten = flatten.reshape(x.size * 3, -1)
        angles = np.arange(ANGLES)[:, None] * 2 * np.pi / ANGLES
        scale, middle = FINE / PER_SIDE, (FINE - 1) / 2
        across = ((x * np.cos(angles) + y * np.sin(angles)) * scale + middle).astype(np.float32)
        down = ((y * np.cos(angles) - x * np.sin(angles)) * scale + middle).astype(np.float32)
        discs = np.array(
            [
                cv2.remap(cv2.GaussianBlur(each, (0, 0), 0.6 * scale), across, down, cv2.INTER_LINEAR)
                for each in deck.features
            ]
        )
        discs = unit(discs.reshape(-1, x.size * 3) @ self._flatten)
        self._basis = np.linalg.eigh(discs.T @ discs)[1][:, -COMPONENTS:].copy()
        self._discs = discs @ self._basis

    def seeds(self, pyramid: Sequence[Image], side: float) -> list[tuple[float, Pose]]:
        octave = int(np.clip(np.log2(side / MIDDLE), 0, len(pyramid) - 1))
        height, width = pyramid[0].shape[:2]
        size = round(width * PER_SIDE / side), round(height * PER_SIDE / side)
        if min(size) < DISC:
            return []
        small = cv2.resize(pyramid[octave], (size[0] * 2, size[1] * 2), interpolation=cv2.INTER_LINEAR)
        middle = features_of(small, mean_colour(small))
        level = cv2.GaussianBlur(cv2.resize(middle, size, interpolation=cv2.INTER_AREA), (3, 3), 0.55)
        detail = level - cv2.blur(level, (5, 5))
        busy = cv2.blur(cv2.transform(detail * detail, np.ones((1, 3))), (DISC - 2, DISC - 2))
        busy = busy[DISC // 2 :, DISC // 2 :][: size[1] - DISC + 1, : size[0] - DISC + 1]
        chosen = np.argpartition(-busy.ravel(), min(WINDOWS, busy.size - 1))[:WINDOWS]
        down, across = np.divmod(chosen, busy.shape[1])
        windows = sliding_window_view(level, (DISC, DISC, 3))[down, across].reshape(len(chosen), -1)
        windows = windows @ self._flatten
        table = (windows @ self._basis) @ self._discs.T
        rows = table.argmax(axis=1)
        scores = table[np.arange(len(rows)), rows] / lengths(windows)
        heat = np.zeros(busy.shape, np.float32)
        heat[down, across] = scores
        peaks = np.flatnonzero(scores >= cv2.dilate(heat, np.ones((5, 5), np.uint8))[down, across])
        peaks = peaks[np.argsort(-scores[peaks])[:PEAKS]]
        cards, angles = np.divmod(rows[peaks], ANGLES)
        warps = np.array(
            [
                similarity(2 * x + DISC - 0.5, 2 * y + DISC - 0.5, MIDDLE, angle * 2 * np.pi / ANGLES)
                for x, y, angle in zip(across[peaks], down[peaks], angles, strict=True)
            ]
        )
        middle = cv2.GaussianBlur(middle, (3, 3), 0.5)
        warps = self._deck.middle.align(middle, cards, warps, warps, ANYWHERE, 4)
        scores = self._deck.middle.scores(middle, cards, warps)
        wide, tall = width / small.shape[1], height / small.shape[0]
        to_picture = np.array([(wide, 0, (wide - 1) / 2), (0, tall, (tall - 1) / 2), (0, 0, 1)])
        return list(zip(scores.tolist(), to_picture @ warps, strict=True))


def pyramid_of(image: Image) -> list[Array]:
    pyramid = [image]
    while min(pyramid[-1].shape[:2]) >= 4 * MIDDLE:
        pyramid.append(cv2.resize(pyramid[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    return pyramid
