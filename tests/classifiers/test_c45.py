import json

import numpy as np
import pytest
from scipy.stats import entropy

from paper_fixtures import (
    noisy_table,
)
from roughmaw.classifiers.c45 import C45Classifier
from roughmaw.classifiers.cuts import best_cuts, n_log_n, sort_features


def test_c45_matches_weka_where_pruning_matters(expected):
    """J48's predictions on noisy classes, where it grows and prunes a large tree."""
    answers = json.loads((expected / "weka_j48_noisy.json").read_text())
    for seed, theirs in answers.items():
        random = np.random.default_rng(int(seed))
        values = random.integers(0, 12, (260, 4))
        classes = (values[:, 0] + values[:, 1] + random.integers(0, 12, 260)) // 12
        guesses = C45Classifier().fit(values[:200], classes[:200]).predict(values[200:])
        assert "".join(map(str, guesses)) == theirs


def test_cuts_of_features_that_are_mostly_zero_match_brute_force():
    values, classes = noisy_table(0)
    values = np.c_[(values - 1).clip(0).round(1), np.zeros(40)]

    def bits(part):
        return len(part) * entropy(np.bincount(part), base=2)

    gains, _ = best_cuts(*sort_features(values), classes, np.bincount(classes), n_log_n(40), 1)
    for column, gain in zip(values.T, gains, strict=True):
        cuts = [column <= value for value in np.unique(column)[:-1]]
        saved = [bits(classes) - bits(classes[low]) - bits(classes[~low]) for low in cuts]
        assert 40 * gain == pytest.approx(max(saved) - np.log2(len(cuts)) if cuts else 0)
