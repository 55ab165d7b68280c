"""What a run's reads are like, added up a sample at a time."""

from collections import Counter
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from roughmaw.studies.amplicons import Amplicons
from roughmaw.studies.segments import spell, take

LONG_READ = 700  # no short-read platform reads further, and long reads span the amplicon

_LONGEST = 5000  # at which lengths are counted
_FEW_OPEN = 1 / 3  # if fewer single reads than this are not whole, they are fragments
_COMPARED = 500  # distinct reads of each sample, for whether one is the start of another
_FEW_RAGGED, _MOSTLY_SOUND = 0.05, 0.95  # of single reads that need no cut


class Survey:
    def __init__(self) -> None:
        self.sample_reads: list[int] = []
        self.primers: tuple[set[str], ...] = (set(), set())  # the names of those that were cut off
        self.reads = Counter[str]()  # by kind; see `add`
        self.known, self.sound = np.zeros((2, 2, _LONGEST + 1))  # open reads by end and length

    def add(self, sample: Amplicons) -> None:
        sizes, lengths = sample.sizes, np.diff(sample.reads.offsets)
        is_joined, is_single = open_reads(sample)
        self.sample_reads.append(int(sizes.sum()))
        for end, primer in enumerate(sample.primers):
            self.primers[end].update([primer] if primer else [])
            weights = sizes * ((is_joined | is_single) & (sample.known[:, end] > 0))
            for counts, values in ((self.known, sample.known), (self.sound, sample.sound)):
                counts[end] += np.bincount(values[:, end].clip(max=_LONGEST), weights, _LONGEST + 1)
        compared = sorted(set(spell(take(sample.reads, np.flatnonzero(is_single)[:_COMPARED]))))
        self.reads.update(
            all=sizes.sum(),
            distinct=len(sizes),
            paired=sizes.sum() * sample.are_paired,
            long=sizes[lengths > LONG_READ].sum(),
            whole=sizes[sample.is_whole()].sum(),
            merged=sizes[sample.is_whole()].sum() * sample.are_paired,
            joined=sizes[is_joined].sum(),
            single=sizes[is_single].sum(),
            long_single=sizes[is_single & (lengths > LONG_READ)].sum(),
            sound_single=sizes[is_single & (sample.sound.max(axis=1) == lengths)].sum(),
            compared=len(compared),
            ragged=sum(longer.startswith(read) for read, longer in pairwise(compared)),
        )

    def singles_are_whole(self) -> bool:
        """As long reads are, and pairs that were merged and filtered before."""
        reads = self.reads
        is_sound = reads["sound_single"] > _MOSTLY_SOUND * reads["single"]
        is_even = reads["ragged"] < _FEW_RAGGED * reads["compared"]
        return (is_sound and is_even) or 2 * reads["long_single"] > reads["single"]


def open_reads(sample: Amplicons) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Masks of the joined and of the single reads. Among whole reads, those are fragments."""
    is_open = ~sample.is_whole()
    has_both_ends = sample.known.min(axis=1) > 0
    are_singles = not sample.are_paired and sample.sizes @ is_open > _FEW_OPEN * sample.sizes.sum()
    return is_open & has_both_ends, is_open & ~has_both_ends & are_singles
