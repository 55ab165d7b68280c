"""Getting read counts back from values whose units are known.

Counts that were divided or logged still rise by single reads among a sample's lowest values.
"""

from typing import NamedTuple

import numpy as np

from roughmaw.panels.depth.units import (
    COUNTS,
    FEWEST_GENES,
    HIGHEST_LOG,
    LOG,
    are_whole,
    decide_units,
    floor_of,
    some_samples,
)

LOG_BASES = (2.0, float(np.e), 10.0)  # the first is assumed where no counts show the base
_ROUNDING = 0.1  # of a read: how far from whole a count may come back from a rounded file
_LEVELS = 12  # a sample's lowest values, in which single reads still show through rounding


class Encoding(NamedTuple):
    """What was done to the counts. A saved model holds these fields by name."""

    log_base: float = 0  # of log(1 + x), or 0 if they were not logged
    divided: bool = False  # by a number of each sample's own, as for CPM and shares
    whole: bool = False  # salmon's and RSEM's are not, as they share a read among genes
    added: float = 0  # to every count, as a pseudocount

    @property
    def is_raw(self) -> bool:
        return not (self.log_base or self.divided)

    def reads(self, sample: np.ndarray) -> np.ndarray:
        """The counts behind one sample's values."""
        reads = unlogged(sample, self.log_base) - self.added
        if self.divided:
            if self.log_base:  # whatever prior count was added is the lowest value
                reads = reads - np.fmin.reduce(reads)
            reads = reads / np.min(reads, where=reads > 0, initial=np.inf)
        return reads.round() if self.whole and not self.is_raw else reads


def find_encoding(values: np.ndarray, units: str) -> Encoding | None:
    """How the counts can be had back, or None if they cannot."""
    if values.shape[1] < FEWEST_GENES:
        return None
    if are_whole(values):
        return Encoding(whole=True, added=float(floor_of(values) == 1)) if units == COUNTS else None
    seen = some_samples(values)
    if units == LOG:
        return _logged_counts(seen)
    if np.nanmin(seen) >= 0 and _rise_by_single_reads(seen, 0):
        return Encoding(divided=True, whole=True)
    return Encoding() if units == COUNTS else None


def units_under_log(logs: np.ndarray) -> str | None:
    """The units of x in log2(1 + x). Only that form has a lowest value of 0."""
    return decide_units(unlogged(logs, LOG_BASES[0])).value if np.nanmin(logs) == 0 else None


def unlogged(values: np.ndarray, base: float) -> np.ndarray:
    return base ** values.clip(max=HIGHEST_LOG) - 1 if base else values


def _logged_counts(logs: np.ndarray) -> Encoding | None:
    for base in LOG_BASES:
        if _are_near_whole(linear := unlogged(logs, base)):
            are_counts = decide_units(linear.round()).value == COUNTS
            return Encoding(base, whole=True) if are_counts else None
        if _rise_by_single_reads(logs, base):
            return Encoding(base, divided=True, whole=True)
    return Encoding(LOG_BASES[0]) if units_under_log(logs) == COUNTS else None


def _are_near_whole(values: np.ndarray) -> bool:
    """Judged by the lowest values, as a logarithm's rounding blurs the high ones."""
    levels = np.unique(values[values > _ROUNDING])[:_LEVELS]
    return len(np.unique(levels.round())) == _LEVELS and _share_whole(levels) == 1


def _share_whole(values: np.ndarray) -> float:
    return float(np.mean(np.abs(values - values.round()) < _ROUNDING))


def _rise_by_single_reads(values: np.ndarray, base: float) -> bool:
    """Whether most samples' low values are whole multiples of one step."""
    steps = []
    for row in values:
        levels = np.unique(row[~np.isnan(row)] if base else np.append(row[row > 0], 0))
        if len(levels) < _LEVELS / 2:
            continue
        if base and levels[1] - levels[0] < 3 * np.diff(levels).min():
            continue  # the step is the file's last decimal; a log of counts starts with its widest
        lowest = unlogged(levels[:_LEVELS], base)
        rises = lowest[1:] - lowest[0]
        if rises[0] == 0:  # so far below 0 that they are no logarithms
            continue
        reads = rises / rises[0]
        if _share_whole(reads) > 0.8 and np.diff(reads).min() > 0.5:
            steps.append(rises[0])
    if len(steps) <= len(values) / 2:
        return False
    low, high = np.quantile(steps, [0.1, 0.9])
    return bool(base or high > 1.01 * low)  # a linear step that all share is the last decimal
