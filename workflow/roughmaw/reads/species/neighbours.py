"""The named strains nearest to a read, compared over the same bases."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughmaw.io.reads.record import CLEAN_LETTER
from roughmaw.reads.classify import SHORTEST_READ
from roughmaw.reads.search.alignment import CONSERVED
from roughmaw.reads.search.library import Findings
from roughmaw.reads.species.distance import NOT_COMPARED, Alignments, align_exactly
from roughmaw.reads.species.index import SpeciesIndex
from roughmaw.words.alphabet import LETTERS, SPACER, encode
from roughmaw.words.iupac import to_masks
from roughmaw.words.strands import reverse_complement

_LEAST_COVER = 0.7  # of the read; a shorter record says too little about it
_SLACK = 1.15  # the search's quick count of edits may be this far below the exact one
_MOST_EDITS = 400  # no strain is a neighbour beyond that
_GAP = re.compile(b"N{%d,}" % SPACER)
_AS_SEARCHED = bytes(code if code in LETTERS else ord("N") for code in range(256))
_LETTER_OF_CODE = np.frombuffer(b"ACGT".ljust(256, b"N"), np.uint8)


class Neighbours(NamedTuple):
    """An entry for each strain, the nearest first."""

    rows: NDArray[np.int64]  # in the index
    edits: NDArray[np.int64]  # over the whole read: where a record ends, the next nearest fills in
    own_edits: NDArray[np.int64]  # within the strain's own alignment
    columns: NDArray[np.int64]  # of that alignment, without those that hold an N
    length: int  # bases of the read that any strain covers
    errors: float  # how many of the edits seem to be the sequencer's

    @property
    def identities(self) -> NDArray[np.float64]:
        """In percent."""
        return (100 * (1 - self.own_edits / self.columns)).round(2)


def find_neighbours(
    index: SpeciesIndex, sequences: Sequence[bytes], reach: float
) -> Iterator[Neighbours | None]:
    """For each of a batch of reads, the strains up to `reach` edits a base beyond the nearest."""
    found = index.library.search(encode(sequences))
    for read, sequence in enumerate(sequences):
        if found.nearest[read] < 0 or found.lengths[read] < SHORTEST_READ:
            yield None
            continue
        span = np.flatnonzero(_unpacked(found.spans[read]))
        within = slice(span[0], span[-1] + 1)
        gene = _as_searched(sequence, found, read)[within]
        rows = found.ranking.references[read][found.ranking.references[read] >= 0]
        rows = rows[index.offsets[rows + 1] > index.offsets[rows]]  # those that have a species
        limit = int(_SLACK * found.edits[read].min() + reach * len(gene)) + 2
        aligned = [
            align_exactly(
                to_masks(piece), index.masks, index.offsets, rows, min(limit, _MOST_EDITS)
            )
            for piece in _GAP.split(gene)
        ]
        is_kept = np.frombuffer(_GAP.sub(lambda gap: bytes(len(gap[0])), gene), np.uint8) > 0
        is_conserved = _unpacked(found.tracks[read, 0, CONSERVED])[within][is_kept]
        yield _compare(rows, aligned, is_conserved)


def _unpacked(words: NDArray[np.uint64]) -> NDArray[np.bool_]:
    return np.unpackbits(words.view(np.uint8), bitorder="little").view(np.bool_)


def _as_searched(sequence: bytes, found: Findings, read: int) -> bytes:
    """On the references' strand and cut as the search cut it, but with its IUPAC codes."""
    letters = sequence.translate(CLEAN_LETTER)
    if found.ranking.reverse[read]:
        letters = reverse_complement(letters)
    codes, offsets = found.ranking.reads
    searched = _LETTER_OF_CODE[codes[offsets[read] : offsets[read + 1]]].tobytes()
    start = letters.translate(_AS_SEARCHED).index(searched)
    return letters[start : start + len(searched)]


def _compare(
    rows: NDArray[np.int64], pieces: list[Alignments], is_conserved: NDArray[np.bool_]
) -> Neighbours | None:
    marks = np.hstack([piece.edits for piece in pieces])
    deletions = np.sum([piece.deletions for piece in pieces], axis=0)
    covered = np.count_nonzero(marks != NOT_COMPARED, axis=1)
    kept = np.flatnonzero(covered >= max(_LEAST_COVER * len(is_conserved), SHORTEST_READ))
    if not len(kept):
        return None
    marks, columns = marks[kept], (covered + deletions)[kept]
    is_compared = marks != NOT_COMPARED
    own_edits = marks.sum(axis=1, where=is_compared)

    by_rate = np.argsort(own_edits / columns, kind="stable")
    nearest_cover = by_rate[is_compared[by_rate].argmax(axis=0)]
    stand_in = marks[nearest_cover, np.arange(marks.shape[1])]
    length = int(np.count_nonzero(stand_in != NOT_COMPARED))
    stand_in = stand_in.clip(min=0)
    edits = np.where(is_compared, marks, stand_in).sum(axis=1)

    # Errors strike anywhere and evolution seldom at a conserved site, so those show the error rate.
    errors = stand_in[is_conserved].sum() * length / max(is_conserved.sum(), 1)
    order = np.lexsort((rows[kept], own_edits / columns, edits))
    return Neighbours(
        rows[kept][order], edits[order], own_edits[order], columns[order], length, float(errors)
    )
