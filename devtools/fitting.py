"""Fits the weights that turn evidence into log odds, by Newton's method."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from vision.cards.poses import Array

Choice = tuple[Array, Array]  # a row of evidence for each option, and which options are right
SHRINK = 0.02  # pulls the weights towards 0, so that they stay finite where every example is easy


def fit_logistic(
    evidence: ArrayLike, right: ArrayLike, shrink: float = SHRINK, importance: ArrayLike = 1
) -> Array:
    """Weights such that `evidence @ weights` is the log odds of `right`. Add ones for a constant."""
    rows = zip(np.asarray(evidence, float), np.asarray(right, bool), strict=True)
    choices = [(np.array([row, 0 * row]), np.array([yes, not yes])) for row, yes in rows]
    return fit_choices(choices, shrink, importance)


def fit_choices(choices: Sequence[Choice], shrink: float = SHRINK, importance: ArrayLike = 1) -> Array:
    """Weights under which a right option is likeliest to win each choice (a conditional logit)."""
    evidence, right = (np.concatenate(column) for column in zip(*choices, strict=True))
    sizes = [len(each) for each, _ in choices]
    starts = np.cumsum(sizes) - sizes
    counts = np.repeat(np.broadcast_to(importance, len(sizes)), sizes)
    pull = np.diag(shrink * evidence.var(0) + 1e-6)

    def shares(points: Array) -> Array:
        odds = np.exp(points - np.repeat(np.maximum.reduceat(points, starts), sizes))
        result: Array = odds / np.repeat(np.add.reduceat(odds, starts), sizes)
        return result

    weights = np.zeros(evidence.shape[1])
    for _ in range(100):
        points = evidence @ weights
        likely, rightly = shares(points), shares(np.where(right, points, -np.inf))
        strays = evidence - np.repeat(np.add.reduceat(evidence * likely[:, None], starts), sizes, axis=0)
        slope = counts * (rightly - likely) @ evidence - pull @ weights
        step = np.linalg.solve(strays.T * (counts * likely) @ strays + pull, slope)
        weights += 0.3 * step  # whole steps overshoot where several options are right
        if np.abs(evidence @ step).max() < 0.01:
            break
    return weights
