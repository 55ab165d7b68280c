"""Primers other than the usual ones, found by the variety that they give one organism's reads.

Degenerate bases, spacers and barcodes would split each ASV. A primer with none of them is left on.
"""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from roughmaw.studies.amplicons import Amplicons
from roughmaw.studies.markers import Primer
from roughmaw.studies.primers.matching import CORE, primer_ends
from roughmaw.studies.segments import UNKNOWN, gather, spell
from roughmaw.words.alphabet import encode
from roughmaw.words.iupac import LETTER_OF_BITS

Heads = Counter[bytes]  # the reads that start with each sequence, as their primer would spell it


_LONGEST = 44  # bases of a primer with its spacer or barcode
_HEAD = 120  # what follows those, up to here, tells organisms apart
_SHIFT = 12  # by which two spacers may differ
_COLUMNS = _LONGEST + _SHIFT
_WITNESSES, _FEWEST_READS = 5, 20  # the commonest organisms, and the reads that each needs
_VARIED, _ALLOWED = 0.15, 0.04  # share of reads that differ in a column, and that have a base of it
_LEAST_BITS = 22  # of a primer, so that it fits in one place only
_LEAST_SHARE = 0.9  # of all reads have a primer, while the gene differs between organisms


def unknown_primer(samples: Iterable[Amplicons], end: int) -> Primer | None:
    """The primer that starts these samples' reads, for `end` 0, or ends them."""
    heads = Heads()
    for sample in samples:
        offsets, rows = sample.reads.offsets, np.flatnonzero(sample.known[:, end] >= _HEAD)
        starts = offsets[rows + 1] - _HEAD if end else offsets[rows]
        some = gather(sample.reads.codes, starts, starts + _HEAD, np.full(len(rows), bool(end)))
        for head, size in zip(spell(some), sample.sizes[rows].tolist(), strict=True):
            heads[head] += size
    return _primer_of(heads)


def _primer_of(heads: Heads) -> Primer | None:
    """Most witnesses must show one."""
    left = sorted(heads, key=lambda head: (-heads[head], head))
    proposals: list[Primer | None] = []
    while left and len(proposals) < _WITNESSES:
        inside = left[0][_LONGEST : _HEAD - _SHIFT]
        own = {head: heads[head] for head in left if inside in head}
        if sum(own.values()) < _FEWEST_READS:
            break
        proposals.append(_proposal(own, inside))
        left = [head for head in left if head not in own]
    primers = [primer for primer in proposals if primer]
    if 2 * len(primers) <= len(proposals):
        return None
    reads, sizes = encode(list(heads)), list(heads.values())
    shares = [np.average(primer_ends(reads, one, 0) > 0, weights=sizes) for one in primers]
    return primers[np.argmax(shares)] if max(shares) >= _LEAST_SHARE else None


def _proposal(heads: dict[bytes, int], inside: bytes) -> Primer | None:
    """From the heads of one organism, lined up at the stretch `inside` that they share."""
    starts = [head[: head.index(inside)][-_COLUMNS:] for head in heads]
    sizes = np.fromiter(heads.values(), np.float64) / sum(heads.values())
    codes = encode([start.rjust(_COLUMNS, b"N") for start in starts]).codes.reshape(-1, _COLUMNS)
    shares = np.array([sizes @ (codes == base) for base in range(UNKNOWN)])  # by base and column
    lengths = np.array(list(map(len, starts)))
    unread = sizes @ (np.arange(_COLUMNS) < _COLUMNS - lengths[:, None])
    is_spacer = (unread > _VARIED) & (unread < 1 - _VARIED)
    is_varied = is_spacer | (shares.sum(axis=0) - shares.max(axis=0) > _VARIED)
    if not is_varied.any():
        return None
    is_allowed = (shares > _ALLOWED) | (shares.max(axis=0) <= _ALLOWED)
    letters = "".join(LETTER_OF_BITS[bits] for bits in 2 ** np.arange(UNKNOWN) @ is_allowed)
    bits = np.log2(UNKNOWN / is_allowed.sum(axis=0))
    first = max(np.flatnonzero(is_varied)[-1] + 1, np.count_nonzero(unread > _ALLOWED) + CORE)
    for stop in range(first, _COLUMNS + 1):
        if bits[stop - CORE : stop].sum() >= _LEAST_BITS:
            core = letters[stop - CORE : stop]
            return Primer(name=core, sequence=core)
    return None
