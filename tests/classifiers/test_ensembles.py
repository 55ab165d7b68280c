"""Trees, forests and boosting against scikit-learn's."""

import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from paper_fixtures import noisy_table
from roughmaw.classifiers.cart import SortedFeatures, Targets, grow_tree, leaves
from roughmaw.classifiers.ensembles import BoostingClassifier, ForestClassifier


def grow(values, classes, weights, max_features, max_depth=-1):
    targets, random = Targets(classes, weights, weights), np.random.default_rng(0)
    return grow_tree(SortedFeatures.of(values), targets, max_features, max_depth, random)


@pytest.mark.parametrize("seed", range(3))
def test_a_tree_on_all_features_divides_weighted_rows_as_scikit_learns(seed):
    values, classes = noisy_table(seed, 200)
    values, random = values.round(1), np.random.default_rng(seed)  # with tied values
    weights = random.random(200) * (random.random(200) < 0.8)
    ours = leaves(grow(values, classes, weights, 7, 2), values)[weights > 0]
    theirs = DecisionTreeClassifier(max_depth=2).fit(values, classes, weights).apply(values)
    assert np.array_equal(*(leaf[:, None] == leaf for leaf in (ours, theirs[weights > 0])))


def test_constant_features_and_twins_do_not_stop_a_tree():
    values = np.c_[np.zeros((4, 30)), [1, 1, np.nextafter(1, 2), 3]]
    leaf = leaves(grow(values, np.array([0, 1, 2, 0]), np.ones(4), 1), values)
    assert leaf[0] == leaf[1]
    assert len(set(leaf)) == 3


@pytest.mark.parametrize("class_count", [2, 3])
def test_boosting_on_all_features_gives_scikit_learns_probabilities(class_count):
    values, classes = noisy_table(0, 150)
    shared = {"n_estimators": 6, "learning_rate": 0.25, "max_features": 7, "max_depth": 2}
    ours, theirs = (
        model(**shared).fit(values, classes % class_count).predict_proba(values)
        for model in (BoostingClassifier, GradientBoostingClassifier)
    )
    np.testing.assert_allclose(ours, theirs, atol=1e-9)


@pytest.mark.slow
def test_a_large_forest_votes_as_scikit_learns():
    """Chance alone leaves gaps of about 0.01; a feature more or less at each split gives 0.03."""
    values, classes = noisy_table(0, 100, 9)
    ours, theirs = (
        model(1000, max_samples=40, random_state=0)
        .fit(values[:60], classes[:60])
        .predict_proba(values[60:])
        for model in (ForestClassifier, RandomForestClassifier)
    )
    assert np.abs(ours - theirs).mean() < 0.015
