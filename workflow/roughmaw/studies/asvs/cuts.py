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
_FEW_OPEN = 1 / 3  # if fewer reads than this are not whole, they are the failures of a run
_SHORT_SHARE = 0.005  # of the reads of a usual length, so many may be lost for being too short
_USUAL_LENGTH = 0.8  # of the median
_SURVEYED = 500  # distinct reads of each sample
_FEW_RAGGED, _MOSTLY_SOUND = 0.05, 0.95  # of single reads that need no cut


class Cuts(NamedTuple):
    primers: tuple[str | None, str | None]  # forward and reverse
    singles_are_whole: bool  # as long reads are, or pairs that were merged before
    lengths: (
        tuple[int, int] | None
    )  # kept from each end of reads that are not whole; None drops them


class CutReads(NamedTuple):
    reads: Encoded
    sizes: NDArray[np.int64]
    is_sound: NDArray[np.bool_]
    merged: int  # the reads that were whole, or long enough to be cut


def choose_cuts(samples: Iterable[Amplicons]) -> Cuts:
    primers, reads = [Counter[str](), Counter[str]()], Counter[str]()
    known, sound = np.zeros((2, 2, _LONGEST + 1))
    for sample in samples:
        is_open, lengths = ~sample.is_whole(), np.diff(sample.reads.offsets)
        is_single = is_open & ~sample.known.all(axis=1)
        for end, primer in enumerate(sample.primers):
            primers[end].update({primer: int(sample.sizes.sum())} if primer else {})
            weights = sample.sizes * (is_open & (sample.known[:, end] > 0))
            for counts, values in ((known, sample.known), (sound, sample.sound)):
                counts[end] += np.bincount(values[:, end].clip(max=_LONGEST), weights, _LONGEST + 1)
        surveyed = sorted(set(spell(take(sample.reads, np.flatnonzero(is_single)[:_SURVEYED]))))
        reads.update(
            all=sample.sizes.sum(),
            open=sample.sizes[is_open].sum(),
            single=sample.sizes[is_single].sum(),
            long=sample.sizes[is_single & (lengths > LONG_READ)].sum(),
            sound=sample.sizes[is_single & (sample.sound.max(axis=1) == lengths)].sum(),
            surveyed=len(surveyed),
            ragged=sum(longer.startswith(read) for read, longer in pairwise(surveyed)),
        )
    forward, reverse = (
        max(sorted(votes), key=votes.__getitem__, default=None) for votes in primers
    )
    if reads["open"] <= _FEW_OPEN * reads["all"]:
        return Cuts((forward, reverse), False, None)
    is_tidy = (
        reads["sound"] > _MOSTLY_SOUND * reads["single"]
        and reads["ragged"] < _FEW_RAGGED * reads["surveyed"]
    )
    are_whole = bool(is_tidy or 2 * reads["long"] > reads["single"])
    head, tail = map(_best_length, known, sound)
    return Cuts((forward, reverse), are_whole, (head, tail))


def cut_reads(sample: Amplicons, cuts: Cuts) -> CutReads:
    """The reads that can be compared, without those that lack a primer which their sample has."""
    lengths, is_read = np.diff(sample.reads.offsets), sample.known > 0
    is_whole = sample.is_whole() | (cuts.singles_are_whole & ~is_read.all(axis=1))
    kept = np.where(is_read & ~is_whole[:, None], cuts.lengths or _LONGEST, 0)
    is_usable = (sample.known >= kept).all(axis=1) & (lengths >= SHORTEST_READ)
    is_sound = np.where(
        is_whole, sample.sound.max(axis=1) == lengths, (sample.sound >= kept).all(axis=1)
    )
    has_primers = 2 * (sample.sizes @ sample.had_primer) > sample.sizes @ is_read
    rows = np.flatnonzero(is_usable & ~(has_primers & is_read & ~sample.had_primer).any(axis=1))

    overhangs = sample.had_primer * [PRIMERS[name].overhang if name else 0 for name in cuts.primers]
    starts, stops = sample.reads.offsets[:-1], sample.reads.offsets[1:]
    head_stops = np.where(is_whole, stops - overhangs[:, 1], starts + kept[:, 0])
    spacers = starts + sample.known[:, 0]
    # Each read is three stretches, any of which may be empty: its head, the spacer and its tail.
    firsts = np.column_stack([starts + overhangs[:, 0], spacers, stops - kept[:, 1]])
    lasts = np.column_stack(
        [head_stops, spacers + SPACER * kept.all(axis=1), stops - overhangs[:, 1]]
    )
    codes, offsets = gather(
        sample.reads.codes, firsts[rows].ravel(), np.maximum(firsts, lasts)[rows].ravel()
    )
    reads = Encoded(codes, offsets[::3].copy())
    return CutReads(reads, sample.sizes[rows], is_sound[rows], int(sample.sizes[is_usable].sum()))


def _best_length(known: NDArray[np.float64], sound: NDArray[np.float64]) -> int:
    """From counts of reads by length. A lost read weighs twice as much as a lost base."""
    if not known.any():
        return _LONGEST
    median = np.searchsorted(known.cumsum(), known.sum() / 2)
    usual = np.where(np.arange(len(known)) >= _USUAL_LENGTH * median, known, 0)
    longest = np.searchsorted(usual.cumsum(), _SHORT_SHARE * usual.sum())
    still_sound = sound[::-1].cumsum()[::-1][: longest + 1]
    return max(int(np.argmax(np.arange(longest + 1) * still_sound**2)), SHORTEST_READ)
