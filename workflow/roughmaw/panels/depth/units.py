"""Whether a table's values are read counts, perhaps divided or logged, and how to get them back.

The values alone decide, never the labels.
"""

from typing import NamedTuple

import numpy as np

MANY_GENES = 200  # a smaller table may hold clinical measurements, so it must show a depth
SOME_ZEROS = 0.01  # the share of values that a table of all genes does not detect is above this
_FEWEST_GENES = 5  # the total of fewer is their signal, not a depth
_SMALL_COUNT = 10  # microarrays may be whole numbers too, but are often floored above this
_HIGHEST_SCORE = 20  # genotypes, grades and 0/1 tables stay below this, and counts do not
HIGHEST_LOG = 30
LOG_BASES = (2.0, float(np.e), 10.0)
_ROUNDING = 0.1  # of a read: how far from whole a count may come back from a rounded file
_LEVELS = 12  # a sample's lowest values, in which single reads still show through rounding
_SAMPLES_SEEN = 200
_SPARSE = 0.2  # the share of zeros in a table of taxa is above this
_MOSTLY_ABSENT = 0.3  # with this share of zeros, presence says as much as amount
_CORE_GENES, _NEARLY_ALL = 1000, 0.9  # a tissue has more genes than that in this share of samples
_LIKE_TOTALS = 1.2  # between their quartiles, as shares may have lost a few taxa
_OFTEN_WHOLE = 0.2  # salmon's counts often are; values with one decimal are once in ten
# Counts grow with their sample's total at a slope of 1, less the noise of that total. Measures of
# one body's size reach 0.5, so fractions must show more than whole numbers.
_WHOLE_SLOPE, _FRACTIONAL_SLOPE, _STEEPEST = 0.25, 0.6, 1.5


class Units(NamedTuple):
    """What was done to the counts."""

    log_base: float = 0  # of log(1 + x), or 0 if they were not logged
    divided: bool = False  # by a number of each sample's own, as for CPM and shares
    whole: bool = False  # salmon's and RSEM's are not, as they share a read among genes
    added: float = 0  # to every count, as a pseudocount

    @property
    def are_raw(self) -> bool:
        return not (self.log_base or self.divided)

    def reads(self, sample: np.ndarray) -> np.ndarray:
        """The counts behind one sample's values."""
        reads = unlogged(sample, self.log_base) - self.added
        if self.divided:
            if self.log_base:  # whatever prior count was added is the lowest value
                reads = reads - np.fmin.reduce(reads)
            reads = reads / np.min(reads, where=reads > 0, initial=np.inf)
        return reads.round() if self.whole and not self.are_raw else reads


def recognise(values: np.ndarray) -> Units | None:
    """The units of a table whose counts can be had back, or None for any other."""
    if values.shape[1] < _FEWEST_GENES:
        return None
    seen = values[:: 1 + len(values) // _SAMPLES_SEEN].astype(float)
    if are_whole(seen):
        added = float(np.nanmin(seen) == 1 and np.mean(seen == 1) > SOME_ZEROS)
        return Units(whole=True, added=added) if _are_counts(seen - added) else None
    if np.nanmin(seen) >= 0 and _rise_by_single_reads(seen, 0):
        return Units(divided=True, whole=True)
    for base in LOG_BASES if may_be_logged(seen) else ():
        if _are_near_whole(linear := unlogged(seen, base)):
            return Units(base, whole=True) if _are_counts(linear.round()) else None
        if _rise_by_single_reads(seen, base):
            return Units(base, divided=True, whole=True)
    base = likely_log_base(seen) if np.nanmin(seen) == 0 else 0
    return Units(base) if _are_counts(unlogged(seen, base)) else None


def is_sparse(values: np.ndarray) -> bool:
    """Whether most features come and go, as taxa do and a tissue's genes do not."""
    if np.nanmin(values) != 0 or values.shape[1] < _FEWEST_GENES:
        return False
    present = np.mean(values != 0, axis=0)
    is_patchy = present[present > 0].mean() < 1 - _MOSTLY_ABSENT if present.any() else False
    return bool(is_patchy and np.sum(present > _NEARLY_ALL) < _CORE_GENES)


def share_units(values: np.ndarray) -> Units | None:
    """The units of shares, or their logs, that hide their counts. Their totals are all alike."""
    units = Units(likely_log_base(values))
    low, high = np.quantile(np.nansum(units.reads(values), axis=1), [0.25, 0.75])
    return units if high < _LIKE_TOTALS * low and not are_whole(values) else None


def unlogged(values: np.ndarray, base: float) -> np.ndarray:
    return base ** values.clip(max=HIGHEST_LOG) - 1 if base else values


def are_whole(values: np.ndarray) -> bool:
    return all(np.array_equal(row, np.floor(row), equal_nan=True) for row in values)


def may_be_logged(values: np.ndarray) -> bool:
    return bool(np.fmax.reduce(values, axis=None) < HIGHEST_LOG) and not are_whole(values)


def likely_log_base(values: np.ndarray) -> float:
    """2 for small values that are neither whole nor shares, and otherwise 0."""
    totals = np.nansum(values, axis=1)
    are_shares = np.nanmin(values) >= 0 and (totals.max() < 1.01 or 98 < np.median(totals) < 101)
    return 2 if may_be_logged(values) and not are_shares else 0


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


def _are_counts(values: np.ndarray) -> bool:
    lowest, highest = np.nanmin(values), np.fmax.reduce(values)
    is_floored = lowest >= _SMALL_COUNT and np.mean(values == lowest) > 0.01
    if lowest < 0 or is_floored or np.nanmax(highest) <= _HIGHEST_SCORE:
        return False
    detected = values[values > 0]
    whole = np.mean(detected == np.floor(detected))
    # Yes-or-no columns make a clinical table sparse, too.
    like_taxa = np.mean(values == 0) > _SPARSE and np.mean(highest > _SMALL_COUNT) > 0.5
    if whole > _OFTEN_WHOLE and lowest == 0 and values.shape[1] >= MANY_GENES:
        return True
    if whole == 1 and like_taxa:
        return True
    least = _WHOLE_SLOPE if whole == 1 else _FRACTIONAL_SLOPE
    return least < _slope_on_total(np.nan_to_num(values)) < _STEEPEST


def _slope_on_total(values: np.ndarray) -> float:
    """The median gene's slope against the total of the other genes, on log scales."""
    means = values.mean(axis=0)
    genes = values[:, (means >= np.median(means)) & (means > 0)]
    offset = 0.05 * genes.mean(axis=0)  # so that a zero has a logarithm
    own, rest = np.log(genes + offset), np.log(values.sum(axis=1, keepdims=True) - genes + offset)
    rest -= rest.mean(axis=0)
    return float(np.median(np.sum(own * rest, axis=0) / np.sum(rest**2, axis=0).clip(min=1e-12)))
