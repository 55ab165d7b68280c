"""Exact sets of minimal absent words, numbered across many sequences."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.threads import thread_map
from roughmaw.errors import InputError
from roughmaw.words.alphabet import LETTERS, Ambiguous, encode
from roughmaw.words.automaton import LONGEST_PACKED, list_maws
from roughmaw.words.vocabulary import Vocabulary

MAX_SEQUENCE_LENGTH = 20_000_000
_BATCH_LETTERS = 50_000  # a batch's words stay in the processor's cache


class WordSets(NamedTuple):
    """Sequence i has the words `words[offsets[i]:offsets[i + 1]]`; equal words, equal numbers."""

    words: NDArray[np.int32]
    offsets: NDArray[np.int64]
    lengths: NDArray[np.int64]  # of each numbered word


def word_sets(
    sequences: Sequence[bytes | str], ambiguous: Ambiguous = "break", threads: int | None = None
) -> WordSets:
    """Find each sequence's minimal absent words, and number the distinct ones."""
    check_lengths(map(len, sequences))
    codes, offsets = encode(sequences, ambiguous)
    cuts = [0, *np.flatnonzero(np.diff(offsets[:-1] // _BATCH_LETTERS)) + 1, len(sequences)]
    batches = (offsets[first : stop + 1] for first, stop in pairwise(cuts))
    vocabulary = Vocabulary()
    words = np.empty(len(LETTERS) * (len(codes) + len(LETTERS) * len(sequences)), np.int32)
    ends, all_long, found = [np.zeros(1, np.int64)], [], 0
    for keys, key_offsets, long in thread_map(lambda b: list_maws(codes, b), batches, threads):
        vocabulary.number(keys, out=words[found : found + len(keys)])
        ends.append(found + key_offsets[1:])
        all_long.append(long + np.array([found, 0, 0, 0]))
        found += len(keys)

    places, starts, long_lengths, last_letters = np.concatenate(all_long).T
    stems = _name_substrings(codes, starts, long_lengths - 1)
    _, first, numbers = np.unique(stems * 8 + last_letters, return_index=True, return_inverse=True)
    words[places] = len(vocabulary) + numbers
    lengths = np.concatenate([packed_lengths(vocabulary.keys), long_lengths[first]])
    return WordSets(words[:found], np.concatenate(ends), lengths)


def packed_lengths(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.searchsorted(8 ** np.arange(1, LONGEST_PACKED + 1), keys, "right")


def check_lengths(lengths: Iterable[int]) -> None:
    if (longest := max(lengths, default=0)) > MAX_SEQUENCE_LENGTH:
        raise InputError(f"a sequence has {longest:,} bases; the limit is {MAX_SEQUENCE_LENGTH:,}")


def _name_substrings(
    codes: NDArray[np.uint8], starts: NDArray[np.int64], lengths: NDArray[np.int64]
) -> NDArray[np.int64]:
    """Give equal substrings equal numbers, without spelling them out.

    Spelt out, the words of a long repeat take quadratic space. By the doubling of Karp, Miller
    and Rosenberg, a substring is instead known by its length and two blocks that cover it.
    """
    names = np.empty(len(starts), np.int64)
    text: NDArray[np.integer] = codes
    waiting = np.argsort(starts, kind="stable")
    starts, lengths = starts[waiting], lengths[waiting]
    width, named = 1, 0
    while len(waiting):
        text, starts = _covered(text, starts, lengths)
        ready = lengths < 2 * width
        blocks = [lengths[ready], text[starts[ready]], text[(starts + lengths - width)[ready]]]
        names[waiting[ready]] = named + _name_pairs(blocks[0], _name_pairs(*blocks[1:]))
        named += ready.sum()
        waiting, starts, lengths = waiting[~ready], starts[~ready], lengths[~ready]
        text = _name_pairs(text, np.roll(text, -width))
        width *= 2
    return names


def _covered(
    text: NDArray[np.integer], starts: NDArray[np.int64], lengths: NDArray[np.int64]
) -> tuple[NDArray[np.integer], NDArray[np.int64]]:
    """The part of `text` under substrings sorted by start, and their starts in that part."""
    reach = np.maximum.accumulate(starts + lengths)
    skipped = np.cumsum(np.maximum(starts - np.r_[0, reach[:-1]], 0))
    new_letters = np.diff(reach - skipped, prepend=0)
    return text[np.arange(new_letters.sum()) + np.repeat(skipped, new_letters)], starts - skipped


def _name_pairs(first: NDArray[np.integer], second: NDArray[np.integer]) -> NDArray[np.int64]:
    return np.unique(first.astype(np.int64) << 32 | second, return_inverse=True)[1]
