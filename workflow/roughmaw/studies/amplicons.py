"""One sample's reads made ready for denoising: merged, on the sense strand, and without primers.

Nothing here depends on another sample, so adding one to a study does not read the others again.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.kernels import kernel
from roughmaw.errors import InputError
from roughmaw.io.array_file import load_arrays, save_arrays
from roughmaw.io.files import PathLike
from roughmaw.io.reads.samples import Sample
from roughmaw.reads.confidence.calibration import gold_calibration
from roughmaw.reads.merging import ERROR_CHANCE, SPACER, Merged, merge_mates
from roughmaw.studies.primers import Primer, Site, find_primer, primer_ends
from roughmaw.studies.segments import UNKNOWN, digests, gather, read_only, stack, take
from roughmaw.words.alphabet import Encoded, encode
from roughmaw.words.rolling import next_word

Ends = NDArray[np.int32]  # a row for each read, with a column for its 5' end and one for its 3' end

MOST_READS = 10_000_000  # of one sample, which is held in memory

_WORD = 10  # letters of the words that most 16S genes have
_FEWEST_ERRORS_ALLOWED = 1.0  # Edgar and Flyvbjerg's (2015) filter: most likely, there is none
_ERRORS_ALLOWED_PER_BASE = 0.003  # for reads so long that few are free of errors
_DECISIVE = 24  # more words than a conserved stretch on the other strand could match by chance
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
    primers: Sequence[str | None] = (None, None)  # forward and reverse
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


def prepare_amplicons(sample: Sample) -> Amplicons:
    """The primers are told from the first batch of reads."""
    parts, found = [_NO_AMPLICONS], list[tuple[Primer | None, Site]]()
    for batch in sample.batches(_READS_AT_ONCE):
        merged = merge_mates(*batch)
        codes, offsets = (
            encode([merged.reads.letters.tobytes()], "letter").codes,
            merged.reads.offsets,
        )
        turned = _are_antisense(Encoded(codes, offsets))
        sense = gather(codes, offsets[:-1], offsets[1:], turned)
        found = found or [find_primer(sense, end) for end in (0, 1)]
        parts.append(_trimmed(merged, sense, turned, [site for _, site in found], len(batch) > 1))
        if len(parts) * _READS_AT_ONCE > MOST_READS:
            raise InputError(f"sample {sample.name!r} has over {MOST_READS:,} reads; thin it out")
    columns: dict[str, Any] = {n: np.concatenate([getattr(p, n) for p in parts]) for n in _BY_READ}
    amplicons = _each_once(Amplicons(stack([part.reads for part in parts]), **columns))
    names = [primer.name if primer else None for primer, _ in found] or [None, None]
    return amplicons._replace(
        primers=names, are_paired=any(lane.is_paired for lane in sample.lanes)
    )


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
    merged: Merged, sense: Encoded, turned: NDArray[np.bool_], sites: list[Site], are_paired: bool
) -> Amplicons:
    lengths, first = np.diff(sense.offsets), merged.first_lengths
    cuts = np.column_stack(
        [primer_ends(sense, site, end) if site else 0 * lengths for end, site in enumerate(sites)]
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
    return Amplicons(reads, merged.reads.sizes(), known, sound, cuts > 0)


def _are_antisense(reads: Encoded) -> NDArray[np.bool_]:
    turned = np.empty(len(reads.offsets) - 1, np.bool_)
    _vote_on_strands(*reads, _strand_of_words(), turned)
    return turned


@cache
def _strand_of_words() -> NDArray[np.int8]:
    """1 for the words that many genes share, and −1 for their reverse complements."""
    words = gold_calibration()[1][1]
    digits = words[:, None] >> 2 * np.arange(_WORD) & 3
    strands = np.zeros(4**_WORD, np.int8)
    strands[words] += 1
    strands[(3 - digits) @ 4 ** np.arange(_WORD)[::-1]] -= 1
    return strands


@kernel
def _vote_on_strands(
    codes: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    strands: NDArray[np.int8],
    turned: NDArray[np.bool_],
) -> None:
    for read in range(len(turned)):
        word = balance = 0
        for code in codes[offsets[read] : offsets[read + 1]]:
            word = next_word(word, code, _WORD)
            balance += int(strands[np.uint64(word)])
            if abs(balance) > _DECISIVE:
                break
        turned[read] = balance < 0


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
