"""Keeping sequencing depth from telling the classes apart.

Counts are always scaled. That is enough while the classes are about equally deep. Where they
are not, every sample is thinned to the depth of the shallowest class, and genes with too few reads
to be thinned truly are left out. Each training fold decides that for itself.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from roughmaw.panels.depth.detection import above_floor, detection_depths
from roughmaw.panels.depth.encoding import LOG_BASES, Encoding, find_encoding, units_under_log
from roughmaw.panels.depth.scaling import TRIMMED, Scaling, at_mean
from roughmaw.panels.depth.units import COUNTS, LOG, SHARES, is_sparse
from roughmaw.panels.genes.ranks import GeneOrder
from roughmaw.panels.genes.screen import class_shifts

FEW_READS = 10  # below this, counting noise rivals the variation between samples
_SIGNIFICANCE = 0.05
_SHALLOW = 0.1  # the quantile of a class's depths to thin to, so that a failed sample sets none
_STEPS_PER_DOUBLING = 2  # depths are rounded down to these, so that folds share a thinned table


class Evened(NamedTuple):
    """A table as panels learn from it."""

    values: np.ndarray
    logged: bool  # whether the values are logarithms
    sparse: bool = False  # whether they are abundances of features that come and go, as taxa do
    scaling: Scaling | None = None
    profile: np.ndarray = np.empty(0, np.float32)  # if scaled, each gene's mean count
    clarity: np.ndarray | None = None  # of each value: 1, −1 if it has few reads, or 0 if none
    # Unthinned noise lowers the mean of a logarithm. That is slight in a panel's few genes, but an
    # SVM adds it up over thousands, so it gets these values instead.
    linear: np.ndarray | None = None

    def for_svm(self, rows: np.ndarray) -> np.ndarray:
        return (self.values if self.linear is None else self.linear)[:, self.usable(rows)]

    def usable(self, rows: np.ndarray | slice) -> np.ndarray | slice:
        """The genes that have enough reads in most of those of `rows` that detect them."""
        if self.clarity is None:
            return np.s_[:]
        clear = np.flatnonzero(self.clarity[rows].sum(axis=0) > 0)
        return clear if len(clear) else np.s_[:]


class Depths:
    """What a table in known units shows of its samples' depths, found without the labels."""

    def __init__(self, values: np.ndarray, units: str, equal_depth: bool = False) -> None:
        """`equal_depth` says that the values are counts that were rarefied to one depth."""
        self.values, self._units, self._equal_depth = values, units, equal_depth
        self._log_base = LOG_BASES[0] if units == LOG else 0
        self._encoding = None if equal_depth else find_encoding(values, units)
        self._depths: np.ndarray | None = None
        if encoding := self._encoding:
            self._depths = np.array([np.nansum(encoding.reads(row), dtype=float) for row in values])
        elif not equal_depth:
            self._depths = detection_depths(values, self._log_base)
        self._sparse = is_sparse(values) and bool(
            self._encoding
            or (units_under_log(values) if units == LOG else units) in (COUNTS, SHARES)
        )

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
        if self._equal_depth:
            return Evened(np.log1p(self.values), logged=True, sparse=self._sparse)
        if self._encoding and (depth < np.inf or self._units == COUNTS or self._sparse):
            return self._scaled(self._encoding, depth)
        table = Evened(self.values, logged=self._units == LOG)
        if self._sparse:
            table = self._scaled(Encoding(self._log_base))
        if self._depths is None or depth == np.inf:
            return table
        linear = above_floor(self.values, self._log_base)
        table = table._replace(clarity=_clarity(linear, FEW_READS / depth), linear=linear)
        if table.sparse:
            return table
        # In voom's logs, a gene with no reads has a value that gives its sample's depth away.
        floor = np.nanmin(self.values[self._depths >= depth], axis=1).max()
        return table._replace(values=self.values.clip(min=floor))

    def _scaled(self, encoding: Encoding, depth: float = np.inf) -> Evened:
        scaling = Scaling(encoding, depth, 0 if self._sparse else TRIMMED)
        values = np.empty_like(self.values)
        for sample, row in enumerate(self.values):
            values[sample] = scaling.reads(row)
        # A fraction of a read is an estimate, whose errors thinning cannot even out.
        is_even = encoding.whole or depth == np.inf
        clarity = None if is_even else _clarity(values, FEW_READS)
        for row in values:
            row[:] = at_mean(row, scaling.trimmed)
        profile = np.nansum(values, axis=0) / len(values)
        np.log1p(values, out=values)  # nothing to the panel, but fair to the SVM
        return Evened(values, True, self._sparse, scaling, profile, clarity)


def _clarity(values: np.ndarray, enough: float) -> np.ndarray:
    return 2 * (values >= enough).astype(np.int8) - (values > 0)


def _differ(log_depths: np.ndarray, codes: np.ndarray) -> bool:
    """Whether Wilcoxon's test finds any class unlike the rest, in its depths or their spread."""
    measures = np.column_stack([log_depths, np.abs(log_depths - np.median(log_depths))])
    largest = np.abs(class_shifts(GeneOrder(measures).ranks(), codes)).max()
    return bool(2 * ndtr(-largest) * codes.max() < _SIGNIFICANCE)
