"""A reference split so that some queries are of genera that it lacks, and how calls are scored."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughmaw.io.references.lineages import LabelledSequences, Lineage
from roughmaw.words.strands import reverse_complement

_NOVEL_GENERA, _LARGEST_NOVEL_GENUS, _HELD_OUT = 0.04, 30, 0.08
_AMPLICONS = {  # between the primers 341F or 515F, and 805R or 806R
    "v34": re.compile(rb"CCTACGGG.GGC[AT]GCAG(.{200,500}?)GGATTAGATACCC[CGT][AGT]GTAGTC"),
    "v4": re.compile(rb"GTG[CT]CAGC[AC]GCCGCGGTAA(.{200,500}?)ATTAGA[AT]ACCC[CGT].GTAGTCC"),
}
KINDS = ("full", "v34", "v4", "noisy", "window", "rough")
EITHER_STRAND = ("window", "rough")


class Guess(NamedTuple):
    lineage: Lineage = ()
    confidences: Sequence[float] = ()


def split_reference(
    whole: LabelledSequences, rng: np.random.Generator
) -> tuple[LabelledSequences, LabelledSequences]:
    """The reference and the queries. Sequences without a genus are in neither."""
    genes = plainly_named(whole)
    sizes = Counter(lineage for lineage in genes.lineages if len(lineage) == len(whole.ranks))
    small = [genus for genus, size in sizes.items() if size <= _LARGEST_NOVEL_GENUS]
    novel = {small[i] for i in rng.permutation(len(small))[: round(_NOVEL_GENERA * len(sizes))]}
    kept, held_out = list[int](), list[int]()
    for row, lineage in enumerate(genes.lineages):
        if lineage in sizes:
            (held_out if lineage in novel or rng.random() < _HELD_OUT else kept).append(row)
    return rows_of(genes, kept), rows_of(genes, held_out)


def plainly_named(genes: LabelledSequences) -> LabelledSequences:
    """With ids, letters and names that every peer can read."""
    return LabelledSequences(
        [f"gene{number}" for number in range(len(genes.ids))],
        [re.sub(rb"[^ACGT]", b"N", sequence) for sequence in genes.sequences],
        [tuple(re.sub(r"[^\w.-]", "_", name) for name in names) for names in genes.lineages],
        genes.ranks,
    )


def rows_of(genes: LabelledSequences, rows: Iterable[int]) -> LabelledSequences:
    chosen = [(genes.ids[row], genes.sequences[row], genes.lineages[row]) for row in rows]
    ids, sequences, lineages = map(list, zip(*chosen, strict=True))
    return LabelledSequences(ids, sequences, lineages, genes.ranks)


def as_read(gene: bytes, kind: str, rng: np.random.Generator) -> bytes:
    """A read of one of `KINDS`; empty if the gene lacks the primers' sites."""
    if kind in _AMPLICONS:
        return match[1] if (match := _AMPLICONS[kind].search(gene)) else b""
    if kind == "window":
        length = min(len(gene), int(rng.integers(150, 601)))
        gene = gene[rng.integers(len(gene) - length + 1) :][:length]
    elif kind != "full":
        gene = with_errors(gene, {"noisy": 0.04, "rough": 0.08}[kind], rng)
    return reverse_complement(gene) if kind in EITHER_STRAND and rng.random() < 0.5 else gene


def with_errors(
    sequence: bytes, rate: float, rng: np.random.Generator, indel_share: float = 0.6
) -> bytes:
    letters = bytearray(sequence)
    for place in np.flatnonzero(rng.random(len(letters)) < rate)[::-1]:
        kind = rng.random()
        if kind >= indel_share:
            letters[place] = b"ACGT".replace(letters[place : place + 1], b"")[rng.integers(3)]
        elif kind >= indel_share / 2:
            letters.insert(place, b"ACGT"[rng.integers(4)])
        else:
            del letters[place]
    return bytes(letters)


class Outcomes(NamedTuple):
    """For each query, at one rank."""

    confidence: NDArray[np.float64]  # -1 without a guess
    right: NDArray[np.bool_]
    known: NDArray[np.bool_]  # the reference has the query's taxon

    @classmethod
    def of(
        cls, guesses: list[Guess], truths: list[Lineage], reference: list[Lineage], depth: int
    ) -> "Outcomes":
        taxa = {lineage[:depth] for lineage in reference}
        return cls(
            np.array([g.confidences[depth - 1] if g.lineage[depth - 1 :] else -1 for g in guesses]),
            np.array(
                [g.lineage[:depth] == t[:depth] for g, t in zip(guesses, truths, strict=True)]
            ),
            np.array([truth[:depth] in taxa for truth in truths]),
        )

    def accuracy(self, cutoff: float) -> float:
        """Edgar's (2018) Acc: right calls, over the known queries and the calls of novel ones."""
        called = self.confidence >= cutoff
        return 100 * (called & self.right).sum() / (called | self.known).sum()

    def wrong_calls(self, cutoff: float) -> float:
        called = self.confidence >= cutoff
        return 100 * (called & ~self.right).sum() / max(called.sum(), 1)

    def best_cutoff(self) -> float:
        return float(max(np.unique(self.confidence.clip(min=0)), key=self.accuracy))

    def calibration_error(self) -> float:
        """The mean gap between confidence and accuracy, over ten bins of equal width."""
        confidence = self.confidence.clip(min=0)
        gaps = np.bincount((10 * confidence).astype(int).clip(max=9), confidence - self.right)
        return 100 * np.abs(gaps).sum() / len(confidence)
