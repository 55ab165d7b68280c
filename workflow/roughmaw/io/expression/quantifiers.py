"""The file of counts that salmon, kallisto, RSEM, STAR or HTSeq writes for one sample."""

import re
from array import array
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from roughmaw.errors import InputError
from roughmaw.io.expression.decimal_marks import append_numbers, number_parser
from roughmaw.io.expression.vocabulary import GENE, SYMBOL, UNASSIGNED_READS, is_identifier
from roughmaw.io.grid import LOOKAHEAD, Row, fold, read_rows, tidy

TWO_COLUMNS = "gene and count"  # what is left of any tool's file once it has been cut down
_STRANDS = ("unstranded", "stranded_first", "stranded_second")
_MOST_COLUMNS = 30  # RSEM writes 18 with its credibility intervals
_ONE_STRAND = 0.8  # of the reads; libraries give about 0.5 if unstranded and over 0.9 if stranded
_HEADERS = {  # a tool's own column, then those of the ids and the counts
    "RSEM genes": ("transcript_id(s)", "gene_id", "expected_count"),
    "RSEM isoforms": ("isopct", "transcript_id", "expected_count"),
    "salmon": ("effectivelength", "name", "numreads"),
    "kallisto": ("eff_length", "target_id", "est_counts"),
    "STAR": ("unstranded", "gene_id", *_STRANDS),  # as the GDC gives it
}
_OLD_HTSEQ_COUNTERS = "no_feature ambiguous too_low_aQual not_aligned alignment_not_unique"
_COUNTER = re.compile("|".join([UNASSIGNED_READS.pattern, *_OLD_HTSEQ_COUNTERS.split()]))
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
        names = [fold(tidy(cell)) for cell in cells]
        for tool, (own, ids, *counts) in _HEADERS.items():
            if {own, ids, *counts} <= set(names) and len(set(names) - {""}) == _filled(cells):
                symbols = next((c for c, name in enumerate(names) if SYMBOL.fullmatch(name)), None)
                places = list(map(names.index, counts))
                return Columns(tool, line + 1, names.index(ids), places, symbols)
    return _headerless_star(first) or _one_count_a_line(path, first)


def is_one_sample(columns: Columns, first: list[Row]) -> bool:
    """On its own, a file of ids and counts whose header names the sample is a plain table."""
    if columns.tool != TWO_COLUMNS:
        return True
    return columns.first_line == first[0].line and bool(GENE.fullmatch(tidy(first[0].cells[0])))


def read_sample(path: Path, columns: Columns) -> Sample:
    """The genes' counts, without the counters of reads that fit no gene."""
    needed = max(columns.ids, *columns.counts, columns.symbols or 0) + 1
    rows = [row for row in read_rows(path) if row.line >= columns.first_line]
    for line in (line for line, cells in rows if len(cells) < needed):
        raise InputError(f"{path}, line {line}: the line is cut short")
    places, genes = _genes_among(tuple([row.cells[columns.ids] for row in rows]))
    if not genes:
        raise InputError(f"{path}: there are no genes in it; did {columns.tool} finish?")
    if len(set(genes)) <= len(genes) / 2:
        raise InputError(f"{path}: its genes are repeated; give each sample a file of its own")
    rows = [rows[place] for place in places]
    parse = number_parser(rows[:LOOKAHEAD], path)
    counts = [_counts(rows, column, parse, path) for column in columns.counts]
    symbols = [] if columns.symbols is None else [tidy(row.cells[columns.symbols]) for row in rows]
    if len(counts) == 1:
        return Sample(genes, counts[0], symbols, "")
    strand = _strand(*np.nansum(counts[1:], axis=1, dtype=float))
    return Sample(genes, counts[strand], symbols, _STRANDS[strand])


@lru_cache(maxsize=1)  # the files of a folder have the same ids
def _genes_among(ids: tuple[str, ...]) -> tuple[list[int], list[str]]:
    """The places and names of those that are no counters."""
    names = list(map(tidy, ids))
    places = [place for place, name in enumerate(names) if not _COUNTER.fullmatch(name)]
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
    is_htseq = len(counted) == len(full) and any(
        _COUNTER.fullmatch(tidy(row.cells[0])) for row in read_rows(path)
    )
    tool = "HTSeq" if is_htseq else TWO_COLUMNS
    is_header = len(counted) < len(full) and full[0].line < counted[0].line
    return Columns(tool, full[0].line + is_header, 0, [last], 1 if last == 2 else None)


def _filled(cells: Sequence[str]) -> int:
    return sum(map(bool, map(str.strip, cells)))


def _counts(rows: list[Row], column: int, parse: Callable[[str], float], path: Path) -> np.ndarray:
    counts, cells = array("f"), [row.cells[column] for row in rows]
    texts = append_numbers(counts, cells, parse)
    for place in [*texts, *np.flatnonzero(np.isinf(counts))]:
        raise InputError(
            f"{path}, line {rows[place].line}, column {column + 1}: "
            f"{cells[place][:40]!r} is no count"
        )
    return np.frombuffer(counts, np.float32)


def _strand(forward: float, reverse: float) -> int:
    """The place in `_STRANDS` of the library's kind, from the reads that each strand gives."""
    if max(forward, reverse) <= _ONE_STRAND * (forward + reverse):
        return 0
    return 1 if forward > reverse else 2
