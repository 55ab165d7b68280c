"""A random sample of a study's reads, which is the same in whatever order the files come.

A read's lot is a hash of its bases, and the lowest lots are drawn.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.threads import spans
from roughmaw.studies.amplicons import Amplicons
from roughmaw.studies.pools.matching import SHORTEST_OVERLAP, Mask
from roughmaw.studies.segments import Places, digests, stack, take
from roughmaw.words.alphabet import Encoded, encode

LONGEST_READ = 10_000  # twice a whole rRNA operon

_MOST_COPIES = 20  # of identical reads in a sample, that have lots of their own
_READS_AT_ONCE = 2048
_SCRAMBLER = np.uint64(0x9E3779B97F4A7C15)


class Draw(NamedTuple):
    """Lowest lot first."""

    reads: Encoded
    lots: NDArray[np.uint64]
    is_sound: Mask  # by its qualities
    total: int = 0  # the reads that had a lot, wanted or not


def usable_rows(sample: Amplicons) -> Places:
    lengths = np.diff(sample.reads.offsets)
    return np.flatnonzero((lengths >= SHORTEST_OVERLAP) & (lengths <= LONGEST_READ))


def draw_reads(
    samples: Iterable[Amplicons], size: int, seed: int, are_wanted: Callable[[Encoded], Mask]
) -> Draw:
    """Up to `size` wanted reads. Only those whose lots are low enough are asked about."""
    drawn = Draw(encode([]), np.empty(0, np.uint64), np.empty(0, np.bool_))
    total = 0
    for sample in samples:
        rows, lots = _lots(sample, seed)
        total += len(rows)
        is_sound = sample.sound.max(axis=1) == np.diff(sample.reads.offsets)
        for span in spans(0, len(rows), _READS_AT_ONCE):
            some = np.arange(*span)
            if len(drawn.lots) == size:
                some = some[lots[some] <= drawn.lots[-1]]
            if not len(some):
                break
            some = some[are_wanted(take(sample.reads, rows[some]))]
            more = Draw(take(sample.reads, rows[some]), lots[some], is_sound[rows[some]])
            drawn = _lowest(drawn, more, size)
    return drawn._replace(total=total)


def _lots(sample: Amplicons, seed: int) -> tuple[Places, NDArray[np.uint64]]:
    """The row of each read and its lot, lowest first."""
    rows = usable_rows(sample)
    rows = rows.repeat(sample.sizes[rows].clip(max=_MOST_COPIES))
    copies = np.arange(len(rows)) - rows.searchsorted(rows)
    lots = digests(sample.reads)[rows] + (copies + seed * _MOST_COPIES).astype(np.uint64)
    for _ in range(2):
        lots *= _SCRAMBLER
        lots ^= lots >> np.uint64(32)
    order = lots.argsort()
    return rows[order], lots[order]


def _lowest(one: Draw, other: Draw, size: int) -> Draw:
    lots, is_sound = np.r_[one.lots, other.lots], np.r_[one.is_sound, other.is_sound]
    order = np.lexsort([is_sound, lots])[:size]
    return Draw(take(stack([one.reads, other.reads]), order), lots[order], is_sound[order])
