"""Each read's nearest consensus, and whether the read is of that organism.

Distance alone cannot tell: a poor read of the organism is further than a good read of its
relative. But errors fall anywhere, while organisms differ outside the gene's conserved words. So
the substitutions inside those words show how many to expect outside them.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.kernels import kernel
from roughmaw.compute.threads import spans, thread_map
from roughmaw.studies.conserved import conserved_bases
from roughmaw.studies.pools.piles import GAP, SLOTS, Bits, Codes, Pile, align, index_read
from roughmaw.studies.pools.sketches import Scores, most_alike, sketch
from roughmaw.studies.segments import UNKNOWN, Places, read_only, stack, take
from roughmaw.words.alphabet import Encoded

Mask = NDArray[np.bool_]

ONE_ORGANISM = 0.01  # share of bases by which the gene's copies in a genome commonly differ
MOST_ERRORS = 0.2  # of a read; unrelated genes are further apart
SHORTEST_OVERLAP = 200

_FURTHEST_COPY = 0.02  # a few genomes have one as far as this
_DOUBTFUL, _FOREIGN = 1.5, 3.5  # standard deviations of excess substitutions
_CANDIDATES = 4
_CLOSE_SECOND = 0.8  # share of the best candidate's words that another needs, to be aligned too
_READS_AT_ONCE = 256
_TALLIES = 5


class Fits(NamedTuple):
    """Of each read to a template."""

    columns: Places  # that it covers
    substitutions: Places
    conserved_columns: Places
    conserved_substitutions: Places
    gaps: Places  # inserted and deleted bases

    def error_rates(self) -> Scores:
        return (self.substitutions + self.gaps) / self.columns.clip(1)

    def are_close(self, doubt: float = 0) -> Mask:
        """Whether the read gives no reason to look for another organism.

        `doubt` is the share of the template's bases that may be wrong.
        """
        return self._are_within(ONE_ORGANISM + doubt, _DOUBTFUL)

    def are_possible(self) -> Mask:
        return self._are_within(_FURTHEST_COPY, _FOREIGN)

    def _are_within(self, distance: float, deviations: float) -> Mask:
        scale = self.columns / self.conserved_columns.clip(1)
        excess = self.substitutions - scale * self.conserved_substitutions
        spread = np.sqrt((self.conserved_substitutions + 1) * scale * (scale - 1).clip(0))
        is_aligned = (self.columns >= SHORTEST_OVERLAP) & (self.error_rates() <= MOST_ERRORS)
        return is_aligned & (excess <= distance * self.columns + deviations * spread)


class Templates(NamedTuple):
    sequences: Encoded
    sketches: Bits
    is_conserved: Mask  # by base

    @classmethod
    def of(cls, templates: list[Codes]) -> Self:
        sequences = joined(templates)
        return cls(sequences, sketch(sequences), conserved_bases(sequences.codes))

    def match(self, reads: Encoded, threads: int | None = None) -> tuple[Places, Fits]:
        """Each read's nearest template, or −1, and its fit."""
        count = len(reads.offsets) - 1
        nearest, tallies = np.full(count, -1), np.zeros((count, _TALLIES), np.int64)

        def match_span(span: tuple[int, int]) -> None:
            some, rows = take(reads, np.arange(*span)), slice(*span)
            candidates, scores = most_alike(sketch(some), self.sketches, _CANDIDATES)
            candidates[scores < _CLOSE_SECOND * scores[:, :1]] = -1
            _match(
                *self.sequences, self.is_conserved, *some, candidates, nearest[rows], tallies[rows]
            )

        list(thread_map(match_span, spans(0, count, _READS_AT_ONCE), threads))
        return nearest, Fits(*tallies.T)


def joined(sequences: list[Codes]) -> Encoded:
    return stack([Encoded(codes, np.array([0, len(codes)])) for codes in sequences])


def fits_of(pile: Pile, template: Codes) -> Fits:
    tallies = np.empty((len(pile), _TALLIES), np.int64)
    _tally_pile(pile, read_only(template), conserved_bases(template), tallies)
    return Fits(*tallies.T)


@kernel
def _tally(calls: Pile, template: Codes, is_conserved: Mask) -> tuple[int, int, int, int, int]:
    """The fields of `Fits`."""
    columns = substitutions = conserved = conserved_substitutions = gaps = 0
    for column in range(len(template)):
        call = calls[column, 0]
        is_covered, is_other = call != UNKNOWN, (call < UNKNOWN) & (call != template[column])
        columns += is_covered
        substitutions += is_other
        conserved += is_covered & is_conserved[column]
        conserved_substitutions += is_other & is_conserved[column]
        gaps += call == GAP
        for slot in range(1, SLOTS):
            gaps += calls[column, slot] != GAP
    return columns, substitutions, conserved, conserved_substitutions, gaps


@kernel
def _tally_pile(pile: Pile, template: Codes, is_conserved: Mask, tallies: Places) -> None:
    for read in range(len(pile)):
        tallies[read] = _tally(pile[read], template, is_conserved)


@kernel
def _match(
    templates: Codes, starts: Places, is_conserved: Mask, codes: Codes, offsets: Places,
    candidates: Places, nearest: Places, tallies: Places,
) -> None:  # fmt: skip
    for row in range(len(nearest)):
        read = codes[offsets[row] : offsets[row + 1]]
        index, least = index_read(read), 1.0
        for candidate in candidates[row]:
            if candidate < 0:
                break
            start, stop = starts[candidate], starts[candidate + 1]
            calls = np.empty((stop - start, SLOTS), np.uint8)
            align(read, index, templates[start:stop], calls)
            tally = _tally(calls, templates[start:stop], is_conserved[start:stop])
            columns, substitutions, _, _, gaps = tally
            if columns >= SHORTEST_OVERLAP and substitutions + gaps < least * columns:
                nearest[row], least = candidate, (substitutions + gaps) / columns
                tallies[row] = tally
