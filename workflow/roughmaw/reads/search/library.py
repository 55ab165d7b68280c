"""From reads to the evidence about their lineages: seeds, absent words, alignment, vote."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.threads import thread_map
from roughmaw.reads.confidence.evidence import FEATURES, gather_evidence
from roughmaw.reads.levels import LEVELS
from roughmaw.reads.search.absent_words import antidictionaries, rank_by_absent_words
from roughmaw.reads.search.alignment import align, to_planes
from roughmaw.reads.search.candidates import SLOTS, choose_candidates, measure_candidates, vote
from roughmaw.reads.search.conservation import Vocabulary, mark_sites
from roughmaw.reads.search.seeds import SeedIndex, index_seeds, shortlist
from roughmaw.words.alphabet import Encoded

BATCH = 256  # reads whose working arrays fit the processor's cache
_LONGEST_ISLAND, _LONGEST_ADAPTERS = 200, 160


class Findings(NamedTuple):
    """An entry for each read. The references are -1 for a read that matches none."""

    guesses: NDArray[np.int64]  # a reference with the likeliest lineage
    nearest: NDArray[np.int64]
    distances: NDArray[np.float64]  # edits for each aligned base
    reverse: NDArray[np.bool_]
    features: NDArray[np.float32]
    is_exact: NDArray[np.bool_]  # the read matches its nearest reference, and no other, unedited


class Library(NamedTuple):
    """Reference sequences, sorted by lineage, in the forms that the search needs."""

    taxa: NDArray[np.int32]
    lengths: NDArray[np.int64]
    seed_offsets: NDArray[np.uint32]
    seed_holders: NDArray[np.uint32]
    absent_words: NDArray[np.uint64]
    planes: NDArray[np.uint64]
    blocks: NDArray[np.int64]
    copies: NDArray[np.int32]  # how many records had each sequence

    @classmethod
    def build(
        cls,
        references: Encoded,
        taxa: NDArray[np.int32],
        shared: Vocabulary,
        threads: int | None = None,
        copies: Sequence[int] | int = 1,
    ) -> Self:
        def for_alignment() -> tuple[NDArray, ...]:
            planes, blocks = to_planes(references)
            mark_sites(references, shared, planes, blocks)
            return antidictionaries(references, threads), planes, blocks

        jobs = (lambda: index_seeds(references), for_alignment)
        seeds, rest = thread_map(lambda job: job(), jobs, threads)
        counts = np.full(len(taxa), copies, np.int32)
        library = cls._make([taxa, np.diff(references.offsets), *seeds, *rest, counts])
        for array in library:
            array.flags.writeable = False  # as when mapped from a file, so kernels compile once
        return library

    def search(self, reads: Encoded, hidden: NDArray[np.int64] | None = None) -> Findings:
        """`hidden` gives each read a range of references to do without, for calibration."""
        count = len(reads.offsets) - 1
        if hidden is None:
            hidden = np.zeros((count, 2), np.int64)
        seeds = SeedIndex(self.seed_offsets, self.seed_holders)
        reads, reverse, shortlists = shortlist(seeds, len(self.taxa), reads, hidden)
        ranked = rank_by_absent_words(self.absent_words, self.lengths, reads, shortlists)

        candidates = np.full((count, SLOTS), -1)
        choose_candidates(ranked, self.taxa, candidates)
        tracks, origins = align(self.planes, self.blocks, self.lengths, reads, candidates)
        spans = np.zeros((count, tracks.shape[-1]), np.uint64)
        edits = np.full((count, SLOTS), np.inf)
        measure_candidates(tracks, candidates, spans, edits)
        aligned = np.bitwise_count(spans).sum(axis=1, dtype=np.int64)
        edits[_islands(reads, aligned, origins, self.lengths[candidates[:, 0]])] = np.inf

        guesses, shares = np.full(count, -1), np.zeros((count, LEVELS))
        vote(ranked, candidates, edits, self.taxa, self.copies, guesses, shares)
        orders = np.argsort(edits, kind="stable")
        features = np.zeros((count, FEATURES), np.float32)
        gather_evidence(
            tracks, spans, origins, ranked, candidates, edits, orders, guesses, shares,
            self.taxa, hidden, features,
        )  # fmt: skip
        best = np.arange(count), np.lexsort((candidates != guesses[:, None], edits))[:, 0]
        distances = edits[best] / aligned.clip(min=1)
        nearest = np.where(guesses < 0, -1, candidates[best])
        is_exact = (distances == 0) & ((edits < 1).sum(axis=1) == 1)
        return Findings(guesses, nearest, distances, reverse, features, is_exact)


def _islands(
    reads: Encoded, aligned: NDArray[np.int64], origins: NDArray[np.int64], genes: NDArray[np.int64]
) -> list[int]:
    """Reads that match for a short stretch only, though both they and the gene go on.

    They are of another gene with a common core, as a host's 18S is.
    """
    overlaps = np.minimum(origins + np.diff(reads.offsets), genes) - origins.clip(min=0)
    excess = overlaps - aligned - np.maximum(_LONGEST_ADAPTERS, 1.5 * aligned)
    return [
        int(read)
        for read in np.flatnonzero((excess > 0) & (aligned < _LONGEST_ISLAND))
        if excess[read] > (reads.codes[reads.offsets[read] : reads.offsets[read + 1]] > 3).sum()
    ]
