"""The calibration for small and narrow references, learned from parts of the gold set.

After any change to the evidence, renew the saved copy with
`python -m roughmaw.reads.confidence.gold`.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from roughmaw.io.array_file import save_arrays
from roughmaw.io.files import PathLike
from roughmaw.io.reads.sequences import read_sequences
from roughmaw.io.references.builtin import load_gold
from roughmaw.io.references.lineages import RANKS, Lineage, binomial, trimmed
from roughmaw.reads.confidence.calibration import (
    GOLD_CALIBRATION,
    GOLD_GENES,
    Examples,
    fit,
    practise,
)
from roughmaw.reads.confidence.practice import Practice, draw_sources
from roughmaw.reads.levels import GENUS, taxon_ranges
from roughmaw.reads.search.conservation import shared_words
from roughmaw.reads.search.library import Library
from roughmaw.words.alphabet import encode

_OUTSIDERS = 0.3  # for each read from inside a part, so many from anywhere, and again from nearby


def learn_gold_calibration(path: PathLike, parts: int = 600, threads: int | None = None) -> None:
    lineages, sequences = zip(*sorted(_sound_records()), strict=True)
    references, taxa = encode(sequences), taxon_ranges(lineages, RANKS)
    words, rng = shared_words(references), np.random.default_rng(0)
    examples: list[Examples] = []
    for members in _parts(taxa, parts, rng):
        own_taxa = taxon_ranges([lineages[i] for i in members], RANKS)
        library = Library.build(encode([sequences[i] for i in members]), own_taxa, words, threads)
        count = int(np.clip(len(members), 80, 500))
        inside = draw_sources(own_taxa, count, rng)
        bounds = np.r_[members, len(taxa)]
        anywhere = rng.integers(len(taxa), size=int(_OUTSIDERS * count))
        nearby = rng.choice(_around(members, taxa), size=len(anywhere))
        other_domain = np.flatnonzero(taxa[:, 0, 0] != taxa[members[-1], 0, 0])
        outside = np.r_[anywhere, nearby, rng.choice(other_domain, size=count // 20)]
        # In a small reference a read's own strain is often there: it was made for such reads.
        present = rng.choice(members, size=count // 4 if len(members) < 300 else 0)
        practice = Practice(
            np.r_[members[inside.sources], outside, present],
            np.r_[
                bounds[inside.hidden], outside[:, None] + [0, 1], np.zeros((len(present), 2), int)
            ],
        )
        examples += practise(library, members, references, taxa, practice, rng, threads)
    vocabulary = {"conserved": words[0].astype(np.int32), "common": words[1].astype(np.int32)}
    save_arrays(path, {}, fit(examples, rng)._asdict() | vocabulary)


def _parts(
    taxa: NDArray[np.int32], count: int, rng: np.random.Generator
) -> Iterator[NDArray[np.int64]]:
    """References as users make them: a clade or all bacteria, whole or thinned to any size."""
    for _ in range(count):
        first, stop = 0, len(taxa)
        if rng.random() < 0.75:
            first, stop = taxa[rng.integers(len(taxa)), rng.integers(GENUS + 1)]
        size = min(stop - first, round(np.exp(rng.uniform(0, np.log(4 * len(taxa))))))
        if size:
            yield first + np.sort(rng.choice(stop - first, size, replace=False))


def _around(members: NDArray[np.int64], taxa: NDArray[np.int32]) -> NDArray[np.int64]:
    """The parent of the smallest taxon that holds all of `members`."""
    holding = [span for span in taxa[members[0], : GENUS + 1] if members[-1] < span[1]]
    return np.arange(*holding[-2]) if len(holding) > 1 else np.arange(len(taxa))


def _sound_records() -> list[tuple[Lineage, bytes]]:
    """Lineages and genes, with the species where the header names one.

    Bacteria from genome projects are left out, as some carry another organism's lineage.
    """
    records = read_sequences(GOLD_GENES)
    genes = []
    for record, lineage in zip(records, load_gold().lineages, strict=True):
        species = binomial(record.header.split("\t")[1].strip(), lineage[-1])
        if record.id.startswith("S") or lineage[0] == "Archaea":
            genes.append((trimmed([*lineage, species]), record.sequence))
    return genes


if __name__ == "__main__":
    learn_gold_calibration(GOLD_CALIBRATION)
