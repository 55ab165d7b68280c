"""From every sample's amplicons to the study's ASVs and their counts, one sample at a time."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, hstack

from roughmaw.compute.threads import thread_map
from roughmaw.errors import InputError
from roughmaw.progress import progress
from roughmaw.reads.merging import SPACER
from roughmaw.studies.amplicons import Amplicons
from roughmaw.studies.asvs.chimeras import find_chimeras
from roughmaw.studies.asvs.cuts import CutReads, Cuts, choose_cuts, cut_reads
from roughmaw.studies.asvs.denoising import FEWEST_COPIES, index_of, nearest_asvs, true_sequences
from roughmaw.studies.asvs.unknown_primers import (
    SURVEYED,
    find_unknown_primers,
    without_unknown_primers,
)
from roughmaw.studies.segments import digests, spell, stack, take
from roughmaw.words.alphabet import Encoded

Result = TypeVar("Result")
EachSample = Callable[[Callable[[int, CutReads], Result]], list[Result]]

MOST_ASVS = 100_000

_KEY = 16  # bases at each end, by which an ASV is looked up


class AsvTable(NamedTuple):
    sequences: list[bytes]  # commonest first
    counts: csc_array  # ASVs × samples
    steps: dict[str, NDArray[np.int64]]  # each sample's reads that are left after each step
    chimeras: int
    cuts: Cuts


def find_asvs(files: Sequence[Path], threads: int | None = None) -> AsvTable:
    """`files` hold each sample's saved `Amplicons`. Their order has no effect on the result."""
    unknown = find_unknown_primers(map(Amplicons.load, files), SURVEYED // len(files) + 1)

    def load(file: Path) -> Amplicons:
        return without_unknown_primers(Amplicons.load(file), unknown)

    cuts = choose_cuts(map(load, files))

    def each_sample(function: Callable[[int, CutReads], Result]) -> list[Result]:
        def of_sample(number: int) -> Result:
            return function(number, cut_reads(load(files[number]), cuts))

        done = thread_map(of_sample, range(len(files)), threads)
        return list(progress(done, desc="Denoising", total=len(files), unit=" samples"))

    candidates, copies = _candidates(each_sample)
    denoised = take(candidates, true_sequences(candidates, copies))
    keys = digests(denoised)
    exact = hstack(each_sample(lambda _, sample: _exact_counts(keys, sample)), "csc")
    # Chimeras go before the other reads are placed: a large study has far more of them than ASVs.
    is_chimera = find_chimeras(denoised, exact, threads)
    asvs = take(denoised, np.flatnonzero(~is_chimera))
    if (size := len(asvs.offsets) - 1) > MOST_ASVS:
        raise InputError(f"the study has {size:,} ASVs, and the limit is {MOST_ASVS:,}; split it")
    index = index_of(asvs)

    def count(_: int, sample: CutReads) -> tuple[csc_array, int, int]:
        rows = np.flatnonzero(~np.isin(digests(sample.reads), keys))
        column = _column(nearest_asvs(index, take(sample.reads, rows)), sample.sizes[rows], size)
        return column, sample.assembled, sample.sizes.sum()

    columns, assembled, trimmed = zip(*each_sample(count), strict=True)
    inexact, sequences = hstack(columns, "csc"), spell(asvs)
    counts = _with_joined_in_merged(sequences, exact[np.flatnonzero(~is_chimera)] + inexact)
    totals = counts.sum(axis=1)
    kept = sorted(np.flatnonzero(totals), key=lambda row: (-totals[row], sequences[row]))
    steps = {
        "merged" if cuts.forms & {"merged", "joined"} else "long_enough": np.array(assembled),
        "trimmed": np.array(trimmed),
        "denoised": exact.sum(axis=0) + inexact.sum(axis=0),
        "non_chimeric": counts[kept].sum(axis=0),
    }
    return AsvTable(
        [sequences[row] for row in kept], counts[kept], steps, int(is_chimera.sum()), cuts
    )


def _exact_counts(keys: NDArray[np.uint64], sample: CutReads) -> csc_array:
    """The sample's reads that are copies of each sequence, given by its digest."""
    own, order = digests(sample.reads), keys.argsort()
    is_copy = np.isin(own, keys)
    rows = order[keys.searchsorted(own[is_copy], sorter=order)]
    return _column(rows, sample.sizes[is_copy], len(keys))


def _column(rows: NDArray[np.int64], reads: NDArray[np.int64], size: int) -> csc_array:
    """Reads added up by row. Those of row −1 are left out."""
    return csc_array(np.bincount(rows + 1, reads, size + 1)[1:, None].astype(np.int64))


def _with_joined_in_merged(sequences: list[bytes], counts: csc_array) -> csc_array:
    """Where only some of an organism's mates overlap, the others count for its merged ASV."""
    merged = defaultdict(list)
    halves = [sequence.partition(b"N" * SPACER) for sequence in sequences]
    for row, (whole, spacer, _) in enumerate(halves):
        if not spacer:
            merged[whole[:_KEY], whole[-_KEY:]].append(row)
    homes = np.arange(len(sequences))
    for row, (head, spacer, tail) in enumerate(halves):
        rivals = merged[head[:_KEY], tail[-_KEY:]] if spacer else []
        fits = (r for r in rivals if sequences[r].startswith(head) and sequences[r].endswith(tail))
        homes[row] = next(fits, row)  # they come commonest first
    moves = csc_array((np.ones_like(homes), (homes, np.arange(len(homes)))), [len(homes)] * 2)
    return moves @ counts


def _candidates(each_sample: EachSample) -> tuple[Encoded, NDArray[np.int64]]:
    """The sequences that sound reads have often enough, commonest first, and their copies.

    Most sequences are errors that occur once, so all are first counted by their digests alone.
    """

    def tally(_: int, sample: CutReads) -> tuple[NDArray[np.uint64], NDArray[np.int64]]:
        return digests(sample.reads)[sample.is_sound], sample.sizes[sample.is_sound]

    tallies = each_sample(tally)
    sample_ends = np.cumsum([len(sizes) for _, sizes in tallies])
    keys, sizes = map(np.concatenate, zip(*tallies, strict=True))
    _, first_rows, key_of_row = np.unique(keys, return_index=True, return_inverse=True)
    copies = np.bincount(key_of_row, sizes).astype(np.int64)
    common = np.flatnonzero(copies >= FEWEST_COPIES)
    common = common[np.argsort(-copies[common], kind="stable")]
    rows = np.sort(first_rows[common])

    def fetch(number: int, sample: CutReads) -> Encoded:
        start = sample_ends[number] - sample.is_sound.sum()
        own = rows[slice(*rows.searchsorted([start, sample_ends[number]]))] - start
        return take(sample.reads, np.flatnonzero(sample.is_sound)[own])

    return take(stack(each_sample(fetch)), rows.searchsorted(first_rows[common])), copies[common]
