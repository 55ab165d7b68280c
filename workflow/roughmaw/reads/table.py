"""The taxonomy table: a row for each read, pair or feature, streamed in input order."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from itertools import islice, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TextIO

from roughmaw.io.files import PathLike, atomic_path
from roughmaw.io.outputs import begins_like
from roughmaw.io.reads.batch import ReadBatch
from roughmaw.io.reads.mates import pair_headers
from roughmaw.io.reads.record import id_in, size_in
from roughmaw.io.reads.samples import Sample
from roughmaw.io.references.lineages import UNASSIGNED, Lineage, spell
from roughmaw.io.tsv import tsv_field
from roughmaw.progress import progress
from roughmaw.reads.abundance import Abundances, Outcome
from roughmaw.reads.classify import Call, batched, call_batch, map_distinct
from roughmaw.reads.index import Index
from roughmaw.reads.merging import merge_mates

if TYPE_CHECKING:
    from roughmaw.io.reads.counts import Features

COLUMNS = (
    *("Feature ID", "Taxon", "Confidence", "Lineage", "Confidences"),
    *("Strand", "Nearest", "Distance", "Note", "Count"),
)
_DEALT = 512  # reads that go to one part before the next part has its turn

is_taxonomy_table = begins_like("\t".join(COLUMNS).encode() + rb"(\tSample)?\n")

Mates = tuple[ReadBatch, ...]  # reads alone, or with their mates


class _Answer(NamedTuple):
    outcome: Outcome
    fields: str  # from Taxon to Note


def write_reads(
    index: Index,
    samples: Sequence[Sample],
    path: PathLike,
    confidence: float,
    threads: int | None = None,
    part: tuple[int, int] = (0, 1),
) -> Abundances:
    """Classify the samples' reads into one table, and count them.

    With `part` = (k, n), only the kth of n shares is done; `join_parts` puts them together.
    """
    abundances, are_several = Abundances(index.ranks), len(samples) > 1
    with _table(path, (*COLUMNS, "Sample") if are_several else COLUMNS) as out:
        for sample in samples:
            tally = abundances.samples[sample.name] = Counter()
            ending = f"\t{tsv_field(sample.name)}\n" if are_several else "\n"
            batches = islice(sample.batches(_DEALT), part[0], None, part[1])
            answers = _answers(index, batches, confidence, threads)
            for header, (outcome, fields) in progress(answers, desc=sample.name, unit=" reads"):
                tally[outcome] += (size := size_in(header))
                out.write(f"{tsv_field(id_in(header))}\t{fields}\t{size}{ending}")
    return abundances


def write_features(
    index: Index,
    features: "Features",
    path: PathLike,
    confidence: float,
    threads: int | None = None,
) -> Abundances:
    """Classify the features into a table, and count them as their own table does."""
    outcomes = []
    with _table(path, COLUMNS) as out:
        batches = zip(map(ReadBatch.of, batched(features.records, _DEALT)))
        for header, (outcome, fields) in _answers(index, batches, confidence, threads):
            outcomes.append(outcome)
            out.write(f"{tsv_field(id_in(header))}\t{fields}\t{size_in(header)}\n")
    return Abundances.of_features(index.ranks, features, outcomes)


def join_parts(parts: Sequence[PathLike], path: PathLike) -> None:
    with ExitStack() as stack, _table(path, COLUMNS) as out:
        tables = [stack.enter_context(Path(p).open(encoding="utf-8", newline="\n")) for p in parts]
        shares = (batched(islice(table, 1, None), _DEALT) for table in tables)
        for turn in zip_longest(*shares, fillvalue=()):
            out.writelines(map("".join, turn))


@contextmanager
def _table(path: PathLike, columns: Sequence[str]) -> Iterator[TextIO]:
    with atomic_path(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as out:
        out.write("\t".join(columns) + "\n")
        yield out


def _answers(
    index: Index, batches: Iterable[Mates], confidence: float, threads: int | None
) -> Iterator[tuple[str, _Answer]]:
    """The header of each read or pair, and its answer."""
    waiting: deque[list[str]] = deque()

    def sequences() -> Iterator[list[bytes]]:
        for mates in batches:
            waiting.append(pair_headers(mates[0].headers) if mates[1:] else mates[0].headers)
            yield merge_mates(*mates).reads.sequences()

    def answer(new: list[bytes]) -> list[_Answer]:
        return [_answer(call, index.ranks) for call in call_batch(index, confidence, new)]

    for answers in map_distinct(answer, sequences(), threads):
        yield from zip(waiting.popleft(), answers, strict=True)


def _answer(call: Call, ranks: tuple[str, ...]) -> _Answer:
    taxon, lineage, confidences, strand, nearest, distance, note = call
    called, field = _spelt(taxon, ranks) if taxon else (UNASSIGNED, UNASSIGNED)
    if distance is None:
        return _Answer((called, note), f"{field}\t0.0000\t\t\t\t\t\t{note}")
    each = ("%.4f;" * len(confidences))[:-1] % confidences
    confidence = confidences[len(taxon) - 1] if taxon else 0
    return _Answer(
        (called, note),
        f"{field}\t{confidence:.4f}\t{_spelt(lineage, ranks)[1]}\t{each}\t"
        f"{strand}\t{tsv_field(nearest)}\t{distance:.4f}\t{note}",
    )


@lru_cache(maxsize=1 << 16)
def _spelt(lineage: Lineage, ranks: tuple[str, ...]) -> tuple[str, str]:
    """As text, and as a field of the table."""
    text = ";".join(spell(lineage, ranks))
    return text, tsv_field(text)
