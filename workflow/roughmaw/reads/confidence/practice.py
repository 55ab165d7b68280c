"""Practice reads with known answers, made from the reference itself."""

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.kernels import kernel
from roughmaw.words.alphabet import Encoded

_WHOLE_SHARE = 0.35
_STRETCHES = (70, 300, 1200)  # the shortest, likeliest and longest of the other reads
_NOISY_SHARE = 0.35
_MOST_NOISE = 0.12  # errors for each base, as in early Nanopore reads
_ADAPTER_SHARE, _LONGEST_ADAPTER = 0.1, 60


def simulate_reads(
    references: Encoded, sources: NDArray[np.int64], rng: np.random.Generator
) -> Encoded:
    """Whole genes and stretches of any length, clean or with any platform's mix of errors."""
    count = len(sources)
    whole = np.diff(references.offsets)[sources]
    shortest, likeliest, longest = np.log(_STRETCHES)
    stretch = np.exp(rng.triangular(shortest, likeliest, longest, count)).astype(np.int64)
    lengths = np.where(rng.random(count) < _WHOLE_SHARE, whole, np.minimum(whole, stretch))
    starts = references.offsets[sources] + rng.integers(whole - lengths + 1)
    noise = _MOST_NOISE * rng.random(count) ** 1.5 * (rng.random(count) < _NOISY_SHARE)
    indel_share = rng.uniform(0.3, 0.8, count) * (rng.random(count) < 0.75)
    has_adapters = rng.random((count, 1)) < _ADAPTER_SHARE
    adapters = rng.integers(_LONGEST_ADAPTER, size=(count, 2)) * has_adapters

    codes = np.empty(2 * lengths.sum() + adapters.sum(), np.uint8)
    offsets = np.zeros(count + 1, np.int64)
    dice = rng.random(int(lengths[noise > 0].sum() + adapters.sum()))
    _copy_with_errors(
        references.codes, starts, lengths, noise, indel_share, adapters, dice, codes, offsets
    )
    codes.flags.writeable = False
    return Encoded(codes[: offsets[-1]], offsets)


@kernel
def _copy_with_errors(
    genes: NDArray[np.uint8],
    starts: NDArray[np.int64],
    lengths: NDArray[np.int64],
    noise: NDArray[np.float64],
    indel_share: NDArray[np.float64],
    adapters: NDArray[np.int64],
    dice: NDArray[np.float64],
    codes: NDArray[np.uint8],
    offsets: NDArray[np.int64],
) -> None:
    at = thrown = 0
    for read in range(len(starts)):
        for position in range(-adapters[read, 0], lengths[read] + adapters[read, 1]):
            is_gene, throw = 0 <= position < lengths[read], 1.0
            if noise[read] > 0 or not is_gene:
                throw = dice[thrown]
                thrown += 1
            codes[at] = genes[starts[read] + position] if is_gene else int(4 * throw)
            if is_gene and throw < noise[read]:
                kind, letter = throw / noise[read], int(throw * 1e9)  # its low digits are unused
                if kind >= indel_share[read]:
                    codes[at] = (int(codes[at]) + 1 + letter % 3) % 4
                elif kind >= indel_share[read] / 2:
                    at += 1
                    codes[at] = letter % 4
                else:
                    at -= 1
            at += 1
        offsets[read + 1] = at
