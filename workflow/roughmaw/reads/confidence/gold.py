"""The calibration for small and narrow references, learned from parts of the gold set.

After any change to the evidence or the practice, renew the saved copy with `make calibration`.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from roughmaw.io.array_file import save_arrays
from roughmaw.io.files import PathLike
from roughmaw.io.reads.sequences import read_sequences
from roughmaw.io.references.builtin import load_gold
from roughmaw.io.references.lineages import RANKS, LabelledSequences, binomial, trimmed
from roughmaw.reads.confidence.calibration import (
    GOLD_CALIBRATION,
    GOLD_GENES,
    Examples,
    fit,
    practise,
)
from roughmaw.reads.confidence.network import Network
from roughmaw.reads.confidence.prior import Practice, draw_sources
from roughmaw.reads.levels import DOMAIN, GENUS, taxon_ranges
from roughmaw.reads.search.conservation import shared_words
from roughmaw.reads.search.library import Library
from roughmaw.words.alphabet import encode

_PARTS = 600
_SAMPLE_PARTS, _SAMPLE_STEP = 8, 10
_CLADE_SHARE = 0.75  # of the parts; the others are drawn from all of gold
_OVERDRAWN = 4  # sizes are drawn up to so many times gold's, so that many clades stay whole
_FEWEST_READS, _MOST_READS = 80, 500  # from inside a part
# Further reads for each of those. In a small reference a read's own strain is often present,
# since it was made for such reads.
_FROM_ANYWHERE, _FROM_NEARBY, _FROM_THE_OTHER_DOMAIN, _PRESENT = 0.3, 0.3, 0.05, 0.25
_SMALL = 300  # sequences


def learn_gold_calibration(path: PathLike, threads: int | None = None) -> None:
    genes, rng = sound_genes(), np.random.default_rng(0)
    conserved, common = (words.astype(np.int32) for words in shared_words(encode(genes.sequences)))
    network = fit(list(practise_on_parts(genes, _PARTS, rng, threads)), rng)
    header = {"predictions": sample_predictions(network, genes)}
    save_arrays(path, header, network._asdict() | {"conserved": conserved, "common": common})


def sample_predictions(network: Network, genes: LabelledSequences) -> list[float]:
    """Genus confidences for some practice reads. Saved with the network, they show if it is stale.

    They change with the search, the evidence and the prior, and say nothing of accuracy.
    """
    examples = practise_on_parts(genes, _SAMPLE_PARTS, np.random.default_rng(1))
    features = np.vstack([features for features, _ in examples])[::_SAMPLE_STEP]
    return network.predict(features)[:, GENUS].astype(float).round(4).tolist()


def sound_genes() -> LabelledSequences:
    """Gold in the order of its lineages, with the species where the header names one.

    Bacteria from genome projects are left out, as some carry another organism's lineage.
    """
    genes = []
    for record, lineage in zip(read_sequences(GOLD_GENES), load_gold().lineages, strict=True):
        species = binomial(record.header.split("\t")[1].strip(), lineage[-1])
        if record.id.startswith("S") or lineage[0] == "Archaea":
            genes.append((trimmed([*lineage, species]), record.sequence, record.id))
    lineages, sequences, ids = map(list, zip(*sorted(genes), strict=True))
    return LabelledSequences(ids, sequences, lineages, RANKS)


def practise_on_parts(
    genes: LabelledSequences, parts: int, rng: np.random.Generator, threads: int | None = None
) -> Iterator[Examples]:
    """Index so many parts of `genes`, and classify reads from inside and outside each."""
    _, sequences, lineages, ranks = genes
    references, taxa = encode(sequences), taxon_ranges(lineages, ranks)
    words = shared_words(references)
    for members in _parts(taxa, parts, rng):
        own_taxa = taxon_ranges([lineages[i] for i in members], ranks)
        library = Library.build(encode([sequences[i] for i in members]), own_taxa, words, threads)
        practice = _practice_for(members, own_taxa, taxa, rng)
        yield from practise(library, members, references, taxa, practice, rng, threads)


def _parts(
    taxa: NDArray[np.int32], count: int, rng: np.random.Generator
) -> Iterator[NDArray[np.int64]]:
    """References as users make them: a clade or all bacteria, whole or thinned to any size."""
    for _ in range(count):
        first, stop = 0, len(taxa)
        if rng.random() < _CLADE_SHARE:
            first, stop = taxa[rng.integers(len(taxa)), rng.integers(GENUS + 1)]
        size = min(stop - first, round((_OVERDRAWN * len(taxa)) ** rng.random()))
        if size:
            yield first + np.sort(rng.choice(stop - first, size, replace=False))


def _practice_for(
    members: NDArray[np.int64],
    own_taxa: NDArray[np.int32],
    taxa: NDArray[np.int32],
    rng: np.random.Generator,
) -> Practice:
    """Reads from inside and outside a part. Sources and ranges count through all of gold."""
    count = int(np.clip(len(members), _FEWEST_READS, _MOST_READS))
    inside = draw_sources(own_taxa, count, rng, has_outsiders=True)
    other_domain = np.flatnonzero(taxa[:, DOMAIN, 0] != taxa[members[-1], DOMAIN, 0])
    outside = np.r_[
        rng.integers(len(taxa), size=int(_FROM_ANYWHERE * count)),
        rng.choice(_around(members, taxa), int(_FROM_NEARBY * count)),
        rng.choice(other_domain, int(_FROM_THE_OTHER_DOMAIN * count)),
    ]
    present = rng.choice(members, int(_PRESENT * count) if len(members) < _SMALL else 0)
    bounds = np.r_[members, len(taxa)]
    return Practice(
        np.r_[members[inside.sources], outside, present],
        np.r_[bounds[inside.hidden], outside[:, None] + [0, 1], np.zeros((len(present), 2), int)],
        np.pad(inside.thinned, (0, len(outside) + len(present))),
    )


def _around(members: NDArray[np.int64], taxa: NDArray[np.int32]) -> NDArray[np.int64]:
    """The parent of the smallest taxon that holds all of `members`."""
    holding = [span for span in taxa[members[0], : GENUS + 1] if members[-1] < span[1]]
    return np.arange(*holding[-2]) if len(holding) > 1 else np.arange(len(taxa))


if __name__ == "__main__":
    learn_gold_calibration(GOLD_CALIBRATION)
