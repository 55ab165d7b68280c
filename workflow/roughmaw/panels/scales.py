"""Putting linear values, logarithms and scaled counts on one log scale."""

from typing import NamedTuple, Self

import numpy as np

from roughmaw.panels.depth.units import HIGHEST_LOG, are_logs

_BACKGROUND = 0.1  # the quantile of the positive values that stands for those below 0
_SCALED_PSEUDOCOUNT = 0.01  # of a sample's mean count


class LogScale(NamedTuple):
    """The way from a table's values to logarithms, in which a platform's effects are offsets."""

    linear: bool = False
    floor: float = 0
    added: float = 0
    scaled: bool = False  # the values are log(1 + count ÷ mean count), as `Depths` leaves them

    @classmethod
    def of(cls, values: np.ndarray, logged: bool, scaled: bool) -> Self:
        if scaled:
            return cls(True, added=_SCALED_PSEUDOCOUNT, scaled=True)
        seen = values[~np.isnan(values)]
        if logged or not np.any(seen > 0):
            return cls()
        if seen.min() < 0:  # a microarray's background was subtracted
            return cls(True, floor=float(np.quantile(seen[seen > 0], _BACKGROUND)))
        if seen.min() > 0 and np.any(seen % 1):
            return cls(True, floor=float(seen.min()))
        return cls(True, added=1 if seen.max() > HIGHEST_LOG else float(seen[seen > 0].min()))

    def logs(self, values: np.ndarray) -> np.ndarray:
        values = np.expm1(values, dtype=float) if self.scaled else values.astype(float)
        return np.log2(values.clip(min=self.floor) + self.added) if self.linear else values


def as_logs(values: np.ndarray, scaled: bool = False) -> np.ndarray:
    """In log2, for values whose units are not on record: new samples', or a saved model's."""
    return LogScale.of(values, are_logs(values), scaled).logs(values)


def filled(logs: np.ndarray) -> np.ndarray:
    """With each gap at its gene's mean. A gene with no values at all is 0."""
    present = ~np.isnan(logs)
    means = np.sum(logs, axis=0, where=present) / present.sum(axis=0).clip(min=1)
    return np.where(present, logs, means)
