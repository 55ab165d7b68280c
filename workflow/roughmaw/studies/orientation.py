"""Which reads are the reverse complement of their gene."""

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.kernels import kernel
from roughmaw.studies.conserved import strand_of_words
from roughmaw.studies.markers import WORD, Primers
from roughmaw.studies.primers.matching import primer_ends
from roughmaw.studies.segments import take
from roughmaw.words.alphabet import Encoded
from roughmaw.words.rolling import next_word

_DECISIVE = 24  # more words than a conserved stretch on the other strand could match by chance


def are_antisense(reads: Encoded, primers: Primers) -> NDArray[np.bool_]:
    """By the words that a marker's genes share or, where those are few, by the read's primer."""
    balances = np.empty(len(reads.offsets) - 1, np.int64)
    _vote_on_strands(*reads, strand_of_words(), balances)
    unsure = np.flatnonzero(np.abs(balances) <= _DECISIVE)
    some, votes = take(reads, unsure), np.zeros(len(unsure), np.int64)
    for sign, side in zip((1, -1), primers, strict=True):
        votes += sign * np.any([primer_ends(some, primer, 0) for primer in side], axis=0)
    balances[unsure] = np.where(votes, votes, balances[unsure])
    return balances < 0


@kernel
def _vote_on_strands(
    codes: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    strands: NDArray[np.int8],
    balances: NDArray[np.int64],
) -> None:
    for read in range(len(balances)):
        word = balance = 0
        for code in codes[offsets[read] : offsets[read + 1]]:
            word = next_word(word, code, WORD)
            balance += int(strands[np.uint64(word)])
            if abs(balance) > _DECISIVE:
                break
        balances[read] = balance
