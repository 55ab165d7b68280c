"""Sheets that name each sample's files of reads: ampliseq's, QIIME 2's manifests and mothur's."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from roughmaw.errors import InputError
from roughmaw.io.files import PathLike
from roughmaw.io.grid import Row
from roughmaw.io.identifiers import SAMPLE_ID
from roughmaw.io.reads.file_names import ENDINGS
from roughmaw.io.reads.sequences import first_character
from roughmaw.io.sheets.cells import is_missing
from roughmaw.io.sheets.rows import read_sheet_rows
from roughmaw.wording import listing

_FILE_COLUMN = re.compile(
    r".*filepath|(forward|reverse)_?reads|(fastq|reads?|files?|r)_?[12]|fastq|files?|path|folder",
    re.IGNORECASE,
)
_SECOND_MATE = re.compile(r"reverse.*|.*2", re.IGNORECASE)

Lanes = list[tuple[Path, ...]]  # each is a file or a folder, or R1 and R2


def sheet_among(reads: Sequence[PathLike]) -> Path | None:
    """The sample sheet, if `reads` is one file that is neither named nor begins as sequences."""
    path = Path(reads[0]) if len(reads) == 1 else None
    if path is None or not path.is_file() or ENDINGS.search(path.name):
        return None
    return None if first_character(path) in b">@<" else path


def listed_files(sheet: Path) -> dict[str, Lanes]:
    """Each sample's files. A sample with several rows has several lanes."""
    _, first, rows, *_ = read_sheet_rows(sheet, ENDINGS.search)
    header = first.cells
    if any(map(ENDINGS.search, header)):
        header, rows = [""] * len(header), [first, *rows]  # as in mothur's
    columns = range(len(header))
    file_columns = [c for c in columns if _FILE_COLUMN.fullmatch(header[c])] or [
        c for c in columns if any(ENDINGS.search(row.cells[c]) for row in rows)
    ]
    file_columns.sort(key=lambda column: bool(_SECOND_MATE.fullmatch(header[column])))
    others = [column for column in columns if column not in file_columns]
    if len(file_columns) not in (1, 2) or not others or not rows:
        raise InputError(
            f"{sheet}: a sample sheet has a column of sample names, and one or two of files; "
            f"this has {listing(filter(None, header)) or 'no such headings'} and {len(rows)} rows. "
            "A table of counts goes in --counts"
        )
    key = _name_column(sheet, header, rows, others)
    direction = next((column for column in others if header[column].lower() == "direction"), None)

    forward: dict[str, Lanes] = {}
    reverse: dict[str, Lanes] = {}
    line_of: dict[Path, int] = {}
    for line, cells in rows:
        files = [_locate(sheet, line, cells[c]) for c in file_columns if not is_missing(cells[c])]
        if not files or not cells[key]:
            raise InputError(f"{sheet}, line {line}: a row needs a sample's name and its reads")
        for file in files:
            if file in line_of:
                raise InputError(f"{sheet}, line {line}: {file} is also on line {line_of[file]}")
            line_of[file] = line
        is_reverse = direction is not None and cells[direction].lower() == "reverse"
        (reverse if is_reverse else forward).setdefault(cells[key], []).append(tuple(files))
    return _with_mates(sheet, forward, reverse)


def _name_column(sheet: Path, header: Sequence[str], rows: list[Row], others: list[int]) -> int:
    """Rows of one name are pooled, so a column of classes must not pass for the names."""
    if ids := [column for column in others if SAMPLE_ID.fullmatch(header[column])]:
        return next((column for column in ids if "sample" in header[column].lower()), ids[0])
    if others[0] > 0 and len({row.cells[others[0]] for row in rows}) < len(rows):
        raise InputError(f"{sheet}: no column is headed as the samples' names; call one 'sample'")
    return others[0]


def _locate(sheet: Path, line: int, cell: str) -> Path:
    """QIIME 2 expands $PWD, ampliseq starts from the working folder, and people from the sheet."""
    path = Path(os.path.expandvars(cell)).expanduser()
    found = [place for place in (sheet.parent / path, path) if place.exists()]
    if not found:
        raise InputError(f"{sheet}, line {line}: there is no file {cell}")
    if not found[0].samefile(found[-1]):
        raise InputError(f"{sheet}, line {line}: {cell} is both beside the sheet and here")
    return found[0]


def _with_mates(
    sheet: Path, forward: dict[str, Lanes], reverse: dict[str, Lanes]
) -> dict[str, Lanes]:
    """QIIME 2's older manifest has a row for each direction."""
    if not forward or not reverse:
        return forward or reverse
    for name in forward | reverse:
        if len(forward.get(name, ())) != len(reverse.get(name, ())):
            raise InputError(f"{sheet}: sample {name!r} lacks its forward or its reverse reads")
    return {
        name: [one + other for one, other in zip(lanes, reverse[name], strict=True)]
        for name, lanes in forward.items()
    }
