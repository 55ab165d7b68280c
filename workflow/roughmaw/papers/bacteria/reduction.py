"""A small subset of a reference that classifies nearly as well as the whole.

Sequences are ranked: first the medoid of each taxon, then always one that helps the sequence
which the subset serves worst. Such a subset fits its own data too well to judge itself, so
cross-validation decides where the ranking is cut. Accuracy is that of the nearest neighbour.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.kernels import kernel
from roughmaw.compute.threads import thread_map
from roughmaw.errors import InputError
from roughmaw.words.smaw import SmawIndex

Numbers = NDArray[np.int64]

MAX_SEQUENCES = 50_000
_FOLDS = 10
_SURELY_WRONG, _STEEPNESS = 1.2, 8  # shape a need into a smooth count of errors
_SHARES = np.linspace(0, 1, 401)


def reduce_sequences(
    sequences: Sequence[bytes], taxa: Numbers, tolerance: float, threads: int | None = None
) -> Numbers:
    """The numbers of the sequences to keep, by their sMAW distances."""
    check_size(len(sequences))
    index = SmawIndex.build(sequences, threads=threads)
    distances = compact(index.strips(0, index.size, threads), index.size)
    return reduce_rows(distances, taxa, np.arange(index.size), [tolerance], threads)[0]


def compact(strips: Iterable[NDArray[np.float64]], size: int) -> NDArray[np.uint16]:
    """The matrix in a quarter of the memory, at 16 bits a distance."""
    check_size(size)
    matrix, start, scale = np.empty((size, size), np.uint16), 0, 0.0
    for strip in strips:
        # By the triangle inequality, no distance is over twice the greatest in one row.
        scale = scale or np.iinfo(np.uint16).max / (2 * strip[0].max() or 1)
        np.multiply(strip, scale, out=matrix[start : start + len(strip)], casting="unsafe")
        start += len(strip)
    return matrix


def check_size(size: int) -> None:
    if size > MAX_SEQUENCES:
        raise InputError(f"there are {size:,} sequences; reduction takes at most {MAX_SEQUENCES:,}")


def reduce_rows(
    distances: NDArray[np.uint16],
    taxa: Numbers,
    rows: Numbers,
    tolerances: Sequence[float],
    threads: int | None = None,
) -> list[Numbers]:
    """For each tolerance, in points of accuracy, the `rows` to keep. Every taxon keeps one."""
    fold_of = np.random.default_rng(0).permutation(len(rows)) % _FOLDS

    def changes(fold: int) -> NDArray[np.int64]:
        """Held-out rows that the whole gets right and the subset not, and the reverse."""
        training, testing = rows[fold_of != fold], rows[fold_of == fold]
        ranking, medoids = rank(distances, taxa, training)
        hits = hits_by_size(distances, taxa, ranking, testing, _sizes(medoids, len(ranking)))
        return np.array([(hits[-1] & ~hits).sum(axis=1), (hits & ~hits[-1]).sum(axis=1)])

    if len(rows) < _FOLDS:
        return [rows for _ in tolerances]
    lost, gained = np.sum(list(thread_map(changes, range(_FOLDS), threads)), axis=0)
    # To be on the safe side: half a standard error more, and no larger subset may do worse.
    loss = 100 * (lost - gained + np.sqrt(lost + gained) / 2) / len(rows)
    loss_from_here_on = np.maximum.accumulate(loss[::-1])[::-1]
    ranking, medoids = rank(distances, taxa, rows)
    sizes = _sizes(medoids, len(rows))
    return [np.sort(ranking[: sizes[np.argmax(loss_from_here_on <= t)]]) for t in tolerances]


def rank(distances: NDArray[np.uint16], taxa: Numbers, rows: Numbers) -> tuple[Numbers, int]:
    """`rows` from the most to the least needed, and how many of them are medoids."""
    by_taxon = rows[np.argsort(taxa[rows], kind="stable")]
    ends = np.r_[np.flatnonzero(np.diff(taxa[by_taxon])) + 1, len(rows)]
    return _rank(distances, taxa, by_taxon, ends), len(ends)


def _sizes(medoids: int, everything: int) -> Numbers:
    return medoids + np.ceil(_SHARES * (everything - medoids)).astype(np.int64)


@kernel
def _rank(
    distances: NDArray[np.uint16], taxa: Numbers, by_taxon: Numbers, ends: Numbers
) -> Numbers:
    size = len(taxa)
    ranking = np.empty(len(by_taxon), np.int64)
    for taxon, end in enumerate(ends):
        members, least = by_taxon[ends[taxon - 1] if taxon else 0 : end], np.inf
        for i in members:
            total = 0
            for j in members:
                total += int(distances[i, j])
            if total < least:
                ranking[taxon], least = i, total

    # Need is the distance to the nearest kept relative over that to the nearest kept stranger.
    relative, stranger = np.empty((2, size), np.float32)
    relative[:] = stranger[:] = 1 << 16
    waiting, need = np.zeros(size, np.float32), np.empty(size, np.float32)
    for i in by_taxon:
        waiting[i] = 1
    need_bits = need.view(np.int32)  # ordered as the floats are, and their maximum vectorises
    for step in range(len(ranking)):
        if step >= len(ends):
            most = np.int32(0)
            for i in range(size):
                most = max(most, need_bits[i])
            at = group = 0
            while need_bits[by_taxon[at]] != most:
                at += 1
            while ends[group] <= at:
                group += 1
            members = by_taxon[ends[group - 1] if group else 0 : ends[group]]
            ranking[step] = _best_helper(distances, by_taxon[at], members, relative, stranger)
        row, taxon = distances[ranking[step]], taxa[ranking[step]]
        waiting[ranking[step]] = 0
        for i in range(size):
            distance = np.float32(row[i]) + np.float32(1)
            near, far = relative[i], stranger[i]
            near = min(near, distance) if taxa[i] == taxon else near
            far = far if taxa[i] == taxon else min(far, distance)
            relative[i], stranger[i], need[i] = near, far, waiting[i] * near / far
    return ranking


@kernel
def _best_helper(
    distances: NDArray[np.uint16],
    neediest: int,
    members: Numbers,
    relative: NDArray[np.float32],
    stranger: NDArray[np.float32],
) -> int:
    """Of the relatives that would become its nearest, the one that leaves the taxon least need."""
    best, least = neediest, np.inf
    for i in members:
        if distances[neediest, i] + 1 < min(relative[neediest], stranger[neediest]):
            total = 0.0
            for j in members:
                need = min(distances[i, j] + 1, relative[j]) / stranger[j]
                total += min(need, _SURELY_WRONG) ** _STEEPNESS
            if total < least:
                best, least = i, total
    return best


@kernel
def hits_by_size(
    distances: NDArray[np.uint16], taxa: Numbers, ranking: Numbers, testing: Numbers, sizes: Numbers
) -> NDArray[np.bool_]:
    """Sizes by test rows: whether the nearest of the first `size` in `ranking` has its taxon."""
    hits = np.empty((len(sizes), len(testing)), np.bool_)
    for column, i in enumerate(testing):
        row, best, seen = distances[i], ranking[0], 0
        for step, size in enumerate(sizes):
            for j in ranking[seen:size]:
                if row[j] < row[best]:
                    best = j
            hits[step, column], seen = taxa[best] == taxa[i], size
    return hits
