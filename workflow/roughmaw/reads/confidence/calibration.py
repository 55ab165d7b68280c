"""Learning how far to trust the evidence, by classifying reads whose answers are known."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.threads import spans, thread_map
from roughmaw.io.array_file import load_arrays
from roughmaw.io.references.lineages import Lineage
from roughmaw.locations import PACKAGE, RESOURCES
from roughmaw.reads.confidence.evidence import gather_evidence
from roughmaw.reads.confidence.features import SPECIES_FEATURES
from roughmaw.reads.confidence.network import USUAL_DECAY, Matrix, Network
from roughmaw.reads.confidence.practice import simulate_reads
from roughmaw.reads.confidence.prior import Practice, draw_sources
from roughmaw.reads.levels import GENUS, LEVELS, PHYLUM, SPECIES, count_taxa
from roughmaw.reads.search.conservation import Vocabulary
from roughmaw.reads.search.library import BATCH, Library
from roughmaw.words.alphabet import Encoded, encode

GOLD_CALIBRATION = PACKAGE / "reads" / "confidence" / "gold_calibration.bin"
GOLD_GENES = RESOURCES / "bundled" / "rRNA16S.gold.fasta.xz"
# A reference below any of these cannot show how reads from outside it look.
FEWEST_SEQUENCES, FEWEST_GENERA, FEWEST_PHYLA = 2000, 300, 8

_PRACTICE_READS = 80_000
_FROM_THE_OTHER_DOMAIN = 0.04  # further reads, for each of those
# The weight decay is this over the number of sequences, within the range that was tried. With few
# sequences each is practised on many times, and a free network would learn them by heart.
_DECAY_BY_SEQUENCES, _DECAY_RANGE = 3500, (2000, 25_000)

Examples = tuple[Matrix, Matrix]  # evidence, and whether each level of the guess was right


def can_calibrate(lineages: list[Lineage], ranks: tuple[str, ...]) -> bool:
    genera, phyla = (count_taxa(lineages, ranks, level) for level in (GENUS, PHYLUM))
    return len(lineages) >= FEWEST_SEQUENCES and genera >= FEWEST_GENERA and phyla >= FEWEST_PHYLA


def gold_calibration() -> tuple[Network, Vocabulary]:
    """What was learned from the bundled gold set; see `roughmaw.reads.confidence.gold`."""
    _, arrays = load_arrays(GOLD_CALIBRATION)
    words = arrays.pop("conserved").astype(np.int64), arrays.pop("common").astype(np.int64)
    return Network(**arrays), words


def calibrate(
    library: Library, references: Encoded, lineages: list[Lineage], threads: int | None = None
) -> Network:
    rng = np.random.default_rng(0)
    practice = draw_sources(library.taxa, _PRACTICE_READS, rng)
    members = np.arange(len(library.taxa))
    examples = practise(library, members, references, library.taxa, practice, rng, threads)
    decay = _DECAY_BY_SEQUENCES / np.clip(len(members), *_DECAY_RANGE)
    return fit([*examples, *_from_the_other_domain(library, lineages, rng)], rng, float(decay))


def _from_the_other_domain(
    library: Library, lineages: list[Lineage], rng: np.random.Generator
) -> Iterator[Examples]:
    """A reference of bacteria alone cannot show how archaea look, nor the reverse. Gold can."""
    domains = {lineage[0] for lineage in lineages if lineage}
    if len(domains & {"Archaea", "Bacteria"}) == 1:
        from roughmaw.io.references.builtin import load_gold

        _, genes, theirs, _ = load_gold()
        foreign = [gene for gene, its in zip(genes, theirs, strict=True) if its[0] not in domains]
        sources = rng.integers(len(foreign), size=int(_FROM_THE_OTHER_DOMAIN * _PRACTICE_READS))
        found = library.search(simulate_reads(encode(foreign), sources, rng))
        features = gather_evidence(found, library.taxa)[found.guesses >= 0]
        yield features, np.zeros((len(features), LEVELS), np.float32)


def fit(examples: list[Examples], rng: np.random.Generator, decay: float = USUAL_DECAY) -> Network:
    """The levels down to the genus are learned without species, so that those change nothing.

    They are learned twice, as the mean of two networks depends less on how each one started.
    """
    features, labels = map(np.concatenate, zip(*examples, strict=True))
    upper_features, upper_labels = features.copy(), labels.copy()
    upper_features[:, SPECIES_FEATURES], upper_labels[:, SPECIES] = 0, np.nan
    one, other = (Network.fit(upper_features, upper_labels, rng, decay) for _ in range(2))
    upper = one.averaged_with(other)
    if not features[:, SPECIES_FEATURES].any():
        return upper
    return upper.with_last_output_of(Network.fit(features, labels, rng, decay))


def practise(
    library: Library,
    members: NDArray[np.int64],
    references: Encoded,
    taxa: NDArray[np.int32],
    practice: Practice,
    rng: np.random.Generator,
    threads: int | None = None,
) -> Iterator[Examples]:
    """Classify reads made from `references` by a `library` of the given `members` of them."""

    def of_batch(batch: tuple[tuple[int, int], np.random.Generator]) -> Examples:
        (first, stop), own_rng = batch
        sources = practice.sources[first:stop]
        hidden = np.searchsorted(members, practice.hidden[first:stop, None])
        ranking = library.rank(simulate_reads(references, sources, own_rng), hidden)
        ranking, dropped = ranking.without_best(practice.thinned[first:stop])
        found = library.examine(ranking)
        guessed = taxa[members[found.guesses]]
        right = (guessed[..., 0] <= sources[:, None]) & (sources[:, None] < guessed[..., 1])
        is_known = guessed[..., 1] > 0
        # A sequence without a genus is outside the named genera. One without a species may well
        # belong to a named one.
        is_known[:, SPECIES] &= (taxa[sources, SPECIES, 1] > 0) | ~right[:, GENUS]
        labels = np.where(is_known, right, np.nan).astype(np.float32)
        evidence = gather_evidence(found, library.taxa, np.hstack([hidden, dropped]))
        return evidence[found.guesses >= 0], labels[found.guesses >= 0]

    batches = spans(0, len(practice.sources), BATCH)
    return thread_map(of_batch, zip(batches, rng.spawn(len(batches)), strict=True), threads)
