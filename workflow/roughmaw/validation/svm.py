"""The linear SVM that the cancer paper's classifiers and users' panels are compared with."""

import numpy as np
from sklearn.svm import SVC

from roughmaw.compute.threads import spans

_BLOCK_FEATURES = 2048  # a block's copy stays small beside the table
_CONSTANT = 1e-30  # a feature with no more spread counts for nothing


def linear_svm(values: np.ndarray, codes: np.ndarray, test: np.ndarray) -> np.ndarray:
    """Predict the `test` rows by a linear SVM (C = 1) on the others, which have these `codes`.

    Features are imputed and range-scaled from the training rows. The SVM works on inner products,
    summed a block of features at a time, so the table is never copied.
    """
    if len(np.unique(codes)) == 1:
        return np.full(test.sum(), codes[0])
    among, across = np.zeros((len(codes), len(codes))), np.zeros((test.sum(), len(codes)))
    for start, stop in spans(0, values.shape[1], _BLOCK_FEATURES):
        known, new = values[~test, start:stop], values[test, start:stop]
        spread = np.fmax.reduce(known) - np.fmin.reduce(known)
        scale = np.divide(1, spread, out=np.zeros_like(spread), where=spread > _CONSTANT)
        present = ~np.isnan(known)
        mean = np.sum(known, axis=0, where=present) / present.sum(axis=0).clip(min=1)
        for block in (known, new):
            block -= mean.astype(block.dtype)
            block *= scale
            block[np.isnan(block)] = 0
        among += known @ known.T
        across += new @ known.T
    return SVC(kernel="precomputed").fit(among, codes).predict(np.nan_to_num(across))
