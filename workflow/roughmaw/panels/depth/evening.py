"""Keeping sequencing depth from telling the classes apart.

Raw counts are always scaled. That is enough while the classes are about equally deep. Where they
are not, every sample is thinned to the depth of the shallowest class, and genes with too few reads
to be thinned truly are left out. Each training fold decides that for itself.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from roughmaw.panels.depth.scaling import TRIMMED, Scaling, at_mean
from roughmaw.panels.depth.units import (
    MANY_GENES,
    SOME_ZEROS,
    are_whole,
    is_sparse,
    likely_log_base,
    recognise,
    share_units,
    unlogged,
)
from roughmaw.panels.genes.ranks import GeneOrder
from roughmaw.panels.genes.screen import class_shifts

FEW_READS = 10  # below this, counting noise rivals the variation between samples
_SIGNIFICANCE = 0.05
_SHALLOW = 0.1  # the quantile of a class's depths to thin to, so that a failed sample sets none
_STEPS_PER_DOUBLING = 2  # depths are rounded down to these, so that folds share a thinned table
_ONE_READ = 0.05  # the quantile of a sample's detected values at which a typical gene has one read
_SAMPLES_SEEN = 50
_WIDE = 50  # a sample's high counts are over so many times its low ones; clipped ratios are not


class Evened(NamedTuple):
    """A table as panels learn from it."""

    values: np.ndarray
    scaling: Scaling | None = None
    profile: np.ndarray = np.empty(0, np.float32)  # if scaled, each gene's mean count
    clarity: np.ndarray | None = None  # of each value: 1, −1 if it has few reads, or 0 if none
    # Unthinned noise lowers the mean of a logarithm. That is slight in a panel's few genes, but an
    # SVM adds it up over thousands, so it gets these values instead.
    linear: np.ndarray | None = None

    @property
    def sparse(self) -> bool:
        return bool(self.scaling and not self.scaling.trimmed)

    def for_svm(self, rows: np.ndarray) -> np.ndarray:
        return (self.values if self.linear is None else self.linear)[:, self.usable(rows)]

    def usable(self, rows: np.ndarray | slice) -> np.ndarray | slice:
        """The genes that have enough reads in most of those of `rows` that detect them."""
        if self.clarity is None:
            return np.s_[:]
        clear = np.flatnonzero(self.clarity[rows].sum(axis=0) > 0)
        return clear if len(clear) else np.s_[:]


class Depths:
    """What a table shows of its samples' depths, found without the labels."""

    def __init__(self, values: np.ndarray) -> None:
        self.values, self.units = values, recognise(values)
        # Fractions with no zero among them may be a microarray, which is scaled only at need.
        self._are_counts = bool(
            self.units and self.units.are_raw and (self.units.whole or np.nanmin(values) == 0)
        )
        self._sparse_units = (self.units or share_units(values)) if is_sparse(values) else None
        self._depths: np.ndarray | None = None
        if units := self.units:
            self._depths = np.array([np.nansum(units.reads(row), dtype=float) for row in values])
        elif _has_detection_limit(values):
            # TPM and the like hide the counts, but a deeper sample detects lower values.
            self._depths = 1 / np.array([_one_read(row) for row in _above_floor(values)])

    def fair_depth(self, codes: np.ndarray, rows: np.ndarray) -> float:
        """A depth that all classes reach among `rows`, or infinity if they are alike in depth."""
        if self._depths is None:
            return np.inf
        rows = rows & (self._depths > 0)
        depths, classes = self._depths[rows], np.unique(codes[rows], return_inverse=True)[1]
        if not classes.any() or not _differ(np.log(depths), classes):
            return np.inf
        lowest = min(np.quantile(depths[classes == code], _SHALLOW) for code in set(classes))
        return float(2 ** (np.floor(_STEPS_PER_DOUBLING * np.log2(lowest)) / _STEPS_PER_DOUBLING))

    def evened(self, depth: float = np.inf) -> Evened:
        """The table with no trace of any depth beyond this."""
        if self.units and (depth < np.inf or self._are_counts or self._sparse_units):
            return self._scaled(Scaling(self.units, depth, 0 if self._sparse_units else TRIMMED))
        table = Evened(self.values)
        if self._sparse_units:
            table = self._scaled(Scaling(self._sparse_units, trimmed=0))
        if self._depths is None or depth == np.inf:
            return table
        linear = _above_floor(self.values)
        table = table._replace(clarity=_clarity(linear, FEW_READS / depth), linear=linear)
        if table.sparse:
            return table
        # In voom's logs, a gene with no reads has a value that gives its sample's depth away.
        floor = np.nanmin(self.values[self._depths >= depth], axis=1).max()
        return table._replace(values=self.values.clip(min=floor))

    def _scaled(self, scaling: Scaling) -> Evened:
        values = np.empty_like(self.values)
        for sample, row in enumerate(self.values):
            values[sample] = scaling.reads(row)
        # A fraction of a read is an estimate, whose errors thinning cannot even out.
        is_even = scaling.units.whole or scaling.most_reads == np.inf
        clarity = None if is_even else _clarity(values, FEW_READS)
        for row in values:
            row[:] = at_mean(row, scaling.trimmed)
        profile = np.nansum(values, axis=0) / len(values)
        np.log1p(values, out=values)  # nothing to the panel, but fair to the SVM
        return Evened(values, scaling, profile, clarity)


def _has_detection_limit(values: np.ndarray) -> bool:
    """Whether many genes share each sample's lowest value, as those with no reads do."""
    if values.shape[1] < MANY_GENES or are_whole(values):
        return False
    floors = np.fmin.reduce(values, axis=1, keepdims=True)
    is_microarrays_floor = floors.min() == np.median(floors) > 0
    if is_microarrays_floor or np.mean(values == floors) <= SOME_ZEROS:
        return False
    linear = _above_floor(values[:_SAMPLES_SEEN])
    if not np.any(linear > 0):
        return False
    low, high = np.quantile(linear[linear > 0], [_ONE_READ, 1 - _ONE_READ])
    return bool(high > _WIDE * low)


def _above_floor(values: np.ndarray) -> np.ndarray:
    linear = unlogged(values, likely_log_base(values))
    return linear - np.fmin.reduce(linear, axis=1, keepdims=True)


def _one_read(sample: np.ndarray) -> float:
    detected = sample[sample > 0]
    return float(np.quantile(detected, _ONE_READ)) if len(detected) else np.inf


def _clarity(values: np.ndarray, enough: float) -> np.ndarray:
    return 2 * (values >= enough).astype(np.int8) - (values > 0)


def _differ(log_depths: np.ndarray, codes: np.ndarray) -> bool:
    """Whether Wilcoxon's test finds any class unlike the rest, in its depths or their spread."""
    measures = np.column_stack([log_depths, np.abs(log_depths - np.median(log_depths))])
    largest = np.abs(class_shifts(GeneOrder(measures).ranks(), codes)).max()
    return bool(2 * ndtr(-largest) * codes.max() < _SIGNIFICANCE)
