"""From reads to their nearest references: seeds, absent words, alignment, vote."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.threads import thread_map
from roughmaw.reads.levels import LEVELS
from roughmaw.reads.search.absent_words import antidictionaries, rank_by_absent_words
from roughmaw.reads.search.alignment import align, to_planes
from roughmaw.reads.search.candidates import SLOTS, choose_candidates, measure_candidates, vote
from roughmaw.reads.search.conservation import Vocabulary, mark_sites, shared_words
from roughmaw.reads.search.seeds import Hidden, SeedIndex, index_seeds, shortlist
from roughmaw.words.alphabet import Encoded

BATCH = 256  # reads whose working arrays fit the processor's cache
_LONGEST_ISLAND = 200  # bases; a longer match is taken for the gene
# What an island leaves unaligned is more than adapters explain, and well more than its own length.
_LONGEST_ADAPTERS, _SEA_PER_BASE = 160, 1.5


class Ranking(NamedTuple):
    """A row for each read: the references that may be its nearest, before any is aligned."""

    reads: Encoded  # turned to the references' strand, and cut to `seeds.WINDOW`
    reverse: NDArray[np.bool_]  # whether the read was turned
    references: NDArray[np.int32]  # up to `seeds.SHORTLIST`, the best first, padded with -1
    hits: NDArray[np.int32]  # how many of each one's minimal absent words the read holds

    def without_best(self, counts: NDArray[np.int64]) -> tuple[Self, Hidden]:
        """As if each read's first `counts` references were missing; and a range for each such."""
        width = self.references.shape[1]
        places = np.arange(width) + counts[:, None]
        references, hits = (
            np.where(places < width, np.take_along_axis(values, places % width, axis=1), padding)
            for values, padding in ((self.references, -1), (self.hits, np.iinfo(np.int32).max))
        )
        best = self.references[:, : counts.max(initial=0)].astype(np.int64)
        is_dropped = (np.arange(best.shape[1]) < counts[:, None]) & (best >= 0)
        dropped = np.stack([best, best + is_dropped], axis=2)
        return self._replace(references=references, hits=hits), dropped


class Findings(NamedTuple):
    """A row for each read. `guesses` and `nearest` are -1 for a read that matches nothing."""

    ranking: Ranking
    candidates: NDArray[np.int64]  # the references that were aligned, padded with -1
    edits: NDArray[np.float64]  # of each candidate within the span; infinite if it did not align
    tracks: NDArray[np.uint64]  # where those edits are; see `alignment.align`
    spans: NDArray[np.uint64]  # a bit for each base of the read that is part of the gene
    lengths: NDArray[np.int64]  # of the spans
    origins: NDArray[np.int64]  # where the read starts in its first candidate
    guesses: NDArray[np.int64]  # a reference with the lineage that the candidates vote for
    shares: NDArray[np.float64]  # of the vote, at each level of that lineage
    nearest: NDArray[np.int64]

    @property
    def distances(self) -> NDArray[np.float64]:
        """Edits to the nearest reference, for each aligned base."""
        return self.edits.min(axis=1) / self.lengths.clip(min=1)

    @property
    def is_exact(self) -> NDArray[np.bool_]:
        """Whether the read matches its nearest reference, and no other, unedited."""
        return (self.distances == 0) & ((self.edits < 1).sum(axis=1) == 1)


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
        taxa: NDArray[np.int32] | None = None,
        shared: Vocabulary | None = None,
        threads: int | None = None,
        copies: Sequence[int] | int = 1,
    ) -> Self:
        """The sequences must be on one strand. Without `taxa`, each is a taxon by itself."""
        if taxa is None:
            rows = np.arange(len(references.offsets) - 1, dtype=np.int32)
            taxa = np.stack([rows, rows + 1], axis=1)[:, None].repeat(LEVELS, axis=1)

        def for_alignment() -> tuple[NDArray, ...]:
            planes, blocks = to_planes(references)
            mark_sites(references, shared or shared_words(references), planes, blocks)
            return antidictionaries(references, threads), planes, blocks

        jobs = (lambda: index_seeds(references), for_alignment)
        seeds, rest = thread_map(lambda job: job(), jobs, threads)
        counts = np.full(len(taxa), copies, np.int32)
        library = cls._make([taxa, np.diff(references.offsets), *seeds, *rest, counts])
        for array in library:
            array.flags.writeable = False  # as when mapped from a file, so kernels compile once
        return library

    def rank(self, reads: Encoded, hidden: Hidden | None = None) -> Ranking:
        """Orient each read and rank its shortlist. Give `BATCH` reads or so at a time.

        Only practice reads have references `hidden` from them.
        """
        if hidden is None:
            hidden = np.zeros((len(reads.offsets) - 1, 0, 2), np.int64)
        seeds = SeedIndex(self.seed_offsets, self.seed_holders)
        reads, reverse, shortlists = shortlist(seeds, len(self.taxa), reads, hidden)
        ranked, hits = rank_by_absent_words(self.absent_words, self.lengths, reads, shortlists)
        return Ranking(reads, reverse, ranked, hits)

    def search(self, reads: Encoded, hidden: Hidden | None = None) -> Findings:
        return self.examine(self.rank(reads, hidden))

    def examine(self, ranking: Ranking) -> Findings:
        """Align the best references and their rivals, which vote for a lineage."""
        reads, count = ranking.reads, len(ranking.reverse)
        candidates = np.full((count, SLOTS), -1)
        choose_candidates(ranking.references, self.taxa, candidates)

        tracks, origins = align(self.planes, self.blocks, self.lengths, reads, candidates)
        spans = np.zeros((count, tracks.shape[-1]), np.uint64)
        edits = np.full((count, SLOTS), np.inf)
        measure_candidates(tracks, candidates, spans, edits)
        lengths = np.bitwise_count(spans).sum(axis=1, dtype=np.int64)
        edits[_islands(reads, lengths, origins, self.lengths[candidates[:, 0]])] = np.inf

        guesses, shares = np.full(count, -1), np.zeros((count, LEVELS))
        vote(
            ranking.references, ranking.hits, candidates, edits, self.taxa, self.copies,
            guesses, shares,
        )  # fmt: skip
        best = np.lexsort((candidates != guesses[:, None], edits))[:, 0]  # the guess, if it ties
        nearest = np.where(guesses < 0, -1, candidates[np.arange(count), best])
        return Findings(
            ranking, candidates, edits, tracks, spans, lengths, origins, guesses, shares, nearest
        )


def _islands(
    reads: Encoded, aligned: NDArray[np.int64], origins: NDArray[np.int64], genes: NDArray[np.int64]
) -> list[int]:
    """Reads that match for a short stretch only, though both they and the gene go on.

    They are of another gene with a common core, as a host's 18S is.
    """
    overlaps = np.minimum(origins + np.diff(reads.offsets), genes) - origins.clip(min=0)
    excess = overlaps - aligned - np.maximum(_LONGEST_ADAPTERS, _SEA_PER_BASE * aligned)
    return [
        int(read)
        for read in np.flatnonzero((excess > 0) & (aligned < _LONGEST_ISLAND))
        if excess[read] > (reads.codes[reads.offsets[read] : reads.offsets[read + 1]] > 3).sum()
    ]
