import numpy as np
import pytest
from sklearn import metrics

from roughmaw.validation.intervals import auc_interval
from roughmaw.validation.metrics import auc, roc_curve


def test_auc_and_its_curve_are_scikit_learns():
    rng = np.random.default_rng(0)
    is_member = rng.random(80) < 0.3
    scores = rng.normal(is_member).round(1)
    assert auc(scores, is_member) == pytest.approx(100 * metrics.roc_auc_score(is_member, scores))
    theirs = metrics.roc_curve(is_member, scores, drop_intermediate=False)[:2]
    assert roc_curve(scores, is_member) == pytest.approx(100 * np.array(theirs))


def test_the_interval_holds_the_true_auc_19_times_in_20():
    rng, is_member, true = np.random.default_rng(0), np.arange(60) < 15, 0.7602  # Φ(1/√2)
    areas = [auc(rng.normal(is_member), is_member) / 100 for _ in range(400)]
    bounds = [auc_interval(area, 15, 45) for area in areas]
    assert np.mean([low <= true <= high for low, high in bounds]) == pytest.approx(0.95, abs=0.03)
    assert auc_interval(1, 6, 6)[0] < 0.9
