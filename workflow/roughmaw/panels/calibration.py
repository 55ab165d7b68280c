"""From a classifier's scores to risks, and to calls that treat the classes alike."""

from typing import NamedTuple, Self

import numpy as np
from scipy.special import softmax

_RIDGE = 1.0  # on the offsets, which classes that lie far apart would leave to chance
_FAINTEST = 1e-3  # slope, in standard deviations; scores that say nothing still rank the samples
_TINY = 1e-6
_MOST_STEPS, _SETTLED = 50, 1e-6


class Calibration(NamedTuple):
    """The evidence for each class is `confidence` × its score + its offset, in log-odds."""

    confidence: float
    offsets: np.ndarray
    shares: np.ndarray  # of the classes in training

    @classmethod
    def plain(cls, class_count: int, confidence: float = 1.0) -> Self:
        """One that calls the class with the highest score."""
        return cls(confidence, np.zeros(class_count), np.full(class_count, 1 / class_count))

    @classmethod
    def fit(cls, scores: np.ndarray, codes: np.ndarray, shares: np.ndarray | None = None) -> Self:
        """Platt's scaling of `scores`, which are samples × classes or repeats of such.

        They must come from panels chosen without those samples: a panel's own training samples
        would make it sure even of noise. `shares` are by default those of `codes`.
        """
        count = scores.shape[-1]
        seen = np.bincount(codes, minlength=count) / len(codes)
        known = seen > 0
        # n samples vouch for at most (n + 1)/(n + 2), as in Laplace's rule.
        doubt = 2 / (len(codes) + 2)
        targets = (1 - doubt) * np.eye(count)[codes] + doubt * seen
        margins = scores[..., known] - scores[..., known].mean(axis=-1, keepdims=True)
        spread, offsets = float(margins.std()) + _TINY, np.zeros(count)
        slope, offsets[known] = _logistic_fit(margins / spread, targets[:, known])
        return cls(slope / spread, offsets, seen if shares is None else shares)

    def evidence(self, scores: np.ndarray) -> np.ndarray:
        """The greatest is the call: the class whose risk is most above its share in training."""
        return np.where(self.shares > 0, self.confidence * scores + self.offsets, -np.inf)

    def risks(self, evidence: np.ndarray) -> np.ndarray:
        """Each class's probability, among people who are mixed as the training samples were."""
        weighted = softmax(evidence, axis=-1) * self.shares
        return weighted / weighted.sum(axis=-1, keepdims=True)


def _logistic_fit(margins: np.ndarray, targets: np.ndarray) -> tuple[float, np.ndarray]:
    """One slope and each class's offset, by Newton's method from no evidence at all.

    A study needs hundreds of these fits, and a general optimiser takes ten times as long.
    """
    samples, count = targets.shape
    prior = np.log(targets.mean(axis=0))
    repeats = margins.size // targets.size  # they reuse the samples, so they add no weight
    margins, targets = margins.reshape(-1, count), np.tile(targets, (repeats, 1))
    ridge = repeats * np.append(_RIDGE / samples, np.full(count, _RIDGE))
    weights = np.append(_FAINTEST, np.zeros(count))
    for _ in range(_MOST_STEPS):
        risks = softmax(weights[0] * margins + weights[1:] + prior, axis=1)
        errors = risks - targets
        centred = margins - np.sum(risks * margins, axis=1, keepdims=True)
        gradient = np.append(np.sum(errors * margins), errors.sum(axis=0)) + ridge * weights
        hessian = np.diag(np.append(np.sum(risks * centred**2), risks.sum(axis=0)) + ridge)
        hessian[1:, 1:] -= risks.T @ risks
        hessian[0, 1:] = hessian[1:, 0] = np.sum(risks * centred, axis=0)
        step = np.linalg.solve(hessian, gradient)
        if weights[0] - step[0] < _FAINTEST:  # the slope stays, and only the offsets move
            step = np.append(0, np.linalg.solve(hessian[1:, 1:], gradient[1:]))
        weights -= step / max(1, np.abs(step).max())  # a full step can overshoot
        if np.abs(step).max() < _SETTLED:
            break
    return float(weights[0]), weights[1:]
