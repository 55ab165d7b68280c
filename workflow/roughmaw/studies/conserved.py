"""The words that a marker's genes share, which tell its strand, and a gene from other DNA."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from roughmaw.compute.kernels import kernel
from roughmaw.studies.markers import MARKERS, WORD
from roughmaw.studies.segments import read_only
from roughmaw.words.rolling import antisense_words, next_word

Codes = NDArray[np.uint8]
Mask = NDArray[np.bool_]

_CONSERVED, _COMMON = range(2)  # the words that most genes have, and those that many have
_LEAST_COMMON = 0.15  # share of bases in common words, which even the noisiest gene has


def conserved_bases(codes: Codes) -> Mask:
    return _in_words(codes, _CONSERVED)


def are_common_throughout(stretches: Codes) -> Mask:
    """For each row, whether all its words are common ones."""
    words = sliding_window_view(stretches & 3, WORD, axis=1) @ 4 ** np.arange(WORD)[::-1]
    return np.all(_are_listed(_COMMON)[words], axis=1)


def common_share(codes: Codes) -> float:
    """Of the bases, those in common words: 0.85 in a bacterium's gene, and 0.05 in other DNA."""
    return float(_in_words(codes, _COMMON).sum() / max(len(codes), 1))


def is_gene(codes: Codes) -> bool:
    return common_share(codes) > _LEAST_COMMON


@cache
def strand_of_words() -> NDArray[np.int8]:
    """1 for the words that many genes share, and −1 for their reverse complements."""
    words = _words(_COMMON)
    strands = np.zeros(4**WORD, np.int8)
    strands[words] += 1
    strands[antisense_words(words, WORD)] -= 1
    return strands


def _in_words(codes: Codes, vocabulary: int) -> Mask:
    marks = np.zeros(len(codes), np.bool_)
    _mark_words(read_only(codes), _are_listed(vocabulary), marks)
    return marks


@cache
def _are_listed(vocabulary: int) -> Mask:
    return np.bincount(_words(vocabulary), minlength=4**WORD) > 0


def _words(vocabulary: int) -> NDArray[np.int64]:
    return np.concatenate([marker.words()[vocabulary] for marker in MARKERS])


@kernel
def _mark_words(codes: Codes, is_listed: Mask, marks: Mask) -> None:
    word = 0
    for place in range(len(codes)):
        word = next_word(word, codes[place], WORD)
        if is_listed[word] and place >= WORD - 1:
            marks[place - WORD + 1 : place + 1] = True
