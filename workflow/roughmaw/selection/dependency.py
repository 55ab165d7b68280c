"""GSFR's fitness: fuzzy-rough dependency from the positive and the boundary region."""

import numpy as np
from numpy.typing import NDArray

from roughmaw.classifiers.base import Floats, inverse_or_zero
from roughmaw.compute.kernels import kernel


class Dependency:
    """(γ + 1 − U) / 2, where γ is the mean lower approximation of each sample's own class and U
    the mean of upper − lower over samples and classes.

    The paper's formula for joining the two is not available, so this one is ours. A feature's
    similarity is max(0, 1 − |difference| / sd), and features join by the Łukasiewicz t-norm.
    """

    def __init__(self, values: Floats, classes: NDArray[np.int64]) -> None:
        spread = values.std(axis=0, ddof=min(1, len(values) - 1))
        self._scaled = values * inverse_or_zero(spread)
        self._classes = classes
        self._own = classes[:, None] == np.arange(classes.max() + 1)

    def __call__(self, subset: NDArray[np.bool_]) -> float:
        upper = np.zeros(self._own.shape)
        _reach_other_classes(self._scaled, self._classes, np.flatnonzero(subset), upper)
        # A sample is fully similar to itself: its own class has upper 1, any other lower 0.
        lower = 1 - upper.max(axis=1)
        boundary = np.where(self._own, 1 - lower[:, None], upper)
        return float(lower.mean() + 1 - boundary.mean()) / 2


@kernel
def _reach_other_classes(
    values: Floats, classes: NDArray[np.int64], features: NDArray[np.int64], upper: Floats
) -> None:
    """Raise `upper` to each sample's greatest similarity to each class but its own."""
    for i in range(len(values)):
        for j in range(i):
            if classes[i] == classes[j]:
                continue
            similarity = 1.0
            for feature in features:
                similarity -= abs(values[i, feature] - values[j, feature])
                if similarity <= 0:
                    break
            upper[i, classes[j]] = max(upper[i, classes[j]], similarity)
            upper[j, classes[i]] = max(upper[j, classes[i]], similarity)
