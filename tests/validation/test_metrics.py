import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from roughmaw.validation.metrics import macro_rates


def test_rates_match_scikit_learn():
    truth, guess = np.random.default_rng(0).integers(0, [[4], [3]], (2, 50))
    rates = macro_rates(confusion_matrix(truth, guess))
    theirs = precision_recall_fscore_support(truth, guess, average="macro", zero_division=0)[:3]
    specificity = np.mean([np.mean(guess[truth != c] != c) for c in range(4)])
    ours = [rates[name] / 100 for name in ("precision", "sensitivity", "f_measure", "specificity")]
    assert ours == pytest.approx([*theirs, specificity])
