"""Finding a primer at the end of each read, behind any spacer or barcode."""

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.bits import popcount
from roughmaw.compute.kernels import kernel
from roughmaw.studies.markers import Primer
from roughmaw.words.alphabet import Encoded
from roughmaw.words.iupac import LETTER_OF_BITS

CORE = 16  # bases that are compared: four bits each fill a word
LEAST_SHARE = 0.2  # of reads; with mixed strands, single reads have each primer half of the time
_MOST_MISMATCHES = 2
_REACH = 64  # a spacer, a barcode and the primer; the next site inward is further
_DIGIT_OF = str.maketrans(LETTER_OF_BITS, "0123456789abcdef")


def primer_ends(reads: Encoded, primer: Primer, end: int) -> NDArray[np.int64]:
    """How many bases to cut from each read's start, for `end` 0, or from its end; 0 if none."""
    return core_ends(reads, primer.sequence[-CORE:], end, _MOST_MISMATCHES)


def primer_on(reads: Encoded, primers: tuple[Primer, ...], end: int) -> Primer | None:
    """The one that the most reads have, or None if these reads were trimmed before."""
    shares = [np.mean(primer_ends(reads, primer, end) > 0) for primer in primers]
    return primers[int(np.argmax(shares))] if max(shares, default=0) >= LEAST_SHARE else None


def core_ends(reads: Encoded, core: str, end: int, mismatches: int) -> NDArray[np.int64]:
    allowed = np.uint64(int(core.translate(_DIGIT_OF), 16))
    ends = np.zeros(len(reads.offsets) - 1, np.int64)
    _find_core(*reads, allowed, bool(end), len(core) - mismatches, ends)
    return ends


@kernel
def _find_core(
    codes: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    allowed: np.uint64,
    from_end: bool,
    fewest_matches: int,
    ends: NDArray[np.int64],
) -> None:
    """A base is one of four bits, and a letter of the primer has those of the bases it allows."""
    for read in range(len(ends)):
        sequence = codes[offsets[read] : offsets[read + 1]]
        window, best = np.uint64(0), np.int64(fewest_matches - 1)
        for position in range(min(len(sequence), _REACH)):
            code = int(sequence[np.uint64(len(sequence) - 1 - position if from_end else position)])
            bit = (8 >> code if from_end else 1 << code) & 15
            window = window << np.uint64(4) | np.uint64(bit)
            if np.int64(popcount(window & allowed)) > best:
                best, ends[read] = np.int64(popcount(window & allowed)), position + 1
