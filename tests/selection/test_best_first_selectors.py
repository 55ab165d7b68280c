import numpy as np
import pytest

from paper_fixtures import noisy_table
from roughmaw import FRNNClassifier
from roughmaw.selection.best_first import best_first
from roughmaw.selection.cfs import CFSSelector
from roughmaw.selection.consistency import ConsistencySelector
from roughmaw.selection.stratify import weka_folds
from roughmaw.selection.wrapper import WrapperSelector


def test_best_first_looks_past_a_step_without_gain():
    merits = {(): 0, (0,): 1, (0, 1): 0.9, (0, 1, 2): 2}

    def with_each(subset):
        return np.array([merits.get((*subset, f), 0.0) for f in range(4)], float)

    assert best_first(with_each, 0) == ((0, 1, 2), 2)


@pytest.mark.parametrize("seed", range(3))
def test_the_wrappers_merit_is_frnns_accuracy(seed):
    values, classes = noisy_table(seed)
    selector, fold_of = WrapperSelector().fit(values, classes), weka_folds(classes, 5, 1)
    chosen, hits = selector.transform(values), 0
    for test in (fold_of == fold for fold in range(5)):
        guesses = FRNNClassifier().fit(chosen[~test], classes[~test]).predict(chosen[test])
        hits += np.sum(guesses == classes[test])
    assert selector.merit_ == hits / len(classes) > 0.6


@pytest.mark.parametrize("selector", [CFSSelector, ConsistencySelector])
def test_filters_find_the_features_that_matter(selector):
    assert list(selector().fit(*noisy_table(1, 90)).get_support(indices=True)) == [0, 1]
