"""One sample's reads made ready for denoising: merged, on the sense strand, and without primers.

Only the study's primers come from other samples, so adding one does not read the others again.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.kernels import kernel
from roughmaw.errors import InputError
from roughmaw.io.array_file import load_arrays, save_arrays
from roughmaw.io.files import PathLike
from roughmaw.io.reads.samples import Sample
from roughmaw.reads.merging import ERROR_CHANCE, Merged, merge_mates
from roughmaw.studies.markers import Primer, Primers
from roughmaw.studies.orientation import are_antisense
from roughmaw.studies.primers.matching import primer_ends, primer_on
from roughmaw.studies.segments import UNKNOWN, digests, gather, read_only, stack, take
from roughmaw.words.alphabet import SPACER, Encoded, encode

Ends = NDArray[np.int32]  # a row for each read, with a column for its 5' end and one for its 3' end

MOST_READS = 10_000_000  # of one sample, which is held in memory

_FEWEST_ERRORS_ALLOWED = 1.0  # Edgar and Flyvbjerg's (2015) filter: most likely, there is none
_ERRORS_ALLOWED_PER_BASE = 0.003  # for reads so long that few are free of errors
_READS_AT_ONCE = 4096
_ERRORS_OF = np.where(encode([bytes(range(256))], "letter").codes == UNKNOWN, np.inf, 0)
_BY_READ = ("sizes", "known", "sound", "had_primer")


class Amplicons(NamedTuple):
    """A read is whole, or is known from one end, or from both with Ns between."""

    reads: Encoded
    sizes: NDArray[np.int64]  # the reads that each stands for
    known: Ends  # the bases that were read from each end; both are the length of a whole read
    sound: Ends  # of those, how many are within the expected errors allowed
    had_primer: NDArray[np.bool_]  # by read and end
    primers: Sequence[str | None] = (None, None)  # the names of those that were cut off
    are_paired: bool = False

    def is_whole(self) -> NDArray[np.bool_]:
        return self.known.min(axis=1) == np.diff(self.reads.offsets)

    def save(self, path: PathLike) -> None:
        codes = np.r_[self.reads.codes, np.uint8(0)]
        arrays = {"pairs": codes[:-1:2] << 4 | codes[1::2], "offsets": self.reads.offsets}
        save_arrays(
            path,
            {"primers": self.primers, "are_paired": self.are_paired},
            arrays | {n: getattr(self, n) for n in _BY_READ},
        )

    @classmethod
    def load(cls, path: PathLike) -> Self:
        header, arrays = load_arrays(path)
        pairs, offsets = arrays.pop("pairs").astype("<u2"), np.array(arrays.pop("offsets"))
        codes = (pairs >> 4 | (pairs & 15) << 8).view(np.uint8)[: offsets[-1]]
        fields: dict[str, Any] = arrays | header
        return cls(Encoded(read_only(codes), offsets), **fields)


_NO_ENDS = np.empty((0, 2), np.int32)
_NO_AMPLICONS = Amplicons(encode([]), np.empty(0, np.int64), _NO_ENDS, _NO_ENDS, _NO_ENDS > 0)


def prepare_amplicons(sample: Sample, primers: Primers) -> Amplicons:
    parts = [_NO_AMPLICONS]
    for part in _batches(sample, _READS_AT_ONCE, primers):
        parts.append(part)
        if len(parts) * _READS_AT_ONCE > MOST_READS:
            raise InputError(f"sample {sample.name!r} has over {MOST_READS:,} reads; thin it out")
    columns: dict[str, Any] = {n: np.concatenate([getattr(p, n) for p in parts]) for n in _BY_READ}
    amplicons = _each_once(Amplicons(stack([part.reads for part in parts]), **columns))
    are_paired = any(lane.is_paired for lane in sample.lanes)
    return amplicons._replace(primers=parts[-1].primers, are_paired=are_paired)


def first_amplicons(sample: Sample, size: int, primers: Primers) -> Amplicons:
    """Up to `size` reads, each in a row of its own."""
    return next(_batches(sample, size, primers), _NO_AMPLICONS)


def _batches(sample: Sample, size: int, primers: Primers) -> Iterator[Amplicons]:
    """The first batch shows which of the study's primers the sample has, if any."""
    own: list[Primer | None] = []
    for batch in sample.batches(size):
        merged = merge_mates(*batch)
        codes = encode([merged.reads.letters.tobytes()], "letter").codes
        offsets = merged.reads.offsets
        turned = are_antisense(Encoded(codes, offsets), primers)
        sense = gather(codes, offsets[:-1], offsets[1:], turned)
        own = own or [primer_on(sense, primers[end], end) for end in (0, 1)]
        yield _trimmed(merged, sense, turned, own, len(batch) > 1)


def _each_once(amplicons: Amplicons) -> Amplicons:
    """Reads that are alike in every way become one row, at the place of the first."""
    reads, sizes, known, sound, had_primer, *_ = amplicons
    # Of a whole read, it matters only whether all of it is sound.
    sound = np.where(amplicons.is_whole()[:, None] & (sound < known), 0, sound)
    traits = np.hstack([digests(reads)[:, None].view(np.int32), known, sound, had_primer])
    _, first_rows, kind_of = np.unique(traits.view(f"V{traits.strides[0]}").ravel(), True, True)
    order = first_rows.argsort()
    rows, totals = first_rows[order], np.bincount(kind_of, sizes).astype(np.int64)[order]
    return Amplicons(take(reads, rows), totals, known[rows], sound[rows], had_primer[rows])


def _trimmed(
    merged: Merged,
    sense: Encoded,
    turned: NDArray[np.bool_],
    primers: list[Primer | None],
    are_paired: bool,
) -> Amplicons:
    lengths, first = np.diff(sense.offsets), merged.first_lengths
    cuts = np.column_stack(
        [primer_ends(sense, one, end) if one else 0 * lengths for end, one in enumerate(primers)]
    )
    known = np.column_stack([first, (lengths - first - SPACER) * are_paired])
    known[turned] = known[turned, ::-1]
    is_whole = first == 0 if are_paired else cuts.min(axis=1) > 0
    cuts[(cuts >= known) & ~is_whole[:, None]] = 0
    cuts[cuts.sum(axis=1) >= lengths] = 0
    kept = lengths - cuts.sum(axis=1)
    known = np.where(is_whole[:, None], kept[:, None], known - cuts).astype(np.int32)

    # Qualities are still in the direction of reading.
    starts = sense.offsets[:-1] + np.where(turned, cuts[:, 1], cuts[:, 0])
    sound = np.where(turned[:, None], known[:, ::-1], known)
    _keep_sound(merged.reads.letters, merged.reads.qualities, starts, starts + kept, sound)
    sound[turned] = sound[turned, ::-1]
    reads = gather(sense.codes, sense.offsets[:-1] + cuts[:, 0], sense.offsets[1:] - cuts[:, 1])
    names = [primer.name if primer else None for primer in primers]
    return Amplicons(reads, merged.reads.sizes(), known, sound, cuts > 0, names)


@kernel
def _keep_sound(
    letters: NDArray[np.uint8],
    qualities: NDArray[np.uint8],
    starts: NDArray[np.int64],
    stops: NDArray[np.int64],
    lengths: Ends,
) -> None:
    """Shorten each of `lengths` to where too many errors are expected, or a base is unknown."""
    for read in range(len(starts)):
        for end in range(2):
            allowed = max(_FEWEST_ERRORS_ALLOWED, _ERRORS_ALLOWED_PER_BASE * lengths[read, end])
            for step in range(lengths[read, end]):
                place = np.uint64(stops[read] - 1 - step if end else starts[read] + step)
                allowed -= _ERRORS_OF[letters[place]] + ERROR_CHANCE[qualities[place]]
                if allowed < 0:
                    lengths[read, end] = step
                    break
