import numpy as np
import pytest

from companion.devtools.fitting import fit_logistic


def test_a_logistic_fit_finds_the_weights_that_made_the_data():
    chance = np.random.default_rng(0)
    evidence = np.column_stack([chance.normal(size=(4000, 2)) * (1, 100), np.ones(4000)])
    weights = np.array([2, -0.01, 0.5])
    right = chance.logistic(size=4000) < evidence @ weights
    assert fit_logistic(evidence, right) == pytest.approx(weights, rel=0.15)


def test_weights_stay_finite_where_every_example_is_easy():
    slope, _ = fit_logistic([(-1e3, 1), (1e3, 1)], [False, True])
    assert 0 < slope < 0.1
