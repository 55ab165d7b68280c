import numpy as np
import pytest

from roughmaw import InputError
from roughmaw.validation.folds import stratified_folds


def test_groups_stay_whole_and_folds_stay_even():
    labels, groups = np.arange(60) // 30, np.arange(60) // 3
    fold_of = stratified_folds(labels, 5, 1, groups)
    assert all(len(set(fold_of[groups == group])) == 1 for group in groups)
    assert {np.sum(labels[fold_of == fold] == c) for fold in range(5) for c in (0, 1)} == {6}
    with pytest.raises(InputError, match="one group"):
        stratified_folds(labels, 5, 1, np.zeros(60))
