"""The file of counts that salmon, kallisto, RSEM, STAR or HTSeq writes for one sample."""

import re
from array import array
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain, dropwhile, islice
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from roughmaw.errors import InputError
from roughmaw.io.expression.decimal_marks import append_numbers, number_parser
from roughmaw.io.expression.vocabulary import GENE, SYMBOL, TOTAL, UNASSIGNED_READS
from roughmaw.io.files import open_input
from roughmaw.io.grid import LOOKAHEAD, Row, fold, read_rows, tidy
from roughmaw.io.identifiers import is_identifier

TWO_COLUMNS = "gene and count"  # what is left of any tool's file once it has been cut down
_STRANDS = ("unstranded", "stranded_first", "stranded_second")
_MOST_COLUMNS = 30  # RSEM writes 18 with its credibility intervals
_ONE_STRAND = 0.8  # of the reads; libraries give about 0.5 if unstranded and over 0.9 if stranded
_HEADERS = {  # a tool's own column, then those of the ids and the counts, by their letters alone
    "RSEM genes": ("transcriptids", "geneid", "expectedcount"),
    "RSEM isoforms": ("isopct", "transcriptid", "expectedcount"),
    "salmon": ("effectivelength", "name", "numreads"),
    "kallisto": ("efflength", "targetid", "estcounts"),
    "STAR": (
        "unstranded",
        "geneid",
        "unstranded",
        "strandedfirst",
        "strandedsecond",
    ),  # as the GDC gives it
}
_OLD_HTSEQ_COUNTERS = "no_feature ambiguous too_low_aQual not_aligned alignment_not_unique"
_COUNTER = re.compile("|".join([UNASSIGNED_READS.pattern, *_OLD_HTSEQ_COUNTERS.split()]))
_NO_GENE = re.compile(rf"|{_COUNTER.pattern}|{TOTAL.pattern}", re.IGNORECASE)
_NUMBER = re.compile(r"\d[\d.,]*([eE][-+]?\d+)?")


class Columns(NamedTuple):
    """Where a tool's file has what."""

    tool: str
    first_line: int  # of the genes
    ids: int
    counts: list[int]  # STAR has one for each of `_STRANDS`
    symbols: int | None = None


class Sample(NamedTuple):
    genes: list[str]
    counts: np.ndarray
    symbols: list[str]  # empty if the file has none
    strand: str  # the column that was taken, or "" if there is no choice


def find_columns(path: Path, first: list[Row]) -> Columns | None:
    """Told from the first rows, since files get renamed. None if it is no file of one sample."""
    if any(len(row.cells) > _MOST_COLUMNS for row in first):
        return None
    for line, cells in first:
        names = [re.sub(r"[\W_]", "", fold(cell)) for cell in cells]
        for tool, (own, ids, *counts) in _HEADERS.items():
            if {own, ids, *counts} <= set(names) and len(set(names) - {""}) == _filled(names):
                symbols = next((c for c, name in enumerate(names) if SYMBOL.fullmatch(name)), None)
                places = list(map(names.index, counts))
                return Columns(tool, line + 1, names.index(ids), places, symbols)
    return _headerless_star(first) or _one_count_a_line(path, first)


def is_one_sample(columns: Columns, first: list[Row]) -> bool:
    """On its own, a file of ids and counts whose header names the sample is a plain table."""
    if columns.tool != TWO_COLUMNS:
        return True
    line, corner = first[0].line, tidy(first[0].cells[0])
    is_heading = SYMBOL.fullmatch(corner) or corner == "ENSEMBL" or not GENE.fullmatch(corner)
    return columns.first_line == line and not is_heading


def read_sample(path: Path, columns: Columns) -> Sample:
    """The genes' counts, without the counters of reads that fit no gene."""
    rows = dropwhile(lambda row: row.line < columns.first_line, read_rows(path))
    first = list(islice(rows, LOOKAHEAD))
    parse = number_parser(first, path)
    lines, cells = _by_column(chain(first, rows), columns, path)
    places, genes = _genes_among(tuple(cells[columns.ids]))
    if not genes:
        raise InputError(f"{path}: there are no genes in it; did {columns.tool} finish?")
    if len(set(genes)) <= len(genes) / 2:
        raise InputError(f"{path}: its genes are repeated; give each sample a file of its own")
    lines = [lines[place] for place in places]
    cells = {column: [texts[place] for place in places] for column, texts in cells.items()}
    counts = [_counts(cells[column], lines, column, parse, path) for column in columns.counts]
    symbols = [] if columns.symbols is None else list(map(tidy, cells[columns.symbols]))
    if len(counts) == 1:
        return Sample(genes, counts[0], symbols, "")
    strand = _strand(*np.nansum(counts[1:], axis=1, dtype=float))
    return Sample(genes, counts[strand], symbols, _STRANDS[strand])


def _by_column(
    rows: Iterable[Row], columns: Columns, path: Path
) -> tuple[list[int], dict[int, list[str]]]:
    """The rows' line numbers, and the cells of the columns that are of use."""
    used = [c for c in (columns.ids, *columns.counts, columns.symbols) if c is not None]
    take, lines, taken = itemgetter(*used), [], []
    for line, cells in rows:
        try:
            taken += take(cells)
        except IndexError:
            raise InputError(f"{path}, line {line}: the line is cut short") from None
        lines.append(line)
    return lines, {column: taken[place :: len(used)] for place, column in enumerate(used)}


@lru_cache(maxsize=1)  # the files of a folder have the same ids
def _genes_among(ids: tuple[str, ...]) -> tuple[list[int], list[str]]:
    """The places and names of those that are genes, and no counters or totals."""
    names = list(map(tidy, ids))
    places = [place for place, name in enumerate(names) if not _NO_GENE.fullmatch(name)]
    return places, [names[place] for place in places]


def _headerless_star(first: list[Row]) -> Columns | None:
    """A header above the counters makes it a table of three samples, unless it names strands."""
    for place, (line, cells) in enumerate(first):
        if tidy(cells[0]) == "N_unmapped" and _filled(cells) == 1 + len(_STRANDS):
            above = first[place - 1].cells if place else []
            if _filled(above) < len(_STRANDS) or "strand" in fold(" ".join(above)):
                return Columns("STAR", line, 0, [1, 2, 3])
    return None


def _one_count_a_line(path: Path, first: list[Row]) -> Columns | None:
    """HTSeq writes an id, perhaps a symbol, and a count, and ends with its counters."""
    last = max((_filled(row.cells) for row in first[len(first) // 2 :]), default=0) - 1
    if last not in (1, 2):
        return None
    full = [row for row in first if len(row.cells) > last and row.cells[last].strip()]
    counted = [row for row in full if _NUMBER.fullmatch(tidy(row.cells[last]))]
    if counted and is_identifier(tidy(counted[0].cells[0])):  # the header of a numbered sample
        del counted[0]
    if len(counted) <= len(full) / 2:
        return None
    if last == 2 and any(_NUMBER.fullmatch(tidy(row.cells[1])) for row in counted):
        return None
    is_htseq = len(counted) == len(full) and _has_htseqs_counter(path)
    tool = "HTSeq" if is_htseq else TWO_COLUMNS
    is_header = len(counted) < len(full) and full[0].line < counted[0].line
    return Columns(tool, full[0].line + is_header, 0, [last], 1 if last == 2 else None)


def _has_htseqs_counter(path: Path) -> bool:
    with open_input(path) as stream:
        return b"no_feature" in stream.read()


def _filled(cells: Sequence[str]) -> int:
    return sum(map(bool, map(str.strip, cells)))


def _counts(
    cells: list[str], lines: list[int], column: int, parse: Callable[[str], float], path: Path
) -> np.ndarray:
    counts = array("f")
    texts = append_numbers(counts, cells, parse)
    for place in [*texts, *np.flatnonzero(np.isinf(counts))]:
        raise InputError(
            f"{path}, line {lines[place]}, column {column + 1}: {cells[place][:40]!r} is no count"
        )
    return np.frombuffer(counts, np.float32)


def _strand(forward: float, reverse: float) -> int:
    """The place in `_STRANDS` of the library's kind, from the reads that each strand gives."""
    if max(forward, reverse) <= _ONE_STRAND * (forward + reverse):
        return 0
    return 1 if forward > reverse else 2
