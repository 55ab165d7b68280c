"""The words that most references share: they show a record's strand and its conserved sites.

Evolution seldom changes a conserved site, while sequencing errors strike anywhere. That is what
later tells a noisy read from a novel organism.
"""

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.kernels import kernel
from roughmaw.reads.search.alignment import COMMON_PLANE, CONSERVED_PLANE
from roughmaw.words.alphabet import Encoded
from roughmaw.words.rolling import antisense_words, known_run, next_word, previous_word

_WORD = 10
_WORDS = 4**_WORD
_CONSERVED_SHARE, _COMMON_SHARE = 0.4, 0.04
_STRAND_STEP = 4  # every fourth word is enough to tell the strand

Vocabulary = tuple[NDArray[np.int64], NDArray[np.int64]]  # the conserved and the common words


def reversed_records(references: Encoded, sense_words: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Which records to turn. `sense_words` settle the strand if they occur; else the majority."""
    counts, turned = np.zeros(_WORDS, np.int32), np.zeros(len(references.offsets) - 1, np.bool_)
    _agree_on_strand(*references, counts, turned)
    sense, antisense = counts[sense_words].sum(), counts[antisense_words(sense_words, _WORD)].sum()
    is_decisive = max(sense, antisense) > 4 * min(sense, antisense) + 5 * len(turned)
    return turned ^ (antisense > sense if is_decisive else turned.mean() > 0.5)


def shared_words(references: Encoded) -> Vocabulary:
    size = len(references.offsets) - 1
    counts = np.zeros(_WORDS, np.int32)
    _count_words(references.codes, counts)
    conserved, common = (counts >= share * size for share in (_CONSERVED_SHARE, _COMMON_SHARE))
    return np.flatnonzero(conserved), np.flatnonzero(common)


def mark_sites(
    references: Encoded, words: Vocabulary, planes: NDArray[np.uint64], blocks: NDArray[np.int64]
) -> None:
    """Set the planes of the bases that lie in a conserved word, and in a common one."""
    for plane, chosen in zip((CONSERVED_PLANE, COMMON_PLANE), words, strict=True):
        is_chosen = np.zeros(_WORDS, np.bool_)
        is_chosen[chosen] = True
        _cover(*references, is_chosen, planes[:, plane], blocks)


@kernel
def _agree_on_strand(
    codes: NDArray[np.uint8],
    starts: NDArray[np.int64],
    counts: NDArray[np.int32],
    turned: NDArray[np.bool_],
) -> None:
    """Turn each record to the strand on which it shares more with the records before it."""
    for record in range(len(turned)):
        sequence = codes[starts[record] : starts[record + 1]]
        balance = 0
        for is_entering in (False, True):
            forward = backward = 0
            for position in range(len(sequence)):
                forward = next_word(forward, sequence[position], _WORD)
                backward = previous_word(backward, sequence[position] ^ 3, _WORD)
                if is_entering:
                    counts[np.uint64(backward if balance < 0 else forward)] += 1
                elif position % _STRAND_STEP == 0:
                    ours, theirs = counts[np.uint64(forward)], counts[np.uint64(backward)]
                    balance += int(ours > 2 * theirs) - int(theirs > 2 * ours)
        turned[record] = balance < 0


@kernel
def _count_words(codes: NDArray[np.uint8], counts: NDArray[np.int32]) -> None:
    word = clean = 0
    for position in range(len(codes)):
        word, clean = next_word(word, codes[position], _WORD), known_run(clean, codes[position])
        counts[np.uint64(word)] += clean >= _WORD


@kernel
def _cover(
    codes: NDArray[np.uint8],
    starts: NDArray[np.int64],
    is_chosen: NDArray[np.bool_],
    plane: NDArray[np.uint64],
    blocks: NDArray[np.int64],
) -> None:
    for record in range(len(starts) - 1):
        sequence = codes[starts[record] : starts[record + 1]]
        word = 0
        bits = np.uint64(0)
        for position in range(len(sequence) - 1, -1, -1):
            word = previous_word(word, sequence[position], _WORD)
            bits = bits << np.uint64(1) | np.uint64(is_chosen[np.uint64(word)])
            if position & 63 == 0:  # `bits` marks where words start; spread them over their bases
                block = blocks[record] + (position >> 6)
                for reach in range(_WORD):
                    plane[block] |= bits << np.uint64(reach)
                    plane[block + 1] |= bits >> np.uint64(1) >> np.uint64(63 - reach)
                bits = np.uint64(0)
