"""The sMAW distance of Chairungsee and Crochemore (2012), for all pairs of many sequences.

sMAW(S, T) sums 1/length² over the minimal absent words of exactly one of S and T. That is
W(S) + W(T) − 2·W(shared words), so each sequence's words are found once.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.threads import spans, thread_map
from roughmaw.errors import InputError
from roughmaw.progress import progress
from roughmaw.words.alphabet import Ambiguous
from roughmaw.words.maws import WordSets, word_sets
from roughmaw.words.overlap import LANES, TILE, count_holders, fill_index, fill_rows

MAX_SEQUENCES = 100_000
MAX_BASES = 200_000_000
_UNIT = 2.0**-44  # of the integer weights; the longest sequences allowed still fit an int64
_COMMON_SHARE = 0.04  # above this share of the sequences, a bit is cheaper than an index entry
_STRIP_CELLS = 1 << 25

Item = TypeVar("Item")


class SmawIndex(NamedTuple):
    """The words of a set of sequences, arranged so that any rows of the matrix come quickly."""

    totals: NDArray[np.int64]
    tiles: NDArray[np.uint64]
    step_weights: NDArray[np.int64]
    weights: NDArray[np.int64]
    holders: NDArray[np.int32]
    holder_offsets: NDArray[np.int64]
    rare_words: NDArray[np.int32]
    rare_offsets: NDArray[np.int64]

    @classmethod
    def build(
        cls,
        sequences: Sequence[bytes | str],
        ambiguous: Ambiguous = "break",
        threads: int | None = None,
    ) -> Self:
        sequences = list(within_limits(sequences, len))
        return cls(*_arrange(word_sets(sequences, ambiguous, threads)))

    @property
    def size(self) -> int:
        return len(self.totals)

    def rows(self, start: int, stop: int, threads: int | None = None) -> NDArray[np.float64]:
        out = np.empty((stop - start, self.size))
        longest_first = reversed(spans(start, stop, TILE))
        list(thread_map(lambda s: fill_rows(out, start, *s, _UNIT, *self), longest_first, threads))
        # A word of one sequence alone is in no index, yet the sequence shares it with itself.
        np.fill_diagonal(out[:, start:], 0)
        return out

    def strips(
        self, start: int, stop: int, threads: int | None = None
    ) -> Iterator[NDArray[np.float64]]:
        """The same rows in pieces of bounded memory."""
        for first, last in progress(spans(start, stop, _STRIP_CELLS // self.size), unit="strip"):
            yield self.rows(first, last, threads)


def smaw_distances(
    sequences: Sequence[bytes | str], ambiguous: Ambiguous = "break", threads: int | None = None
) -> NDArray[np.float64]:
    """The sMAW distances of Chairungsee and Crochemore (2012) between all pairs of sequences.

    A distance sums 1/length² over the minimal absent words that only one of the two has.

    Parameters
    ----------
    sequences : list of str or bytes
        DNA or RNA, in upper or lower case.
    ambiguous : {"break", "letter"}
        Whether no word spans an IUPAC code, or each code is a fifth letter N, as in scMAW.
    threads : int, optional
        All cores by default.

    Returns
    -------
    array, sequences × sequences
        In the order of `sequences`.

    Examples
    --------
    >>> from roughmaw import smaw_distances
    >>> smaw_distances(["AACA", "AACC"]).round(3).tolist()
    [[0.0, 0.833], [0.833, 0.0]]
    """
    return SmawIndex.build(sequences, ambiguous, threads).rows(0, len(sequences), threads)


def within_limits(items: Iterable[Item], length: Callable[[Item], int]) -> Iterator[Item]:
    """Pass sequences on, and stop a file that is too large before it has all been read."""
    bases = 0
    for count, item in enumerate(items, start=1):
        bases += length(item)
        if count > MAX_SEQUENCES or bases > MAX_BASES:
            raise InputError(
                f"a distance matrix takes at most {MAX_SEQUENCES:,} sequences "
                f"with {MAX_BASES:,} bases in all"
            )
        yield item


def _arrange(sets: WordSets) -> tuple[NDArray, ...]:
    size = len(sets.offsets) - 1
    weights = np.rint(1 / _UNIT / sets.lengths.clip(min=1) ** 2).astype(np.int64)
    held = np.zeros(len(weights), np.int32)
    count_holders(sets.words, held)
    bit_of_word, step_weights = _assign_bits(held > max(1, _COMMON_SHARE * size), weights)

    is_rare = (bit_of_word < 0) & (held > 1)
    holder_offsets = np.r_[0, np.cumsum(held * is_rare)]
    next_holder = np.where(is_rare, holder_offsets[:-1], -1)
    totals, rare_offsets = np.empty(size, np.int64), np.zeros(size + 1, np.int64)
    tiles = np.zeros((-(-size // TILE), LANES * len(step_weights), TILE), np.uint64)
    holders, rare_words = np.empty((2, holder_offsets[-1]), np.int32)
    fill_index(
        sets.words, sets.offsets, weights, bit_of_word, next_holder,
        totals, tiles, holders, rare_words, rare_offsets,
    )  # fmt: skip
    return totals, tiles, step_weights, weights, holders, holder_offsets, rare_words, rare_offsets


def _assign_bits(
    is_common: NDArray[np.bool_], weights: NDArray[np.int64]
) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """Give the common words bits, so that all the bits of a step have one weight."""
    step_bits = 64 * LANES
    common = np.flatnonzero(is_common)
    common = common[np.argsort(weights[common], kind="stable")]
    values, first, counts = np.unique(weights[common], return_index=True, return_counts=True)
    steps = np.where(counts >= step_bits // 16, -(-counts // step_bits), 0)
    bits = np.arange(len(common)) + np.repeat((steps.cumsum() - steps) * step_bits - first, counts)
    bit_of_word = np.full(len(weights), -1, np.int32)
    bit_of_word[common] = np.where(np.repeat(steps, counts), bits, -1)
    return bit_of_word, np.repeat(values, steps)
