"""The taxonomy table: a row for each read, pair or feature, streamed in input order."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple, TextIO

from roughmaw.io.files import PathLike, atomic_path
from roughmaw.io.outputs import begins_like
from roughmaw.io.reads.batch import ReadBatch
from roughmaw.io.reads.mates import pair_headers
from roughmaw.io.reads.record import id_in, size_in
from roughmaw.io.reads.samples import Sample
from roughmaw.io.references.lineages import UNASSIGNED, Lineage, spell
from roughmaw.io.tsv import tsv_field
from roughmaw.progress import progress_by
from roughmaw.reads.abundance import OR, Abundances, Outcome
from roughmaw.reads.classify import DEFAULT_CONFIDENCE, Call, batched, call_batch, map_distinct
from roughmaw.reads.index import Index
from roughmaw.reads.merging import merge_mates

if TYPE_CHECKING:
    from roughmaw.io.reads.counts import Features
    from roughmaw.reads.species import SpeciesCall, SpeciesIndex

COLUMNS = (
    *("Feature ID", "Taxon", "Confidence", "Lineage", "Confidences"),
    *("Strand", "Nearest", "Distance", "Note", "Count"),
)
SPECIES_COLUMNS = ("Species", "Identity")
# Threads wait less for the GIL with large batches, but share slow work better with small ones.
_READS_AT_ONCE, _READS_AT_ONCE_WITH_SPECIES = 2048, 256

is_taxonomy_table = begins_like(
    "\t".join(COLUMNS).encode() + rb"(\tSpecies\tIdentity)?(\tSample)?\n"
)


class FeatureCalls(NamedTuple):
    """An entry for each feature."""

    calls: list[Call]
    species: list["SpeciesCall"]  # empty if no species were named
    outcomes: list[Outcome]  # for `Abundances.of_features`


class _Decimals(dict[float, str]):
    """Confidences as text. They have four decimals, so there are few, and formatting is slow."""

    def __missing__(self, value: float) -> str:
        return self.setdefault(value, f"{value:.4f}")


_DECIMALS = _Decimals()


class _Answer(NamedTuple):
    outcome: Outcome
    fields: str  # from Taxon to Note
    species_fields: str  # each after its tab
    group: str | None  # the species, if they are named


_Batch = tuple[str, list[tuple[str, int, _Answer]]]


def write_reads(
    index: Index,
    samples: Sequence[Sample],
    path: PathLike,
    confidence: float,
    threads: int | None = None,
    species: "SpeciesIndex | None" = None,
) -> Abundances:
    """Classify the samples' reads into one table, and count them."""
    batches = _answers(index, species, samples, confidence, threads)
    return _write_batches(batches, [sample.name for sample in samples], index.ranks, species, path)


def write_each_sample(
    index: Index,
    samples: Sequence[Sample],
    paths: Iterable[PathLike],
    confidence: float,
    threads: int | None = None,
    species: "SpeciesIndex | None" = None,
) -> Iterator[Abundances]:
    """The same with a table for each sample. A sequence that they share is still called once."""
    runs = groupby(_answers(index, species, samples, confidence, threads), itemgetter(0))
    for (name, batches), path in zip(runs, paths, strict=True):
        yield _write_batches(batches, [name], index.ranks, species, path)


def _write_batches(
    batches: Iterable[_Batch],
    samples: list[str],
    ranks: tuple[str, ...],
    species: "SpeciesIndex | None",
    path: PathLike,
) -> Abundances:
    abundances, are_several = Abundances(ranks), len(samples) > 1
    abundances.species_source = species.description if species else ""
    abundances.samples = {name: Counter() for name in samples}
    with _table(path, species is not None, are_several) as out:
        for name, rows in progress_by(batches, lambda batch: len(batch[1]), unit=" reads"):
            tally, ending = abundances.samples[name], f"\t{tsv_field(name)}" * are_several + "\n"
            lines = []
            for header, size, (outcome, fields, last, group) in rows:
                tally[outcome] += size
                if group is not None:
                    abundances.species[group] += size
                lines.append(f"{tsv_field(id_in(header))}\t{fields}\t{size}{last}{ending}")
            out.write("".join(lines))
    return abundances


def write_features(
    index: Index,
    features: "Features",
    path: PathLike,
    confidence: float,
    threads: int | None = None,
    species: "SpeciesIndex | None" = None,
) -> Abundances:
    """Classify the features into a table, and count them as their own table does."""
    records = features.records
    ids, sizes = [record.id for record in records], [size_in(record.header) for record in records]
    sequences = merge_mates(ReadBatch.of(records)).reads.sequences()
    called = write_taxonomy(index, species, ids, sequences, sizes, path, confidence, threads)
    abundances = Abundances.of_features(
        index.ranks, features.samples, features.counts, called.outcomes
    )
    if species:
        abundances.species_source = species.description
        for named, reads in zip(called.species, features.counts.sum(axis=1).tolist(), strict=True):
            abundances.species[OR.join(named.names)] += reads
    return abundances


def write_taxonomy(
    index: Index,
    species: "SpeciesIndex | None",
    ids: Sequence[str],
    sequences: Sequence[bytes],
    counts: Iterable[int],
    path: PathLike,
    confidence: float = DEFAULT_CONFIDENCE,
    threads: int | None = None,
) -> FeatureCalls:
    """Write the table of these features, with a row for each, and return their calls."""
    batches = map_distinct(
        lambda new: list(_calls(index, species, confidence, new)), batched(sequences), threads
    )
    called = FeatureCalls([], [], [])
    with _table(path, species is not None) as out:
        pairs = (pair for batch in batches for pair in batch)
        for name, count, (call, named) in zip(ids, counts, pairs, strict=True):
            outcome, fields, last, _ = _answer(call, named, index.ranks)
            out.write(f"{tsv_field(name)}\t{fields}\t{count}{last}\n")
            called.calls.append(call)
            called.species.extend([] if named is None else [named])
            called.outcomes.append(outcome)
    return called


@contextmanager
def _table(path: PathLike, has_species: bool, has_samples: bool = False) -> Iterator[TextIO]:
    columns = COLUMNS + SPECIES_COLUMNS * has_species + ("Sample",) * has_samples
    with atomic_path(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as out:
        out.write("\t".join(columns) + "\n")
        yield out


def _answers(
    index: Index,
    species: "SpeciesIndex | None",
    samples: Iterable[Sample],
    confidence: float,
    threads: int | None,
) -> Iterator[_Batch]:
    """By batch: the sample, and the header, size and answer of each read or pair.

    The samples are one stream, as they share many of their sequences.
    """
    waiting: deque[tuple[str, list[str], list[int]]] = deque()
    size = _READS_AT_ONCE_WITH_SPECIES if species else _READS_AT_ONCE

    def sequences() -> Iterator[list[bytes]]:
        for sample in samples:
            waiting.append((sample.name, [], []))  # so that an empty sample has a batch too
            yield []
            for first, *mates in sample.batches(size):
                headers = pair_headers(first.headers) if mates else first.headers
                waiting.append((sample.name, headers, first.sizes().tolist()))
                yield merge_mates(first, *mates).reads.sequences()

    def answer(new: list[bytes]) -> list[_Answer]:
        calls = _calls(index, species, confidence, new) if new else ()
        return [_answer(call, named, index.ranks) for call, named in calls]

    for answers in map_distinct(answer, sequences(), threads):
        name, headers, sizes = waiting.popleft()
        yield name, list(zip(headers, sizes, answers, strict=True))


def _calls(
    index: Index, species: "SpeciesIndex | None", confidence: float, sequences: list[bytes]
) -> Iterator[tuple[Call, "SpeciesCall | None"]]:
    calls = call_batch(index, confidence, sequences)
    if species is None:
        return ((call, None) for call in calls)
    from roughmaw.reads.species.naming import name_batch

    return zip(calls, name_batch(species, sequences), strict=True)


def _answer(call: Call, named: "SpeciesCall | None", ranks: tuple[str, ...]) -> _Answer:
    taxon, lineage, confidences, strand, nearest, distance, note = call
    called, field = _spelt(taxon, ranks) if taxon else (UNASSIGNED, UNASSIGNED)
    last = ("", None) if named is None else (_species_fields(named), OR.join(named.names))
    if distance is None:
        return _Answer((called, note), f"{field}\t0.0000\t\t\t\t\t\t{note}", *last)
    each = ";".join(map(_DECIMALS.__getitem__, confidences))
    confidence = confidences[len(taxon) - 1] if taxon else 0
    return _Answer(
        (called, note),
        f"{field}\t{_DECIMALS[confidence]}\t{_spelt(lineage, ranks)[1]}\t{each}\t"
        f"{strand}\t{tsv_field(nearest)}\t{distance:.4f}\t{note}",
        *last,
    )


def _species_fields(named: "SpeciesCall") -> str:
    identity = "" if named.identity is None else f"{named.identity:.2f}"
    return f"\t{tsv_field(OR.join(named.names))}\t{identity}"


@lru_cache(maxsize=1 << 16)
def _spelt(lineage: Lineage, ranks: tuple[str, ...]) -> tuple[str, str]:
    """As text, and as a field of the table."""
    text = ";".join(spell(lineage, ranks))
    return text, tsv_field(text)
