"""Chimeras: ASVs that are exactly the start of one commoner ASV and the end of another.

That is UCHIME3's model (Edgar 2016). As in DADA2, each sample has its say, since a chimera can
form only where both its parents are.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from roughmaw.compute.kernels import kernel
from roughmaw.compute.threads import spans, thread_map
from roughmaw.words.alphabet import Encoded

Counts = NDArray[np.int64]

_SKEW = 2  # parents have had at least one more cycle of PCR
# A true variant is often, by chance, its relative up to the base that differs and then some other
# ASV. So a parent that is only so many bases away must be far commoner.
_CLOSE, _CLOSE_SKEW = 1, 50
_MOST_READS = 0.5  # share of an ASV's reads that lie in samples where it could be a chimera
_ASVS_AT_ONCE = 256


def find_chimeras(
    asvs: Encoded, counts: csc_array, threads: int | None = None
) -> NDArray[np.bool_]:
    """`counts` is ASVs × samples."""
    by_sample, by_asv = (
        tuple(part.astype(np.int64) for part in (table.indptr, table.indices, table.data))
        for table in (counts, counts.tocsr())
    )
    suspect = np.zeros(counts.shape[0], np.int64)
    pieces = spans(0, len(suspect), _ASVS_AT_ONCE)
    list(thread_map(lambda span: _weigh(*asvs, by_sample, by_asv, *span, suspect), pieces, threads))
    return suspect > _MOST_READS * counts.sum(axis=1)


@kernel
def _shared_ends(one: NDArray[np.uint8], other: NDArray[np.uint8]) -> tuple[int, int]:
    """How many bases the two have in common at their start, and at their end."""
    shortest, head, tail = min(len(one), len(other)), 0, 0
    while head < shortest and one[head] == other[head]:
        head += 1
    while tail < shortest and one[-1 - tail] == other[-1 - tail]:
        tail += 1
    return head, tail


@kernel
def _weigh(
    codes: NDArray[np.uint8],
    offsets: Counts,
    by_sample: tuple[Counts, Counts, Counts],
    by_asv: tuple[Counts, Counts, Counts],
    first: int,
    stop: int,
    suspect: Counts,
) -> None:
    """Add up each ASV's reads in the samples that hold two parents for it."""
    (sample_starts, members, member_reads), (asv_starts, samples, asv_reads) = by_sample, by_asv
    shared, compared_with = np.empty((len(suspect), 2), np.int64), np.full(len(suspect), -1)
    for asv in range(first, stop):
        sequence = codes[offsets[asv] : offsets[asv + 1]]
        for entry in range(asv_starts[asv], asv_starts[asv + 1]):
            reads, longest_head, longest_tail = asv_reads[entry], 0, 0
            for place in range(sample_starts[samples[entry]], sample_starts[samples[entry] + 1]):
                parent = members[place]
                if member_reads[place] < _SKEW * reads:
                    continue
                if compared_with[parent] != asv:
                    compared_with[parent] = asv
                    shared[parent] = _shared_ends(
                        sequence, codes[offsets[parent] : offsets[parent + 1]]
                    )
                head, tail = shared[parent]
                differing = len(sequence) - head - tail
                # One parent that explains both ends differs by an insertion, and is no pair.
                if differing > _CLOSE or (
                    differing > 0 and member_reads[place] >= _CLOSE_SKEW * reads
                ):
                    longest_head, longest_tail = max(longest_head, head), max(longest_tail, tail)
            if longest_head + longest_tail >= len(sequence):
                suspect[asv] += reads
