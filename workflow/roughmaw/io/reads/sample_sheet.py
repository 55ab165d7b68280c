"""Sample sheets, which name each sample's files: ampliseq's, QIIME 2's manifests and mothur's."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from roughmaw.errors import InputError
from roughmaw.io.files import PathLike
from roughmaw.io.grid import Row, read_rows, tidy
from roughmaw.io.reads.file_names import ENDINGS
from roughmaw.io.reads.sequences import first_character
from roughmaw.wording import listing

_SAMPLE = re.compile(r"#?(sample[-_ ]?(id|name)?|id)", re.IGNORECASE)
_FILE_COLUMN = re.compile(
    r".*filepath|(forward|reverse)_?reads|(fastq|reads?|files?|r)_?[12]|fastq|files?|path|folder",
    re.IGNORECASE,
)
_SECOND_MATE = re.compile(r"reverse.*|.*2", re.IGNORECASE)
_NO_FILE = ("", "NA")

Lanes = list[tuple[Path, ...]]  # each is a file or a folder, or R1 and R2


def sheet_among(reads: Sequence[PathLike]) -> Path | None:
    """The sample sheet, if `reads` is one file that is neither named nor begins as sequences."""
    path = Path(reads[0]) if len(reads) == 1 else None
    if path is None or not path.is_file() or ENDINGS.search(path.name):
        return None
    return None if first_character(path) in b">@<" else path


def read_sample_sheet(sheet: Path) -> dict[str, Lanes]:
    """Each sample's files. A sample with several rows has several lanes."""
    header, rows = _header_and_rows(sheet)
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
    key = next((column for column in others if _SAMPLE.fullmatch(header[column])), others[0])
    direction = next((column for column in others if header[column].lower() == "direction"), None)

    forward: dict[str, Lanes] = {}
    reverse: dict[str, Lanes] = {}
    line_of: dict[Path, int] = {}
    for line, cells in rows:
        files = [_locate(sheet, line, cells[c]) for c in file_columns if cells[c] not in _NO_FILE]
        if not files or not cells[key]:
            raise InputError(f"{sheet}, line {line}: a row needs a sample's name and its reads")
        for file in files:
            if file in line_of:
                raise InputError(f"{sheet}, line {line}: {file} is also on line {line_of[file]}")
            line_of[file] = line
        is_reverse = direction is not None and cells[direction].lower() == "reverse"
        (reverse if is_reverse else forward).setdefault(cells[key], []).append(tuple(files))
    return _with_mates(sheet, forward, reverse)


def _header_and_rows(sheet: Path) -> tuple[list[str], list[Row]]:
    """mothur's sheet has no header. A row that starts with # is a comment, unless it has reads."""
    rows = [Row(line, list(map(tidy, cells))) for line, cells in read_rows(sheet)]
    width = max((len(row.cells) for row in rows), default=0)
    rows = [Row(line, [*cells, *[""] * (width - len(cells))]) for line, cells in rows]
    header = [""] * width
    for place, (_, cells) in enumerate(rows):
        if any(map(ENDINGS.search, cells)):
            break
        if any(_SAMPLE.fullmatch(cell) or _FILE_COLUMN.fullmatch(cell) for cell in cells):
            header, rows = list(cells), rows[place + 1 :]
            break
    else:
        place = 0
    if not any(header):
        rows = rows[place:]
    return header, [r for r in rows if r.cells[0][:1] != "#" or any(map(ENDINGS.search, r.cells))]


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
