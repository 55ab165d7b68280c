"""Minimal absent words as text."""

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.kernels import kernel
from roughmaw.errors import InputError
from roughmaw.words.alphabet import LETTERS, Ambiguous, encode
from roughmaw.words.automaton import list_maws
from roughmaw.words.maws import check_lengths, packed_lengths

# A repeat of n letters can have n words of up to n letters each.
MAX_SPELT_LETTERS = 2_000_000_000


def minimal_absent_words(sequence: bytes | str, ambiguous: Ambiguous = "break") -> list[str]:
    """The minimal absent words of two or more letters, shortest first.

    Such a word is not in the sequence, though it is without its first letter and without its last.

    Parameters
    ----------
    sequence : str or bytes
        DNA or RNA, in upper or lower case.
    ambiguous : {"break", "letter"}
        Whether no word spans an IUPAC code, or each code is a fifth letter N, as in scMAW.

    Returns
    -------
    list of str

    Examples
    --------
    >>> from roughmaw import minimal_absent_words
    >>> minimal_absent_words("AACA")
    ['CC', 'AAA', 'CAA', 'CAC']
    """
    return bytes(spell_maws(sequence, ambiguous, b"")).decode().split()


def spell_maws(sequence: bytes | str, ambiguous: Ambiguous, prefix: bytes) -> memoryview:
    """One line for each word, with `prefix` before it."""
    check_lengths([len(sequence)])
    codes, offsets = encode([sequence], ambiguous)
    keys, _, long_words = list_maws(codes, offsets)
    keys = np.sort(keys[keys > 0])
    long_words = long_words[np.argsort(long_words[:, 2], kind="stable")]
    lengths = np.concatenate([packed_lengths(keys), long_words[:, 2]])
    if lengths.sum() > MAX_SPELT_LETTERS:
        raise InputError(
            f"a sequence has so long a repeat that its words take {lengths.sum():,} letters; "
            f"the limit is {MAX_SPELT_LETTERS:,}. `roughmaw distance` has no such limit"
        )
    text = np.empty(lengths.sum() + len(lengths) * (len(prefix) + 1), np.uint8)
    letters, head = (np.frombuffer(constant, np.uint8) for constant in (LETTERS, prefix))
    _write_lines(text, head, letters, lengths, keys, long_words, codes)
    return text.data


@kernel
def _write_lines(
    text: NDArray[np.uint8],
    prefix: NDArray[np.uint8],
    letters: NDArray[np.uint8],
    lengths: NDArray[np.int64],
    keys: NDArray[np.int64],
    long_words: NDArray[np.int64],
    codes: NDArray[np.uint8],
) -> None:
    at = 0
    for word, length in enumerate(lengths):
        for i in range(len(prefix)):
            text[at + i] = prefix[i]
        at += len(prefix)
        if word < len(keys):
            for i in range(length):
                text[at + i] = letters[keys[word] >> 3 * (length - 1 - i) & 7]
        else:
            _, start, _, last = long_words[word - len(keys)]
            for i in range(length - 1):
                text[at + i] = letters[codes[start + i]]
            text[at + length - 1] = letters[last]
        text[at + length] = ord("\n")
        at += length + 1
