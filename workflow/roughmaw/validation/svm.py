"""The linear SVM that the cancer paper's classifiers and users' panels are compared with."""

import numpy as np
from sklearn.svm import SVC

from roughmaw.compute.threads import spans

_BLOCK_FEATURES = 2048  # a block's copy stays small beside the table
_CONSTANT = 1e-30  # a feature with no more spread counts for nothing


def linear_svm(values: np.ndarray, codes: np.ndarray, test: np.ndarray) -> np.ndarray:
    """Predict the `test` rows by a linear SVM (C = 1) on the others, which have these `codes`."""
    if len(np.unique(codes)) == 1:
        return np.full(test.sum(), codes[0])
    svm, across = _fitted(values, codes, test)
    return svm.predict(across)


def svm_scores(values: np.ndarray, codes: np.ndarray, test: np.ndarray, classes: int) -> np.ndarray:
    """The same SVM's margins, as `test` rows × classes. A class that it never saw scores least."""
    known = np.unique(codes)
    margins = np.zeros((test.sum(), 1))
    if len(known) > 1:
        svm, across = _fitted(values, codes, test)
        margins = svm.decision_function(across)
        margins = np.column_stack([-margins, margins]) if len(known) == 2 else margins
    scores = np.tile(margins.min(axis=1, keepdims=True) - 1, classes)
    scores[:, known] = margins
    return scores


def _fitted(values: np.ndarray, codes: np.ndarray, test: np.ndarray) -> tuple[SVC, np.ndarray]:
    """The SVM, and the inner products of the `test` rows that it predicts from.

    Features are imputed and range-scaled from the training rows. The SVM works on inner products,
    summed a block of features at a time, so the table is never copied.
    """
    among, across = np.zeros((len(codes), len(codes))), np.zeros((test.sum(), len(codes)))
    for start, stop in spans(0, values.shape[1], _BLOCK_FEATURES):
        known, new = values[~test, start:stop], values[test, start:stop]
        spread = np.fmax.reduce(known) - np.fmin.reduce(known)
        scale = np.divide(1, spread, out=np.zeros_like(spread), where=spread > _CONSTANT)
        mean = known.mean(axis=0)
        gappy = np.flatnonzero(np.isnan(mean + new.sum(axis=0)))  # only these need the slow way
        present = np.sum(~np.isnan(known[:, gappy]), axis=0)
        mean[gappy] = np.nansum(known[:, gappy], axis=0) / present.clip(min=1)
        for block in (known, new):
            block -= mean
            block *= scale
            block[:, gappy] = np.nan_to_num(block[:, gappy])
        among += known @ known.T
        across += new @ known.T
    return SVC(kernel="precomputed").fit(among, codes), np.nan_to_num(across)
