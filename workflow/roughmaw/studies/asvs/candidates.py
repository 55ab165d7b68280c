"""The sequences that a run's reads have often enough to be true."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughmaw.studies.asvs.denoising import FEWEST_COPIES
from roughmaw.studies.cuts import CutReads
from roughmaw.studies.run import Run
from roughmaw.studies.segments import digests, stack, take
from roughmaw.words.alphabet import Encoded


class Tally(NamedTuple):
    """A sample's reads by their digests. Most are errors that occur once, too many to hold."""

    keys: NDArray[np.uint64]
    sizes: NDArray[np.int64]
    is_sound: NDArray[np.bool_]


def tally_reads(run: Run) -> list[Tally]:
    def tally(_: int, sample: CutReads) -> Tally:
        return Tally(digests(sample.reads), sample.sizes, sample.is_sound)

    return list(run.map_cut(tally, "Comparing"))


def find_candidates(run: Run, tallies: list[Tally]) -> tuple[Encoded, NDArray[np.int64]]:
    """The sequences that sound reads have often enough, commonest first, and their copies."""
    sample_ends = np.cumsum([tally.is_sound.sum() for tally in tallies])
    keys = np.concatenate([tally.keys[tally.is_sound] for tally in tallies])
    sizes = np.concatenate([tally.sizes[tally.is_sound] for tally in tallies])
    _, first_rows, key_of_row = np.unique(keys, return_index=True, return_inverse=True)
    copies = np.bincount(key_of_row, sizes).astype(np.int64)
    common = np.flatnonzero(copies >= FEWEST_COPIES)
    common = common[np.argsort(-copies[common], kind="stable")]
    rows = np.sort(first_rows[common])

    def fetch(number: int, sample: CutReads) -> Encoded:
        start = sample_ends[number] - sample.is_sound.sum()
        own = rows[slice(*rows.searchsorted([start, sample_ends[number]]))] - start
        return take(sample.reads, np.flatnonzero(sample.is_sound)[own])

    found = stack(list(run.map_cut(fetch, "Denoising")) if len(rows) else [])
    return take(found, rows.searchsorted(first_rows[common])), copies[common]
