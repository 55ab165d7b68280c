"""Cutting, turning and telling apart many encoded sequences at once."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.kernels import kernel
from roughmaw.words.alphabet import LETTERS, Encoded

Places = NDArray[np.int64]

UNKNOWN = LETTERS.index(b"N")
_SPELLING = bytes.maketrans(bytes(range(len(LETTERS))), LETTERS)
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def gather(
    codes: NDArray[np.uint8], starts: Places, stops: Places, turned: NDArray[np.bool_] | None = None
) -> Encoded:
    """The stretches from `starts` to `stops`, reverse-complemented where `turned`."""
    offsets = np.r_[0, np.cumsum(stops - starts)]
    out = np.empty(offsets[-1], np.uint8)
    turned = np.zeros(len(starts), np.bool_) if turned is None else turned
    _copy_stretches(read_only(codes), np.array(starts), turned, out, offsets)
    return Encoded(read_only(out), offsets)


def take(sequences: Encoded, rows: Places) -> Encoded:
    return gather(sequences.codes, sequences.offsets[rows], sequences.offsets[rows + 1])


def stack(parts: list[Encoded]) -> Encoded:
    lengths = np.concatenate([[0], *(np.diff(part.offsets) for part in parts)]).astype(np.int64)
    codes = np.concatenate([np.empty(0, np.uint8), *(part.codes for part in parts)])
    return Encoded(read_only(codes), lengths.cumsum())


def spell(sequences: Encoded) -> list[bytes]:
    text, offsets = sequences.codes.tobytes().translate(_SPELLING), sequences.offsets
    return [text[start:stop] for start, stop in pairwise(offsets)]


def digests(sequences: Encoded) -> NDArray[np.uint64]:
    """64 bits for each sequence, which stand for it where sequences are too many to hold."""
    out = np.empty(len(sequences.offsets) - 1, np.uint64)
    _digest(*sequences, out)
    return out


def read_only(codes: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Like all other codes, so that each kernel compiles once."""
    view = codes.view()
    view.flags.writeable = False
    return view


@kernel
def _copy_stretches(
    codes: NDArray[np.uint8],
    starts: Places,
    turned: NDArray[np.bool_],
    out: NDArray[np.uint8],
    offsets: Places,
) -> None:
    for row in range(len(starts)):
        target = out[offsets[row] : offsets[row + 1]]
        source = codes[starts[row] : starts[row] + len(target)]
        if turned[row]:
            for place in range(len(target)):
                code = source[np.uint64(len(target) - 1 - place)]
                target[place] = 3 - code if code < UNKNOWN else code
        else:
            for place in range(len(target)):
                target[place] = source[place]


@kernel
def _digest(codes: NDArray[np.uint8], offsets: Places, out: NDArray[np.uint64]) -> None:
    for row in range(len(out)):
        sequence = codes[offsets[row] : offsets[row + 1]]
        digest = word = np.uint64(0)
        for place in range(len(sequence)):
            word = word << np.uint64(3) | np.uint64(sequence[place] + 1)
            if place & 15 == 15 or place == len(sequence) - 1:
                digest = (digest ^ word) * _HASH_MULTIPLIER
                digest, word = digest ^ digest >> np.uint64(29), np.uint64(0)
        out[row] = digest
