"""Calls for reads: a lineage, a confidence at each rank, and the nearest reference."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import accumulate, chain, islice
from typing import Any, NamedTuple, TypeVar

import numpy as np

from roughmaw.compute.threads import thread_map
from roughmaw.errors import InputError
from roughmaw.io.references.lineages import Lineage
from roughmaw.reads.confidence.evidence import gather_evidence
from roughmaw.reads.index import Index
from roughmaw.reads.levels import judged_depth, levels_of
from roughmaw.reads.search.library import BATCH
from roughmaw.words.alphabet import encode

Item = TypeVar("Item")

DEFAULT_CONFIDENCE = 0.5
SHORTEST_READ = 50
_REMEMBERED_BYTES = 32 << 20
_BYTES_PER_RESULT = 400
_SAME_SEQUENCE = 0.01  # a read this near a reference shares the doubts about its lineage
_ORGANELLES = {
    "chloroplast": "chloroplast",
    "mitochondria": "mitochondria",
    "mitochondrion": "mitochondria",
    "eukaryota:plas": "chloroplast",  # PR2
    "eukaryota:mito": "mitochondria",
}


class Call(NamedTuple):
    taxon: Lineage = ()  # the part of `lineage` that reaches the confidence asked for
    lineage: Lineage = ()
    confidences: tuple[float, ...] = ()
    strand: str = ""  # "+" or "-"
    nearest: str = ""
    distance: float | None = None  # edits for each aligned base
    note: str = ""  # why there is no taxon, or the organelle that the taxon is


def classify_sequences(
    index: Index,
    sequences: Iterable[bytes | str],
    confidence: float = DEFAULT_CONFIDENCE,
    threads: int | None = None,
) -> Iterator[Call]:
    """Stream a call for each sequence. A call depends on its sequence and the index alone."""
    reads = (s.encode() if isinstance(s, str) else s for s in sequences)
    caller = partial(call_batch, index, confidence)
    return chain.from_iterable(map_distinct(caller, batched(reads), threads))


def batched(items: Iterable[Item], size: int = BATCH) -> Iterator[list[Item]]:
    stream = iter(items)
    return iter(lambda: list(islice(stream, size)), [])


def map_distinct(
    function: Callable[[list[bytes]], list[Item]],
    batches: Iterable[list[bytes]],
    threads: int | None,
) -> Iterator[list[Item]]:
    """`function` of each batch, given only the sequences that were not met lately."""

    def jobs() -> Iterator[tuple[dict[bytes, Any], list[bytes], list[bytes]]]:
        results: dict[bytes, Any] = {}
        size = 0
        for batch in batches:
            if size > _REMEMBERED_BYTES:
                results, size = {}, 0
            new = dict.fromkeys(sequence for sequence in batch if sequence not in results)
            results.update(new)
            size += sum(map(len, new)) + _BYTES_PER_RESULT * len(new)
            yield results, batch, list(new)

    done = thread_map(lambda job: (*job, function(job[2])), jobs(), threads)
    for results, batch, new, values in done:  # in order, so earlier batches have filled in theirs
        results.update(zip(new, values, strict=True))
        yield [results[sequence] for sequence in batch]


def call_batch(index: Index, confidence: float, sequences: list[bytes]) -> list[Call]:
    if not 0 <= confidence <= 1:
        raise InputError(f"the confidence must be from 0 to 1, not {confidence}")
    found = index.library.search(encode(sequences))
    evidence = gather_evidence(found, index.library.taxa)
    chances = index.network.predict(evidence).astype(np.float64).round(4)
    numbers = np.where(found.guesses < 0, -1, index.lineage_numbers[found.guesses])
    turned = found.ranking.reverse
    columns = (numbers, chances, turned, found.nearest, found.distances, found.is_exact)

    calls = []
    for sequence, number, by_level, reverse, nearest, distance, is_exact in zip(
        sequences, *(column.tolist() for column in columns), strict=True
    ):
        if number < 0 or len(sequence) < SHORTEST_READ:
            calls.append(Call(note=_why_unmatched(sequence)))
            continue
        lineage = index.lineages[number]
        agreement = index.agreement.get(nearest, []) if distance <= _SAME_SEQUENCE else []
        confidences = _confidences(lineage, index.ranks, by_level, agreement, is_exact)
        depth = len(lineage)
        while depth and (confidences[depth - 1] < confidence or not lineage[depth - 1]):
            depth -= 1
        taxon, strand = lineage[:depth], "-" if reverse else "+"
        note = _organelle(taxon) if taxon else "low confidence"
        calls.append(Call(taxon, lineage, confidences, strand, index.ids[nearest], distance, note))
    return calls


def _confidences(
    lineage: Lineage,
    ranks: tuple[str, ...],
    by_level: list[float],
    agreement: list[float],
    is_exact: bool,
) -> tuple[float, ...]:
    """A name is no likelier than its parent, nor than the copies of the sequence make it."""
    chances = [by_level[level] for level in levels_of(lineage, ranks)]
    if not is_exact and (judged := judged_depth(lineage, ranks)) < len(lineage):
        chances[judged:] = [0.0] * (len(lineage) - judged)
    if agreement:
        chances[: len(agreement)] = map(min, chances, agreement)
    return tuple(accumulate(chances, min))


def _why_unmatched(sequence: bytes) -> str:
    if len(sequence) < SHORTEST_READ:
        return "too short" if sequence else "empty"
    known = sum(map(sequence.upper().count, b"ACGTU"))
    return "too few known bases" if known < SHORTEST_READ else "no match"


@lru_cache(maxsize=1 << 16)
def _organelle(taxon: Lineage) -> str:
    names = (name.strip('"').casefold() for name in taxon)
    return next((_ORGANELLES[name] for name in names if name in _ORGANELLES), "")
