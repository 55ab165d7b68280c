"""An isolate's sequence from its Sanger traces: trimmed by quality, and joined."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from Bio.Align import PairwiseAligner, substitution_matrices
from numpy.typing import NDArray

from roughmaw.io.reads.batch import PHRED_ZERO
from roughmaw.io.reads.record import IUPAC, Record
from roughmaw.io.reads.sequences import read_sequences
from roughmaw.io.reads.trace_names import is_forward, stem_of
from roughmaw.words.alphabet import SPACER
from roughmaw.words.strands import reverse_complement

_ERROR_LIMIT = 0.05  # of Mott's trimming, as in phred
_SHORTEST_TRACE = 50  # good bases; with fewer, the reaction failed
_LEAST_QUALITY = 13  # that same chance of an error; a base below it is written as N
_SURE_QUALITY = 20
_LEAST_OVERLAP = 20  # the score of so many matching bases, which chance does not reach
_MISMATCH, _GAP = -2, -3
# Copies of the gene in one genome seldom differ by more than 1%; two organisms do.
_MOST_CONFLICTS, _STRAY_CONFLICTS = 0.01, 2
_N = ord("N")


class Isolate(NamedTuple):
    records: list[Record]  # one, or one for each trace if they are of different organisms
    remarks: list[str]  # what the user should know


class _Contig(NamedTuple):
    bases: NDArray[np.uint8]
    qualities: NDArray[np.int64]

    def turned(self) -> Self:
        bases = np.frombuffer(reverse_complement(self.bases.tobytes()), np.uint8)
        return type(self)(bases, self.qualities[::-1])

    def sequence(self) -> bytes:
        return np.where(self.qualities < _LEAST_QUALITY, _N, self.bases).astype(np.uint8).tobytes()


class _TwoOrganismsError(Exception):
    pass


def assemble(name: str | None, files: Sequence[Path]) -> Isolate:
    """The traces as one sequence on the first one's strand, under `name` or else its id."""
    traces = {file: next(read_sequences(file)) for file in files}
    header = _as_id(name) if name else traces[files[0]].header
    trimmed = {file: _trimmed(trace) for file, trace in traces.items()}
    good = {file: its for file, its in trimmed.items() if len(its.bases) >= _SHORTEST_TRACE}
    remarks = [f"{file} has no stretch of good quality" for file in files if file not in good]
    oriented = [its if f == files[0] or is_forward(f) else its.turned() for f, its in good.items()]
    try:
        contigs = _join_all(oriented)
    except _TwoOrganismsError:
        remarks.append("its traces disagree as two organisms do, so each has its own row")
        return Isolate([Record(_as_id(stem_of(f)), c.sequence()) for f, c in good.items()], remarks)
    if len(contigs) > 1:
        remarks.append("its traces do not overlap, so they are joined by Ns")
    joined = (b"N" * SPACER).join(its.sequence() for its in contigs)
    return Isolate([Record(header, joined)], remarks)


def _as_id(name: str) -> str:
    return re.sub(r"\s", "_", name)


def _trimmed(trace: Record) -> _Contig:
    """The stretch in which the chances of error sum furthest below the limit."""
    qualities = np.frombuffer(trace.quality or b"", np.uint8).astype(np.int64) - PHRED_ZERO
    bases = np.frombuffer(trace.sequence, np.uint8)
    if not qualities.any():  # older basecallers give none
        qualities = np.where(bases == _N, 0, _SURE_QUALITY)
    sums = np.r_[0, np.cumsum(_ERROR_LIMIT - 10 ** (-qualities / 10))]
    stop = np.argmax(sums - np.minimum.accumulate(sums))
    start = np.argmin(sums[: stop + 1])
    return _Contig(bases[start:stop], qualities[start:stop])


def _join_all(traces: list[_Contig]) -> list[_Contig]:
    """Grow each contig for as long as another trace overlaps it."""
    contigs = []
    while traces:
        contig, *traces = traces
        place = 0
        while place < len(traces):
            if longer := _join(contig, traces[place]):
                del traces[place]
                contig, place = longer, 0
            else:
                place += 1
        contigs.append(contig)
    return contigs


def _join(first: _Contig, second: _Contig) -> _Contig | None:
    """Where they overlap, on either strand, the surer base wins, or the surer gap."""
    aligner, ours = _aligner(), first.sequence().decode()
    second = max(second, second.turned(), key=lambda c: aligner.score(ours, c.sequence().decode()))
    alignment = aligner.align(ours, second.sequence().decode())[0]
    if alignment.score < _LEAST_OVERLAP:
        return None
    (base, quality), (other, its_quality) = map(_in_columns, (first, second), alignment.indices)
    agree, are_sure = base == other, np.minimum(quality, its_quality) >= _SURE_QUALITY
    if (are_sure & ~agree).sum() > _STRAY_CONFLICTS + _MOST_CONFLICTS * are_sure.sum():
        raise _TwoOrganismsError
    bases = np.where(quality >= its_quality, base, other)
    worse, better = np.sort([quality, its_quality], axis=0).clip(min=0)
    qualities = np.where(agree, better + worse, better - worse)
    return _Contig(bases[bases > 0], qualities[bases > 0])


def _in_columns(contig: _Contig, places: NDArray[np.int64]) -> _Contig:
    """A gap is base 0, and as sure as the worse of its neighbours. N and overhang have no say."""
    is_base = places >= 0
    passed = np.cumsum(is_base)
    padded = np.r_[0, contig.qualities, 0]
    of_gaps = np.minimum(padded[passed], padded[passed + 1])
    of_bases = np.where(contig.bases == _N, 0, contig.qualities)[places]
    is_within = (passed > 0) & (passed < len(contig.bases))
    qualities = np.where(is_base, of_bases, np.where(is_within, of_gaps, -1))
    return _Contig(contig.bases[places] * is_base, qualities)


def _aligner() -> PairwiseAligner:
    """Of overlaps, so gaps at the ends are free. An ambiguous base scores nothing."""
    scores = np.pad(np.where(np.eye(4), 1.0, _MISMATCH), (0, len(IUPAC) - 4))
    matrix = substitution_matrices.Array(IUPAC.decode(), data=scores)
    return PairwiseAligner(substitution_matrix=matrix, gap_score=_GAP, end_gap_score=0)
