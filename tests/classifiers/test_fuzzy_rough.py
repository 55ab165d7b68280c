import numpy as np
import pytest

from paper_fixtures import noisy_table
from roughmaw import FRNNClassifier


@pytest.mark.parametrize("seed", range(3))
def test_frnn_and_vqnn_match_their_definitions(seed):
    values, classes = noisy_table(seed)
    train, labels, queries = values[:30], classes[:30], 2 * values[30:]

    def quantifier(x, low, high):
        if x <= low or x >= high:
            return float(x >= high)
        if x <= (low + high) / 2:
            return 2 * (x - low) ** 2 / (high - low) ** 2
        return 1 - 2 * (x - high) ** 2 / (high - low) ** 2

    strict, vague = np.empty((2, len(queries), 3))
    for i, query in enumerate(queries):
        r = (np.maximum(0, 1 - abs(train - query) / np.ptp(train, axis=0)) ** 2).mean(axis=1)
        near = np.argsort(-r)[:10]
        for c in range(3):
            lower = min(max(1 - r[j], labels[j] == c) for j in near)
            strict[i, c] = (lower + max(min(r[j], labels[j] == c) for j in near)) / 2
            share = r[near][labels[near] == c].sum() / r[near].sum()
            vague[i, c] = (quantifier(share, 0.2, 1) + quantifier(share, 0.1, 0.6)) / 2
    for form, scores in [("frnn", strict), ("vqnn", vague)]:
        model = FRNNClassifier(form=form).fit(train, labels)
        np.testing.assert_allclose(model.class_scores(queries), scores, atol=1e-12)
        np.testing.assert_array_equal(model.predict_proba(queries).argmax(1), scores.argmax(1))


def test_owa_matches_fuzzy_rough_learn(khan, expected):
    """The answers are from fuzzy-rough-learn 0.2.2: `FRNN()(train, classes)(test)`."""
    values, test = khan.values[:, :50], np.arange(63) % 5 == 0
    model = FRNNClassifier(20, "owa").fit(values[~test], khan.labels[~test])
    theirs = np.loadtxt(expected / "khan_frlearn_owa.txt")
    np.testing.assert_allclose(model.class_scores(values[test]), theirs, atol=1e-9)
