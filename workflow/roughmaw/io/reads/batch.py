"""Many reads in a few arrays, so that kernels can work on them without the interpreter."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from roughmaw.io.reads.record import Record, size_in

PHRED_ZERO = 33
_UNSTATED_QUALITY = bytes([PHRED_ZERO + 40])  # FASTA is taken at its word


class ReadBatch(NamedTuple):
    """Read i is `letters[offsets[i]:offsets[i + 1]]`, and likewise its qualities."""

    headers: list[str]
    letters: NDArray[np.uint8]
    qualities: NDArray[np.uint8]
    offsets: NDArray[np.int64]

    @classmethod
    def of(cls, records: Sequence[Record]) -> Self:
        qualities = (r.quality or _UNSTATED_QUALITY * len(r.sequence) for r in records)
        return cls(
            [record.header for record in records],
            np.frombuffer(bytearray().join(record.sequence for record in records), np.uint8),
            np.frombuffer(bytearray().join(qualities), np.uint8),
            np.cumsum([0, *(len(record.sequence) for record in records)], dtype=np.int64),
        )

    def sequences(self) -> list[bytes]:
        return self._split(self.letters)

    def sizes(self) -> NDArray[np.int64]:
        """How many reads each stands for."""
        if "size=" not in "".join(self.headers):
            return np.ones(len(self.headers), np.int64)
        return np.array(list(map(size_in, self.headers)), np.int64)

    def records(self) -> Iterator[Record]:
        return map(Record, self.headers, self.sequences(), self._split(self.qualities))

    def every_other(self, first: int) -> Self:
        """The first mates of interleaved reads, for 0, or their second mates."""
        lengths = np.diff(self.offsets)
        is_kept = np.repeat(np.arange(len(lengths)) % 2 == first, lengths)
        offsets = np.r_[0, lengths[first::2].cumsum()]
        return type(self)(
            self.headers[first::2], self.letters[is_kept], self.qualities[is_kept], offsets
        )

    def _split(self, joined: NDArray[np.uint8]) -> list[bytes]:
        text = joined.tobytes()
        return [text[start:stop] for start, stop in pairwise(self.offsets.tolist())]
