"""Where a study's reads are cut, so that reads of one organism are one sequence in every sample.

Merged pairs need no cut. Single reads, and mates that do not meet, end where their quality does,
so all are cut to one length, which is chosen from their qualities.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughmaw.reads.classify import SHORTEST_READ
from roughmaw.reads.merging import SPACER
from roughmaw.studies.amplicons import Amplicons
from roughmaw.studies.primers import PRIMERS
from roughmaw.studies.segments import gather, spell, take
from roughmaw.words.alphabet import Encoded

LONG_READ = 700  # no short-read platform reads further, and long reads span the amplicon

_LONGEST = 5000  # at which lengths are counted
# If fewer single reads than this are not whole, or fewer pairs, they are the failures of a run.
_FEW_OPEN, _FEW_JOINED = 1 / 3, 0.05
_SHORT_SHARE = 0.005  # of the reads of a usual length, so many may be lost for being too short
_USUAL_LENGTH = 0.8  # of the median
_SURVEYED = 500  # distinct reads of each sample
_FEW_RAGGED, _MOSTLY_SOUND = 0.05, 0.95  # of single reads that need no cut


class Cuts(NamedTuple):
    primers: tuple[str | None, ...]  # forward and reverse
    forms: frozenset[str]  # of the reads that are kept: "merged", "joined", "single" or "whole"
    lengths: tuple[int, ...]  # kept from each end of a joined or single read; 0 if none has it


class CutReads(NamedTuple):
    reads: Encoded
    sizes: NDArray[np.int64]
    is_sound: NDArray[np.bool_]
    assembled: int  # the reads that were whole, or long enough to be cut


class _Survey:
    """What a study's reads are like, added up a sample at a time."""

    def __init__(self) -> None:
        self.primers = Counter[str](), Counter[str]()
        self.reads = Counter[str]()
        self.known, self.sound = np.zeros((2, 2, _LONGEST + 1))  # open reads by end and length

    def add(self, sample: Amplicons) -> None:
        sizes, lengths = sample.sizes, np.diff(sample.reads.offsets)
        is_joined, is_single = _open_reads(sample)
        for end, primer in enumerate(sample.primers):
            self.primers[end].update({primer: int(sizes.sum())} if primer else {})
            weights = sizes * ((is_joined | is_single) & (sample.known[:, end] > 0))
            for counts, values in ((self.known, sample.known), (self.sound, sample.sound)):
                counts[end] += np.bincount(values[:, end].clip(max=_LONGEST), weights, _LONGEST + 1)
        surveyed = sorted(set(spell(take(sample.reads, np.flatnonzero(is_single)[:_SURVEYED]))))
        self.reads.update(
            merged=sizes[sample.is_whole()].sum() * sample.are_paired,
            joined=sizes[is_joined].sum(),
            single=sizes[is_single].sum(),
            long=sizes[is_single & (lengths > LONG_READ)].sum(),
            sound=sizes[is_single & (sample.sound.max(axis=1) == lengths)].sum(),
            surveyed=len(surveyed),
            ragged=sum(longer.startswith(read) for read, longer in pairwise(surveyed)),
        )

    def singles_are_whole(self) -> bool:
        """As long reads are, and pairs that were merged and filtered before."""
        reads = self.reads
        is_sound = reads["sound"] > _MOSTLY_SOUND * reads["single"]
        is_even = reads["ragged"] < _FEW_RAGGED * reads["surveyed"]
        return (is_sound and is_even) or 2 * reads["long"] > reads["single"]


def choose_cuts(samples: Iterable[Amplicons]) -> Cuts:
    survey = _Survey()
    for sample in samples:
        survey.add(sample)
    reads = survey.reads
    is_kept = {
        "merged": reads["merged"] > 0,
        "joined": reads["joined"] > _FEW_JOINED * (reads["joined"] + reads["merged"]),
        "whole" if survey.singles_are_whole() else "single": reads["single"] > 0,
    }
    return Cuts(
        tuple(max(sorted(votes), key=votes.__getitem__, default=None) for votes in survey.primers),
        frozenset(filter(is_kept.__getitem__, is_kept)),
        tuple(map(_best_length, survey.known, survey.sound)),
    )


def cut_reads(sample: Amplicons, cuts: Cuts) -> CutReads:
    """The reads that can be compared, without those that lack a primer which their sample has."""
    lengths, is_read = np.diff(sample.reads.offsets), sample.known > 0
    is_joined, is_single = _open_reads(sample)
    is_whole = sample.is_whole() | (is_single & ("whole" in cuts.forms))
    is_cut = (is_joined & ("joined" in cuts.forms)) | (is_single & ("single" in cuts.forms))
    kept = np.array(cuts.lengths) * (is_read & is_cut[:, None])
    is_long_enough = (sample.known >= kept).all(axis=1) & (lengths >= SHORTEST_READ)
    is_usable = (is_whole | is_cut) & is_long_enough
    is_sound = np.where(
        is_whole, sample.sound.max(axis=1) == lengths, (sample.sound >= kept).all(axis=1)
    )
    has_primers = 2 * (sample.sizes @ sample.had_primer) > sample.sizes @ is_read
    lacks_primer = (has_primers & is_read & ~sample.had_primer).any(axis=1)
    rows = np.flatnonzero(is_usable & ~lacks_primer)

    overhangs = sample.had_primer * [
        PRIMERS[name].overhang if name in PRIMERS else 0 for name in cuts.primers
    ]
    starts, stops = sample.reads.offsets[:-1], sample.reads.offsets[1:]
    spacers = starts + sample.known[:, 0]
    # Each read is three stretches, any of which may be empty: its head, the spacer and its tail.
    head = (
        starts + overhangs[:, 0],
        np.where(is_whole, stops - overhangs[:, 1], starts + kept[:, 0]),
    )
    spacer = spacers, spacers + SPACER * is_joined
    tail = stops - kept[:, 1], stops - overhangs[:, 1]
    firsts, lasts = np.array([head, spacer, tail]).transpose(1, 2, 0)[:, rows].reshape(2, -1)
    codes, offsets = gather(sample.reads.codes, firsts, np.maximum(firsts, lasts))
    reads = Encoded(codes, offsets[::3].copy())
    return CutReads(reads, sample.sizes[rows], is_sound[rows], int(sample.sizes[is_usable].sum()))


def _open_reads(sample: Amplicons) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Masks of the joined and of the single reads. Among whole reads, those are fragments."""
    is_open = ~sample.is_whole()
    has_both_ends = sample.known.min(axis=1) > 0
    are_singles = not sample.are_paired and sample.sizes @ is_open > _FEW_OPEN * sample.sizes.sum()
    return is_open & has_both_ends, is_open & ~has_both_ends & are_singles


def _best_length(known: NDArray[np.float64], sound: NDArray[np.float64]) -> int:
    """From counts of reads by length. A lost read weighs twice as much as a lost base."""
    if not known.any():
        return 0
    median = np.searchsorted(known.cumsum(), known.sum() / 2)
    usual = np.where(np.arange(len(known)) >= _USUAL_LENGTH * median, known, 0)
    longest = np.searchsorted(usual.cumsum(), _SHORT_SHARE * usual.sum())
    still_sound = sound[::-1].cumsum()[::-1][: longest + 1]
    return max(int(np.argmax(np.arange(longest + 1) * still_sound**2)), SHORTEST_READ)
