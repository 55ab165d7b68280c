"""Calls for reads: a lineage, a confidence at each rank, and the nearest reference."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.threads import thread_map
from roughmaw.errors import InputError
from roughmaw.io.references.lineages import Lineage
from roughmaw.reads.confidence.evidence import gather_evidence
from roughmaw.reads.index import Index
from roughmaw.reads.levels import judged_depth, levels_of
from roughmaw.reads.search.library import BATCH, Findings
from roughmaw.words.alphabet import encode

Item = TypeVar("Item")

DEFAULT_CONFIDENCE = 0.5
SHORTEST_READ = 50
_REMEMBERED_BYTES = 32 << 20
_BYTES_PER_RESULT = 400
_SAME_SEQUENCE = 0.01  # a read this near a reference shares the doubts about its lineage
_ROLE = np.dtype([("level", np.uint8), ("is_judged", np.bool_), ("is_named", np.bool_)])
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
    """Assign taxonomy to 16S sequences. A call depends on its sequence and the index alone.

    Parameters
    ----------
    index : Index
        The reference, from `open_index`.
    sequences : iterable of str or bytes
        Reads or genes, on either strand. They are taken a batch at a time, so any number will do.
    confidence : float
        From 0 to 1. Each lineage is cut where the chance that it is right falls below this.
    threads : int, optional
        All cores by default.

    Returns
    -------
    iterator of Call
        One for each sequence, in order. `lineage` is the best guess, with `confidences` by rank,
        and `taxon` is the part of it that reaches `confidence`. `nearest` is the id of the nearest
        reference, at `distance` edits per aligned base, and `strand` is "+" or "-". `note` says
        why there is no taxon, or which organelle the taxon is.

    Examples
    --------
    >>> from roughmaw import classify_sequences, open_index, read_reference
    >>> read = read_reference("gold").sequences[0][500:750]
    >>> named, unnamed = classify_sequences(open_index("gold"), [read, "ACGT"])
    >>> named.taxon[-1], unnamed.note
    ('Acidothermus', 'too short')
    """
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
    confidences, depths = _judge(index, found, chances, confidence)
    columns = (numbers, confidences, depths, found.ranking.reverse, found.nearest, found.distances)

    calls = []
    for sequence, number, by_rank, depth, reverse, nearest, distance in zip(
        sequences, *(column.tolist() for column in columns), strict=True
    ):
        if number < 0 or len(sequence) < SHORTEST_READ:
            calls.append(Call(note=_why_unmatched(sequence)))
            continue
        lineage = index.lineages[number]
        taxon, strand = lineage[:depth], "-" if reverse else "+"
        note = _organelle(taxon) if taxon else "low confidence"
        each = tuple(by_rank[: len(lineage)])
        calls.append(Call(taxon, lineage, each, strand, index.ids[nearest], distance, note))
    return calls


def _judge(
    index: Index, found: Findings, chances: NDArray[np.float64], least: float
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """A confidence for each name of each guess, and how many of its names reach `least`.

    A name is no likelier than its parent, nor than the copies of the sequence make it.
    """
    numbers = index.lineage_numbers[found.guesses].tolist()
    rows = b"".join([_roles(index.lineages[number], index.ranks) for number in numbers])
    roles = np.frombuffer(rows, _ROLE).reshape(len(numbers), len(index.ranks))
    by_rank = np.take_along_axis(chances, roles["level"], axis=1)
    by_rank[~roles["is_judged"] & ~found.is_exact[:, None]] = 0
    close = np.flatnonzero(found.distances <= _SAME_SEQUENCE)
    for read, nearest in zip(close.tolist(), found.nearest[close].tolist(), strict=True):
        for place, share in enumerate(index.agreement.get(nearest, ())):
            by_rank[read, place] = min(by_rank[read, place], share)
    by_rank = np.minimum.accumulate(by_rank, axis=1)
    is_called = (by_rank >= least) & roles["is_named"]
    return by_rank, (is_called * np.arange(1, len(index.ranks) + 1)).max(axis=1, initial=0)


@lru_cache(maxsize=1 << 16)
def _roles(lineage: Lineage, ranks: tuple[str, ...]) -> bytes:
    """A `_ROLE` for each rank, as bytes, which are quick to join."""
    roles = np.zeros(len(ranks), _ROLE)
    roles["level"][: len(lineage)] = levels_of(lineage, ranks)
    roles["is_judged"][: judged_depth(lineage, ranks)] = True
    roles["is_named"][: len(lineage)] = list(map(bool, lineage))
    return roles.tobytes()


def _why_unmatched(sequence: bytes) -> str:
    if len(sequence) < SHORTEST_READ:
        return "too short" if sequence else "empty"
    known = sum(map(sequence.upper().count, b"ACGTU"))
    return "too few known bases" if known < SHORTEST_READ else "no match"


@lru_cache(maxsize=1 << 16)
def _organelle(taxon: Lineage) -> str:
    names = (name.strip('"').casefold() for name in taxon)
    return next((_ORGANELLES[name] for name in names if name in _ORGANELLES), "")
