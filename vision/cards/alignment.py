"""Slides, turns and stretches many candidate cards at once until each fits the picture best."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.cards.features import lengths, with_grain, without_light
from vision.cards.poses import Array


@dataclass(frozen=True)
class Leeway:
    """How far a card may be from where it was expected: one standard deviation, in card sides."""

    shift: float
    turn: float
    stretch: float

    @cached_property
    def stiffness(self) -> Array:
        """The inverse covariance of an affine warp's six numbers, row by row."""
        turning = np.array([0, -0.5, 0, 0.5, 0, 0]) / self.turn
        shearing = np.array([0, 0.5, 0, 0.5, 0, 0]) / self.stretch
        alone = np.array([1 / self.stretch, 0, 1 / self.shift, 0, 1 / self.stretch, 1 / self.shift])
        stiffness: Array = np.outer(turning, turning) + np.outer(shearing, shearing) + np.diag(alone**2)
        return stiffness


# Residuals are correlated, so a patch holds about this many independent measurements.
INDEPENDENT_SAMPLES = 60


class Aligner:
    """Gauss-Newton alignment to the deck's pictures at one resolution (inverse compositional)."""

    def __init__(self, cards: Array, weights: Array, grains: Array) -> None:
        """`cards` is count x 3 x n x n; the middle of each is compared, as wide as `weights` and by them."""
        pixels = self.pixels = len(weights)
        self.per_side = cards.shape[-1]
        rim = (self.per_side - pixels) // 2
        self.pictures = cards[..., rim:-rim, rim:-rim]
        self._weights = np.tile(weights.ravel(), 3)
        inner = without_light(self.pictures, self.per_side)
        self._grains = grains * np.linalg.norm(weights)
        self._templates = with_grain(inner * self._weights, self._grains)
        inner /= np.hypot(lengths(inner * self._weights), self._grains)[:, None]
        steps = (np.arange(pixels) - (pixels - 1) / 2) / self.per_side
        x, y = np.meshgrid(steps, steps)
        self._points = np.array([x.ravel(), y.ravel(), np.ones(x.size)], np.float32)
        self._slopes = np.empty((len(cards), 2, 3, x.size), np.float32)
        self._curvature = np.empty((len(cards), 6, 6))
        for card, template in enumerate(inner.reshape(-1, 3, pixels, pixels)):
            down, across = np.gradient(template * self.per_side, axis=(1, 2))
            self._slopes[card] = np.array([across, down]).reshape(2, 3, -1) * self._weights.reshape(3, -1)
            jacobian = (self._slopes[card][:, None] * self._points[:, None]).reshape(6, -1)
            self._curvature[card] = jacobian @ jacobian.T

    def sample(self, features: Array, warps: Array) -> Array:
        """The patch under each warp, which takes a card's square to pixels of `features`."""
        where = warps[:, :2].astype(np.float32) @ self._points
        patches = cv2.remap(features, where[:, 0], where[:, 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        return patches.reshape(-1, self.pixels, self.pixels, 3).transpose(0, 3, 1, 2)

    def _seen(self, features: Array, cards: Array, warps: Array) -> Array:
        seen = without_light(self.sample(features, warps), self.per_side)
        return with_grain(seen * self._weights, self._grains[cards])

    def scores(self, features: Array, cards: Array, warps: Array) -> Array:
        scores: Array = np.einsum("ij,ij->i", self._seen(features, cards, warps), self._templates[cards])
        return scores

    def align(
        self, features: Array, cards: Array, warps: Array, expected: Array, leeway: Leeway, steps: int
    ) -> Array:
        """Better warps for these cards, each held loosely to its expected warp."""
        templates, slopes, curvature = self._templates[cards], self._slopes[cards], self._curvature[cards]
        stiffness, from_expected = leeway.stiffness, np.linalg.inv(expected)
        for _ in range(steps):
            seen = self._seen(features, cards, warps)
            score = np.einsum("ij,ij->i", seen, templates)
            residual = (seen - templates * score[:, None])[:, :-1].reshape(len(cards), 3, -1)
            pull = np.einsum("kacp,kcp->kap", slopes, residual) @ self._points.T
            gain = np.maximum(score, 0.4)[:, None, None]
            prior = (1.02 - gain**2) / INDEPENDENT_SAMPLES * stiffness
            strayed = (from_expected @ warps - np.eye(3))[:, :2].reshape(-1, 6, 1)
            step = np.linalg.solve(
                gain**2 * curvature + prior, gain * pull.reshape(-1, 6, 1) + prior @ strayed
            )
            warps = warps - warps[:, :, :2] @ step.reshape(-1, 2, 3).clip(-0.15, 0.15)
        return warps
