"""Which samples have reads enough, and drawing the same number from each."""

import zlib
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array
from scipy.special import gammaln

from roughmaw.decisions import Decision, given, inferred
from roughmaw.errors import InputError
from roughmaw.studies.metadata import Metadata

BLANK, SHALLOW = "blank", "too few reads"
_POOR_SHARE = 0.1  # of the usual depth; to keep such a sample, all would lose most of their reads
_ENOUGH_READS = 5000  # a sample with these is kept however deep the others are
_TOO_FEW_READS = 500  # a whole class with fewer, beside much deeper ones, has failed
_RELIABLE_READS = 8  # a sequence this common in a study is found by any denoiser
_CURVE_POINTS = 24


def choose_depth(
    reads: NDArray[np.int64], is_blank: NDArray[np.bool_], metadata: Metadata, setting: int | None
) -> tuple[int, list[Decision]]:
    """The reads to draw from each sample, or 0 if none but the blanks has any."""
    is_real = ~is_blank & (reads > 0)
    if setting:
        if setting > (most := reads.max(where=is_real, initial=0)):
            raise InputError(f"no sample reaches the depth {setting:,}; the deepest has {most:,}")
        return setting, [given("depth", setting)]
    if not is_real.any():
        return 0, []
    usual = np.full(len(reads), np.median(reads[is_real]))
    least = np.minimum(_POOR_SHARE * usual, _TOO_FEW_READS)
    labels = np.array(metadata.labels)
    for label in set() if metadata.is_numeric else set(labels[is_real]) - {""}:
        # By its own class, so that a class that was sequenced less deeply is not lost.
        usual[labels == label] = np.median(reads[is_real & (labels == label)])
    depth = int(
        reads[is_real & (reads >= np.clip(_POOR_SHARE * usual, least, _ENOUGH_READS))].min()
    )
    reason = "The reads of the shallowest sample"
    if failed := np.count_nonzero(~is_blank & (reads < depth)):
        reason += f", but for {failed:,} with under {_POOR_SHARE:.0%} of the usual number"
    return depth, [inferred("depth", depth, f"{reason}.")]


def sample_faults(reads: NDArray[np.int64], is_blank: NDArray[np.bool_], depth: int) -> list[str]:
    """`BLANK`, `SHALLOW` or "" for each sample."""
    return np.select([is_blank, reads < max(depth, 1)], [BLANK, SHALLOW], "").tolist()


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
