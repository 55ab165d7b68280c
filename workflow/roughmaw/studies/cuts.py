"""Where a study's reads are cut, so that reads of one organism are one sequence in every sample.

Merged pairs need no cut. Single reads, and mates that do not meet, end where their quality does,
so all are cut to one truncation length, which is chosen from their qualities.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughmaw.decisions import Decision, given, inferred
from roughmaw.reads.classify import SHORTEST_READ
from roughmaw.studies.amplicons import Amplicons
from roughmaw.studies.segments import gather
from roughmaw.studies.survey import Survey, open_reads
from roughmaw.wording import joined
from roughmaw.words.alphabet import SPACER, Encoded

_FEW_JOINED = 0.05  # if fewer pairs than this do not overlap, they are the failures of a run
_SHORT_SHARE = 0.005  # of the reads of a usual length, so many may be lost for being too short
_USUAL_LENGTH = 0.8  # of the median


class Cuts(NamedTuple):
    forms: frozenset[str]  # of the reads that are kept: "merged", "joined" or "single"
    # Empty for no cut. One length is for every read. Two are for the 5' and the 3' part of the
    # reads that do not span the amplicon, with 0 for a part that none has.
    lengths: tuple[int, ...]

    def methods(self) -> list[str]:
        if len(self.lengths) == 1:
            return [f"Reads were truncated to {self.lengths[0]} bases."]
        sentences, parts = [], [str(length) for length in self.lengths if length]
        if "joined" in self.forms:
            cut = f"truncated to {joined(parts)} bases and " * bool(parts)
            sentences.append(f"Mates that did not overlap were {cut}joined.")
        if "single" in self.forms and parts:
            lengths = joined(dict.fromkeys(parts), link="or")
            sentences.append(f"Single reads were truncated to {lengths} bases.")
        return sentences


class CutReads(NamedTuple):
    reads: Encoded
    sizes: NDArray[np.int64]
    is_sound: NDArray[np.bool_]
    assembled: int  # the reads that were whole, or long enough to be cut

    def as_amplicons(self) -> Amplicons:
        known = np.diff(self.reads.offsets)[:, None].repeat(2, axis=1).astype(np.int32)
        return Amplicons(self.reads, self.sizes, known, known * self.is_sound[:, None], known < 0)


def choose_cuts(survey: Survey, setting: tuple[int, ...] | None) -> tuple[Cuts, Decision]:
    reads = survey.reads
    is_kept = {
        "merged": reads["merged"] > 0,
        "joined": reads["joined"] > _FEW_JOINED * (reads["joined"] + reads["merged"]),
        "single": reads["single"] > 0,
    }
    forms = frozenset(filter(is_kept.__getitem__, is_kept))
    if setting is not None:
        return Cuts(forms, setting), given("length", _spell(setting))
    if not is_kept["joined"] and (not is_kept["single"] or survey.singles_are_whole()):
        reason = "The reads span the amplicon, or were cut to one length before."
        return Cuts(forms, ()), inferred("length", None, reason)
    lengths = tuple(map(_best_length, survey.known, survey.sound))
    if not reads["whole"] and not lengths[1]:
        lengths = lengths[:1]
    share = (reads["joined"] + reads["single"]) / reads["all"]
    reason = (
        f"{share:.0%} of the reads do not span the amplicon. At a greater length, too many of them "
        "would be too short or have over one expected error."
    )
    return Cuts(forms, lengths), inferred("length", _spell(lengths), reason)


def cut_reads(sample: Amplicons, cuts: Cuts) -> CutReads:
    """The reads that can be compared, without those that lack a primer which their sample has."""
    lengths, is_read, is_whole = np.diff(sample.reads.offsets), sample.known > 0, sample.is_whole()
    is_joined, is_single = open_reads(sample)
    is_joined &= "joined" in cuts.forms
    kept = _bases_kept(sample, cuts.lengths)
    is_long_enough = (sample.known >= kept).all(axis=1) & (lengths >= SHORTEST_READ)
    is_usable = (is_whole | is_joined | is_single) & is_long_enough & kept.any(axis=1)
    has_primers = 2 * (sample.sizes @ sample.had_primer) > sample.sizes @ is_read
    lacks_primer = (has_primers & is_read & ~sample.had_primer).any(axis=1)
    rows = np.flatnonzero(is_usable & ~lacks_primer)

    starts, stops = sample.reads.offsets[:-1], sample.reads.offsets[1:]
    spacers = starts + sample.known[:, 0]
    # Each read is three stretches, any of which may be empty: its head, the spacer and its tail.
    head, tail = (starts, starts + kept[:, 0]), (stops - kept[:, 1], stops)
    spacer = spacers, spacers + SPACER * kept.all(axis=1)
    firsts, lasts = np.array([head, spacer, tail]).transpose(1, 2, 0)[:, rows].reshape(2, -1)
    codes, offsets = gather(sample.reads.codes, firsts, lasts)
    is_sound = (sample.sound - kept).min(axis=1) >= 0
    reads = Encoded(codes, offsets[::3].copy())
    return CutReads(reads, sample.sizes[rows], is_sound[rows], int(sample.sizes[is_usable].sum()))


def _bases_kept(sample: Amplicons, lengths: tuple[int, ...]) -> NDArray[np.int64]:
    """From each end of each read. A whole read's are all counted from its 5' end."""
    is_whole = sample.is_whole()
    kept = (sample.known > 0) * np.array(lengths) if lengths else sample.known.astype(np.int64)
    kept[is_whole, 0] = sample.known[is_whole, 0]
    kept[is_whole, 1] = 0
    if len(lengths) == 1:
        kept[:, 0] = kept[:, 0].clip(max=lengths[0])
        kept[kept[:, 0] > 0, 1] = 0
    return kept


def _spell(lengths: tuple[int, ...]) -> str | None:
    return ",".join(map(str, lengths)) or None


def _best_length(known: NDArray[np.float64], sound: NDArray[np.float64]) -> int:
    """From counts of reads by length. A lost read weighs twice as much as a lost base."""
    if not known.any():
        return 0
    median = np.searchsorted(known.cumsum(), known.sum() / 2)
    usual = np.where(np.arange(len(known)) >= _USUAL_LENGTH * median, known, 0)
    longest = np.searchsorted(usual.cumsum(), _SHORT_SHARE * usual.sum())
    still_sound = sound[::-1].cumsum()[::-1][: longest + 1]
    return max(int(np.argmax(np.arange(longest + 1) * still_sound**2)), SHORTEST_READ)
