"""Count tables as delimited text or workbooks, with features in rows or in columns.

Every row or column in the samples' direction is a sample, whatever it is called, unless its
content shows it to be something else.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array, csr_array

from roughmaw.errors import InputError, logger
from roughmaw.io.files import PathLike
from roughmaw.io.grid import LOOKAHEAD, Row, fold, pick, read_table, tidy
from roughmaw.io.reads.count_cells import SparseCounts, count_in, plain_counts
from roughmaw.io.references.lineages import RANKS
from roughmaw.wording import listing

IsFeature = Callable[[str], bool]

_ANNOTATION = re.compile(
    rf"{'|'.join(RANKS)}|kingdom|(consensus ?)?lineage|taxon(omy)?|confidence|seq(uence)?s?"
    r"|notes?|remarks?|comments?|description"
)
_TOTAL = re.compile(r"(grand )?totals?|sum")
_MOST_BESIDE_SAMPLES = 100  # room for ids, ranks and totals, which are known only at the end
_SHARED_COLUMNS = ["label", "group", "numotus"]  # of mothur's shared file
# Such as 0.25, <5, 12 reads or #REF!. It is too short to be an MD5 id that lacks letters.
_LIKE_A_NUMBER = re.compile(r"[-−+<>(~]? ?[.,]?\d[-+\d.,'’ eE]{0,24}(\W*| [a-z]+)|#[A-Z/0]+[!?]")


class CountTable(NamedTuple):
    features: list[str]
    samples: list[str]
    counts: csr_array | csc_array  # features × samples
    other_ids: Sequence[str] = ()  # of the features, if the first column is not their names


class _Body(NamedTuple):
    labels: list[str]  # of the rows
    counts: csr_array
    words: dict[int, list[tuple[int, str]]]  # by column, the line and text of what is no number


def check_samples(path: PathLike, samples: int, most_samples: float) -> None:
    if samples > most_samples:
        raise InputError(
            f"{path}: the table is over the limit of {most_samples:,} samples; split it"
        )


def read_text_table(
    path: PathLike, is_feature: IsFeature, wanted: str, most_samples: float
) -> CountTable:
    """`is_feature` settles which way round the table is. `wanted` describes such names."""
    header, rows = read_table(path)
    if list(map(fold, header[:3])) == _SHARED_COLUMNS:
        kept = np.array([1, *range(3, len(header))])
        header, rows = list(pick(header, kept)), _shared_rows(path, rows, kept)
    across = sum(map(is_feature, header[1:]))
    if not across:
        rows = (row for row in rows if not _is_comment(row, is_feature))
    first = list(islice(rows, LOOKAHEAD))
    key, down = _label_column(header, first, is_feature, across)
    if not across and not down:
        raise InputError(f"{path}: no row or column has {wanted}")
    if is_feature(header[key]):
        raise InputError(f"{path}: the table has no header or column that names the samples")

    rows = chain(first, rows)
    if not across:
        check_samples(path, len(header) - _MOST_BESIDE_SAMPLES, most_samples)
    elif not down:
        rows = _within_limit(path, rows, most_samples)
    body = _read_body(path, header, rows, key)
    down = sum(map(is_feature, body.labels))
    if down == across:
        raise InputError(f"{path}: both rows and columns have {wanted}; rename the samples")
    columns = _count_columns(path, header, body, key, is_feature if across > down else None)
    names, counts = [header[column] for column in columns], body.counts[:, columns]
    if across > down:
        table = CountTable(names, body.labels, counts.T)
    else:
        ids = [text for _, text in body.words.get(0, [])]
        table = CountTable(body.labels, names, counts, ids if len(ids) == len(body.labels) else [])
    return _without_totals(path, table, is_feature)


def _shared_rows(path: PathLike, rows: Iterable[Row], kept: np.ndarray) -> Iterator[Row]:
    labels = set()
    for line, cells in rows:
        labels.add(cells[0])
        if len(labels) > 1:
            raise InputError(
                f"{path}, line {line}: it has OTUs of the labels {listing(sorted(labels))}; "
                "keep the lines of the one that the sequences stand for"
            )
        yield Row(line, pick(cells, kept))


def _within_limit(path: PathLike, samples: Iterable[Row], most_samples: float) -> Iterator[Row]:
    for count, row in enumerate(samples, start=1):
        check_samples(path, count - _MOST_BESIDE_SAMPLES, most_samples)
        yield row


def _is_comment(row: Row, is_feature: IsFeature) -> bool:
    return row.cells[0].startswith("#") and not any(is_feature(tidy(cell)) for cell in row.cells)


def _label_column(
    header: list[str], first: list[Row], is_feature: IsFeature, across: int
) -> tuple[int, int]:
    """The column that names the rows, and how many of the first rows it shows to be features."""
    places = range(len(header))
    texts = [place for place in places if all(count_in(row.cells[place]) is None for row in first)]
    features = {
        place: sum(is_feature(tidy(row.cells[place])) for row in first)
        for place in sorted({0, *texts})
    }
    best = max(features, key=features.__getitem__)
    if features[best] * len(header) >= across * len(first):
        return best, features[best]
    others = [place for place, name in enumerate(header) if not is_feature(name)] or [0]
    if not header[0] and 0 not in texts:  # row numbers, if another column has names
        others = [place for place in others if place in texts] or others
    return others[0], features.get(others[0], 0)


def _read_body(path: PathLike, header: list[str], rows: Iterable[Row], key: int) -> _Body:
    labels, counts, words, missing = [], SparseCounts(), defaultdict(list), set()
    for line, cells in rows:
        labels.append(tidy(cells[key]))
        row, unread = plain_counts(cells)
        row[key] = 0
        for column in (place for place in unread if place != key):
            if (count := count_in(cell := cells[column])) is None:
                text = tidy(cell)
                if _LIKE_A_NUMBER.fullmatch(text) and fold(header[column]) != "confidence":
                    raise _no_count(path, line, header[column], labels[-1], text)
                words[column].append((line, text))
            elif count:
                row[column] = count
            elif cell[:1].isalpha() and not _ANNOTATION.fullmatch(fold(header[column])):
                missing.add(cell)
        counts.add_row(row)
    if missing:
        logger.info("%s: cells that say %s count as 0", path, listing(sorted(missing)))
    return _Body(labels, counts.matrix(len(header)), words)


def _count_columns(
    path: PathLike, header: list[str], body: _Body, key: int, is_feature: IsFeature | None
) -> list[int]:
    """The columns that hold counts. `is_feature` is given if they are features."""
    has_counts = np.zeros(len(header), bool)
    has_counts[body.counts.indices] = True
    has_notes = any(_ANNOTATION.fullmatch(fold(header[column])) for column in body.words)

    def is_other(column: int) -> bool:
        name, texts = header[column], {text for _, text in body.words.get(column, [])}
        if not name:  # row numbers, or a gap
            return column == 0 or not has_counts[column]
        if is_feature:
            return not is_feature(name) and not has_counts[column]
        if _ANNOTATION.fullmatch(fold(name)):
            return bool(texts) or (has_notes and not has_counts[column])
        # One word all the way down, such as "failed", is more likely a sample's.
        return not has_counts[column] and (len(texts) > 1 or (column == 0 and bool(texts)))

    others = [column for column in range(len(header)) if column != key and is_other(column)]
    if named := [header[column] for column in others if header[column]]:
        logger.info("%s: passed over the columns %s, which hold no counts", path, listing(named))
    for column in sorted(body.words.keys() - others):
        line, text = body.words[column][0]
        raise _no_count(path, line, header[column], None, text)
    return sorted(set(range(len(header))) - {key, *others})


def _without_totals(path: PathLike, table: CountTable, is_feature: IsFeature) -> CountTable:
    """A sample that is called Total stays, unless it is the sum of the others."""
    rows = [i for i, name in enumerate(table.features) if is_feature(name) or not _is_total(name)]
    if len(rows) == len(table.features) and not any(map(_is_total, table.samples)):
        return table  # and spare two copies
    counts = table.counts[rows]

    def is_sum(column: int) -> bool:
        return np.array_equal(2 * counts[:, [column]].sum(axis=1), counts.sum(axis=1))

    sums = [i for i, name in enumerate(table.samples) if _is_total(name) and is_sum(i)][:1]
    for column in sums:
        logger.info("%s: passed over %r, the sum of the samples", path, table.samples[column])
    columns = [column for column in range(len(table.samples)) if column not in sums]
    return CountTable(
        [table.features[row] for row in rows],
        [table.samples[column] for column in columns],
        counts[:, columns],
        table.other_ids and [table.other_ids[row] for row in rows],
    )


def _is_total(name: str) -> bool:
    return bool(_TOTAL.fullmatch(fold(name)))


def _no_count(path: PathLike, line: int, column: str, row: str | None, text: str) -> InputError:
    return InputError(
        f"{path}, line {line}{f' ({row[:40]!r})' if row else ''}, column {column[:40]!r}: "
        f"{text[:40]!r} is not a count; write whole numbers in plain digits"
    )
