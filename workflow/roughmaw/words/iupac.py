"""IUPAC codes as masks of four bits, one for each of A, C, G and T that a code allows.

Two codes can stand for the same base exactly when the AND of their masks is not 0.
"""

import numpy as np
from numpy.typing import NDArray

Masks = NDArray[np.uint8]

LETTER_OF_BITS = "-ACMGRSVTWYHKDBN"  # each at the place of its mask
ANY_BASE = LETTER_OF_BITS.index("N")
_MASK_OF = bytes(LETTER_OF_BITS.find(chr(letter)) & ANY_BASE for letter in range(256))


def to_masks(sequence: bytes) -> Masks:
    """A letter that is no upper-case IUPAC code counts as N."""
    return np.frombuffer(sequence.translate(_MASK_OF), np.uint8)
