"""Which samples have reads enough, and drawing the same number from each."""

import re
import zlib
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array
from scipy.special import gammaln

from roughmaw.studies.metadata import Metadata

BLANK, SHALLOW = "blank", "too few reads"
POOR_SHARE = 0.1  # of the usual depth; to keep such a sample, all would lose most of their reads
ENOUGH_READS = 5000  # a sample with these is kept however deep the others are
_TOO_FEW_READS = 500  # a whole class with fewer, beside much deeper ones, has failed
_RELIABLE_READS = 8  # a sequence this common in a study is found by any denoiser
_CURVE_POINTS = 24

_BLANK = r"blanks?|ntc|no.?template(.?control)?|(neg(ative)?|extraction|kit|pcr).?(control|ctrl)"
_BLANK_NAME = re.compile(rf"(?<![a-z])(extraction|ext|pcr|kit)?({_BLANK})(?![a-z])", re.IGNORECASE)
_BLANK_CELL = re.compile(rf"((extraction|pcr|kit).)?({_BLANK})", re.IGNORECASE)
_MAYBE_BLANK = re.compile(r"(?<![a-z])(neg|negative|nc|water|h2o|empty)(?![a-z])", re.IGNORECASE)


def sample_faults(samples: list[str], reads: NDArray[np.int64], metadata: Metadata) -> list[str]:
    """`BLANK`, `SHALLOW` or "" for each sample."""
    is_blank = _blanks(samples, reads, metadata)
    is_real = ~is_blank & (reads > 0)
    if not is_real.any():
        return [BLANK if blank else SHALLOW for blank in is_blank]
    usual = np.full(len(samples), np.median(reads[is_real]))
    least = np.minimum(POOR_SHARE * usual, _TOO_FEW_READS)
    labels = np.array(metadata.labels)
    for label in set() if metadata.is_numeric else set(labels[is_real]) - {""}:
        # By its own class, so that a class that was sequenced less deeply is not lost.
        usual[labels == label] = np.median(reads[is_real & (labels == label)])
    is_shallow = reads < np.clip(POOR_SHARE * usual, least, ENOUGH_READS)
    return np.select([is_blank, is_shallow], [BLANK, SHALLOW], "").tolist()


def _blanks(samples: list[str], reads: NDArray[np.int64], metadata: Metadata) -> NDArray[np.bool_]:
    """By name or metadata. "Water" and "negative" may be real, so they need more signs.

    So does a class that the user compares: a "negative control" may be an untreated animal.
    """
    is_low = reads < np.median(reads) / 2
    is_said = np.array([bool(_BLANK_NAME.search(name)) for name in samples])
    for cells in metadata.columns.values():
        is_said |= [bool(_BLANK_CELL.fullmatch(cell)) for cell in cells]
    is_hinted = np.array([bool(_MAYBE_BLANK.search(name)) for name in samples])
    labels = np.array(metadata.labels)
    for label in set(labels[is_said]) - {""}:
        members = labels == label
        if is_said[members].all() and not is_low[members].any() and "blank" not in label.lower():
            is_said[members] = False
    return is_said | (is_hinted & is_low & (labels == ""))


def rarefy(counts: csc_array, samples: list[str], depth: int) -> csc_array:
    """Draw `depth` reads from each sample without replacement, seeded by the sample's name.

    One draw, not the mean of many: only then is a deep sample exactly as noisy as a shallow one.
    """
    drawn = counts.astype(np.int64).sorted_indices()
    for name, (start, stop) in zip(samples, pairwise(drawn.indptr), strict=True):
        random = np.random.default_rng(zlib.crc32(name.encode()))
        drawn.data[start:stop] = random.multivariate_hypergeometric(drawn.data[start:stop], depth)
    _reapply_detection_limits(drawn, counts)
    drawn.eliminate_zeros()
    return drawn


def _reapply_detection_limits(drawn: csc_array, counts: csc_array) -> None:
    """Denoisers drop what is rare, so a deep sample's draw has features that a shallow one lost.

    Some drop a sample's singletons, and some the sequences that are rare in the whole study.
    """
    if 4 * np.sum(counts.data == 1) < np.sum(counts.data == 2):
        drawn.data[drawn.data == 1] = 0
    totals = counts.sum(axis=1)
    limit = totals.min(where=totals > 0, initial=_RELIABLE_READS)
    if drawn.sum() > 100 * limit:  # or the limit would take much of a tiny table
        drawn.data[drawn.sum(axis=1)[drawn.indices] < limit] = 0


def rarefaction_curves(counts: csc_array) -> NDArray[np.float64]:
    """Samples × (reads, features expected among so many) × points, by Hurlbert's (1971) formula."""
    curves = np.zeros((counts.shape[1], 2, _CURVE_POINTS))
    for curve, (start, stop) in zip(curves, pairwise(counts.indptr), strict=True):
        sizes, features = np.unique(counts.data[start:stop], return_counts=True)
        total = sizes @ features
        reads = np.rint(total * np.linspace(0, 1, _CURVE_POINTS) ** 2)[:, None]
        others = total - sizes
        log_missed = gammaln(others + 1) - gammaln(np.maximum(others - reads + 1, 0))
        log_missed -= gammaln(total + 1) - gammaln(total - reads + 1)
        curve[:] = reads[:, 0], -np.expm1(log_missed) @ features
    return curves
