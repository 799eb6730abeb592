import numpy as np
import pytest

from companion.bench.stills_scoring import Label
from companion.simulator.stills import still
from devtools import card_weights
from devtools.card_examples import examples
from devtools.fitting import fit_logistic
from tests.cards.boards import SIZE, conditions, deck


def test_a_logistic_fit_finds_the_weights_that_made_the_data():
    chance = np.random.default_rng(0)
    evidence = np.column_stack([chance.normal(size=(4000, 2)) * (1, 100), np.ones(4000)])
    weights = np.array([2, -0.01, 0.5])
    right = chance.logistic(size=4000) < evidence @ weights
    assert fit_logistic(evidence, right) == pytest.approx(weights, rel=0.15)


def test_weights_stay_finite_where_every_example_is_easy():
    slope, _ = fit_logistic([(-1e3, 1), (1e3, 1)], [False, True])
    assert 0 < slope < 0.1


def test_an_example_counts_as_much_as_its_importance():
    (log_odds,) = fit_logistic([(1,), (1,)], [True, False], importance=[3, 1])
    assert log_odds == pytest.approx(np.log(3), abs=0.02)


def test_fitted_card_weights_tell_other_cards_from_those_that_the_deck_lacks(monkeypatch):
    references = deck().references()

    def found(seed):
        image, truth = still(deck().pictures, conditions(), seed, 10, SIZE)
        labels = [Label(each.center, each.side, each.id, (each.rotation,)) for each in truth]
        return list(examples(references, [(image, labels)], 10))

    monkeypatch.setattr(card_weights, "ROUNDS", 3)
    judges = card_weights.fit(found(1)).values()
    agreed = [
        all(sum(weight * each.evidence[term] for term, weight in judge.items()) > 0 for judge in judges)
        == each.right
        for each in found(2)
    ]
    assert np.mean(agreed) > 0.85
