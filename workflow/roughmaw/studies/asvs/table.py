"""From a run's amplicons to its ASVs and their counts, one sample at a time."""

from collections import defaultdict
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, hstack

from roughmaw.errors import InputError
from roughmaw.studies.asvs.candidates import Tally, find_candidates, tally_reads
from roughmaw.studies.asvs.chimeras import find_chimeras
from roughmaw.studies.asvs.denoising import index_of, nearest_asvs, true_sequences
from roughmaw.studies.asvs.methods import asv_methods
from roughmaw.studies.community import FeatureTable
from roughmaw.studies.cuts import CutReads
from roughmaw.studies.finder import Suitability
from roughmaw.studies.run import Run
from roughmaw.studies.segments import digests, spell, take
from roughmaw.words.alphabet import SPACER, Encoded

MOST_ASVS = 100_000

# Few long reads are free of errors, so among them ASVs miss the rarer organisms long before they
# miss half of the reads.
_ENOUGH_OF_SHORT, _ENOUGH_OF_LONG = 0.5, 0.85
_FEW_READS = 2000  # among fewer, most sequences do not recur
_TRIED_READS = 5000  # which tell a share to within 2%
_KEY = 16  # bases at each end, by which an ASV is looked up


class AsvFinder:
    """Neither the order of the samples nor the threads have any effect on the result."""

    def __init__(self, run: Run) -> None:
        self._run = run

    def sample_names(self) -> list[str]:
        return self._run.names

    def suitability(self) -> Suitability:
        reads = self._run.survey.reads
        are_long, are_few = 2 * reads["long"] > reads["all"], reads["all"] < _FEW_READS
        if reads["paired"] and not are_long and not are_few:
            return Suitability(1.0, True, "Paired short reads are accurate enough for ASVs.")
        explained, trimmed = self._explained_reads()
        share = explained / max(trimmed, 1)
        is_enough = (
            share >= _ENOUGH_OF_LONG and not are_few if are_long else share >= _ENOUGH_OF_SHORT
        )
        evidence = f"ASVs explain {share:.0%} of the {trimmed:,} trimmed reads."
        return Suitability(explained / reads["all"], is_enough, evidence)

    def find(self) -> FeatureTable:
        run, (denoised, exact) = self._run, self._denoised
        # Chimeras go before the other reads are placed, as a large study has more than ASVs.
        is_chimera = find_chimeras(denoised, exact, run.threads)
        asvs = take(denoised, np.flatnonzero(~is_chimera))
        if (size := len(asvs.offsets) - 1) > MOST_ASVS:
            raise InputError(
                f"the study has {size:,} ASVs, and the limit is {MOST_ASVS:,}; split it"
            )
        index, keys = index_of(asvs), digests(denoised)

        def count(_: int, sample: CutReads) -> tuple[csc_array, int, int]:
            rows = np.flatnonzero(~np.isin(digests(sample.reads), keys))
            column = _column(
                nearest_asvs(index, take(sample.reads, rows)), sample.sizes[rows], size
            )
            return column, sample.assembled, sample.sizes.sum()

        columns, assembled, trimmed = zip(*run.map_cut(count, "Counting"), strict=True)
        inexact, sequences = hstack(columns, "csc"), spell(asvs)
        counts = _with_joined_in_merged(sequences, exact[np.flatnonzero(~is_chimera)] + inexact)
        totals = counts.sum(axis=1)
        kept = sorted(np.flatnonzero(totals), key=lambda row: (-totals[row], sequences[row]))
        cuts, length = run.cutting
        steps = {
            "reads": run.survey.sample_reads,
            "merged" if cuts.forms & {"merged", "joined"} else "long_enough": assembled,
            "trimmed": trimmed,
            "denoised": exact.sum(axis=0) + inexact.sum(axis=0),
            "non_chimeric": counts[kept].sum(axis=0),
        }
        return FeatureTable.numbered(
            "ASV",
            [sequences[row] for row in kept],
            counts[kept],
            steps,
            kind="ASV",
            samples=self.sample_names(),
            methods=asv_methods(run, int(is_chimera.sum()), len(kept)),
            decisions=(length,),
        )

    @cached_property
    def _denoised(self) -> tuple[Encoded, csc_array]:
        """The true sequences, with the chimeras, and their exact copies in each sample."""
        tallies = tally_reads(self._run)
        candidates, copies = find_candidates(self._run, tallies)
        denoised = take(candidates, true_sequences(candidates, copies))
        keys = digests(denoised)
        order = keys.argsort()
        return denoised, hstack([_exact_counts(keys, order, tally) for tally in tallies], "csc")

    def _explained_reads(self) -> tuple[int, int]:
        """About how many reads would count for an ASV, and all that were trimmed."""
        denoised, exact = self._denoised
        index, keys = index_of(denoised), digests(denoised)
        stride = np.uint64(self._run.survey.reads["distinct"] // _TRIED_READS + 1)

        def try_some(_: int, sample: CutReads) -> list[np.int64]:
            own = digests(sample.reads)
            rows = np.flatnonzero((own % stride == 0) & ~np.isin(own, keys))
            is_placed = nearest_asvs(index, take(sample.reads, rows)) >= 0
            return [sample.sizes[some].sum() for some in (rows[is_placed], rows, slice(None))]

        placed, tried, trimmed = np.sum(list(self._run.map_cut(try_some, "Trying")), axis=0)
        return round(exact.sum() + (trimmed - exact.sum()) * placed / max(tried, 1)), int(trimmed)


def _exact_counts(keys: NDArray[np.uint64], order: NDArray[np.int64], sample: Tally) -> csc_array:
    """The sample's reads that are copies of each sequence. `order` sorts their `keys`."""
    is_copy = np.isin(sample.keys, keys)
    rows = order[keys.searchsorted(sample.keys[is_copy], sorter=order)]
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
