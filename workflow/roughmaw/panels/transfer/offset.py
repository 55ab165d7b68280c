"""How far a platform has moved a whole cohort along the axes that tell the classes apart.

The cohort's mean cannot say, as it also moves with the mix of classes: centring a table of tumours
would split it down the middle. So every mix is weighed, by how well it explains the shape of the
cohort and by how likely the offset is that it would need.
"""

from itertools import product

import numpy as np
from scipy.special import logsumexp, softmax

_ONE_CLASS = 0.5  # the prior probability that a cohort holds only one class
_MIXES, _EVENNESS = 64, 3.0  # Dirichlet draws that stand for all other mixes
_KEPT = np.linspace(0.2, 1, 5)  # shares of the training gap between classes that a cohort may keep
_STRETCH_STEPS, _STRETCH_STEP = np.arange(-2, 3), 0.6  # standard deviations, and one in logs
_MOST_WEIGHT = 20  # samples; classes are not quite Gaussian, so more prove no more of the shape
_MOST_SAMPLES = 200
# Of the distance from the middle to a class. A smaller offset turns few calls, and may be only an
# unusual mix, so it stays, and each sample is called as it would be alone.
_WORTH_REMOVING = 0.5


def cohort_offset(
    along: np.ndarray, centres: np.ndarray, stretch: float, offsets: float
) -> tuple[np.ndarray, float]:
    """The offset to remove, and the variance of what may be left.

    `along` is samples × axes, and `centres` classes × axes. Within a class the variance on an axis
    is about `stretch`, and `offsets` is the offset's prior variance.
    """
    samples, axes = along.shape
    mean, (mixes, prior) = along.mean(axis=0), _mixes(len(centres))
    evenly = np.argsort(along[:, 0])[:: 1 + samples // _MOST_SAMPLES]
    shape = along[evenly] - along[evenly].mean(axis=0)
    weight = (samples - 1) / (1 + samples / _MOST_WEIGHT)
    log_weights, guesses = [], []
    for kept, step in product(_KEPT, _STRETCH_STEPS):
        variance = stretch * np.exp(_STRETCH_STEP * step)
        gaps, spread = mean - kept * mixes @ centres, offsets + variance / samples
        by_mean = -np.sum(gaps**2, axis=1) / (2 * spread) - axes * np.log(spread) / 2
        by_shape = weight * _log_likelihood(shape, mixes, kept * centres, variance)
        log_weights.append(np.log(prior) - step**2 / 2 + by_mean + by_shape)
        guesses.append(gaps * offsets / spread)
    weights, each = softmax(np.concatenate(log_weights)), np.vstack(guesses)
    offset = weights @ each
    if np.sum(offset**2) < _WORTH_REMOVING**2 * np.sum(centres**2) / len(centres):
        offset = np.zeros(axes)
    return offset, float(np.mean(weights @ (each - offset) ** 2))


def _mixes(classes: int) -> tuple[np.ndarray, np.ndarray]:
    """Mixes × classes of shares, and each mix's prior probability."""
    drawn = np.random.RandomState(0).dirichlet(np.full(classes, _EVENNESS), _MIXES // 2)
    prior = np.repeat([_ONE_CLASS / classes, (1 - _ONE_CLASS) / _MIXES], [classes, _MIXES])
    return np.vstack([np.eye(classes), drawn, drawn[:, ::-1]]), prior


def _log_likelihood(
    shape: np.ndarray, mixes: np.ndarray, centres: np.ndarray, variance: float
) -> np.ndarray:
    """For each mix, the mean over samples, with the cohort centred where that mix would be."""
    points = shape + (mixes @ centres)[:, None]
    closeness = (points @ centres.T - np.sum(centres**2, axis=1) / 2) / variance
    each = logsumexp(closeness, b=mixes[:, None], axis=2) - np.sum(points**2, axis=2) / 2 / variance
    return each.mean(axis=1) - shape.shape[1] * np.log(variance) / 2
