"""A folder with a count table for each rank."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from roughmaw.io.files import Drafts, PathLike
from roughmaw.io.outputs import check_output, is_among
from roughmaw.io.references.lineages import UNASSIGNED, spell
from roughmaw.io.tsv import tsv_field
from roughmaw.reads.abundance import Abundances

_CORNER = "Feature ID"


def check_rank_tables(
    folder: Path, ranks: Sequence[str], inputs: Sequence[PathLike | None]
) -> list[Path]:
    """Raise if a table cannot be written. Return those of earlier runs, which are to go."""
    for path in rank_table_paths(folder, ranks):
        check_output(path, _is_rank_table, inputs)
    earlier = [path for path in folder.glob("*.tsv") if path.is_file() and not path.is_symlink()]
    # Only its rows show a table of another rank to be ours.
    earlier = [path for path in earlier if _is_rank_table(path, fewest_rows=1)]
    return [path for path in earlier if not is_among(path, inputs)]


def write_rank_tables(
    abundances: Abundances, folder: Path, drafts: Drafts, earlier: Iterable[Path] = ()
) -> None:
    for path in earlier:  # another reference may have had other ranks
        drafts.of(path)
    for depth, path in enumerate(rank_table_paths(folder, abundances.ranks), start=1):
        with drafts.of(path).open("w", encoding="utf-8", newline="\n") as out:
            out.write("\t".join([_CORNER, *map(tsv_field, abundances.samples)]) + "\n")
            for label, counts in abundances.at_depth(depth).items():
                out.write("\t".join([tsv_field(label), *map(str, counts)]) + "\n")


def list_rank_tables(listing: Path, ranks: Sequence[str], drafts: Drafts) -> None:
    """Name the tables that are to be written beside `listing`, and let an earlier run's go."""
    for earlier in check_rank_tables(listing.parent, ranks, inputs=()):
        drafts.of(earlier)
    names = [f"{path.name}\n" for path in rank_table_paths(listing.parent, ranks)]
    drafts.of(listing).write_text("".join(names), encoding="utf-8")


def rank_table_paths(folder: Path, ranks: Sequence[str]) -> list[Path]:
    return [folder / f"{rank.replace(' ', '_')}.tsv" for rank in ranks]


def _is_rank_table(path: Path, fewest_rows: int = 0) -> bool:
    """Whether each row is a lineage down to the rank that the file is named for, with counts."""
    if level := re.fullmatch(r"level_([1-9]\d?)", path.stem):
        lineage = rf"([^;\t]*;){{{int(level[1]) - 1}}}[^;\t]*"
    elif prefix := spell(("",), (path.stem,))[0]:
        lineage = rf'"?([^\t]*;)?{prefix}[^;\t]*'
    else:
        return False
    row = re.compile(rf"({UNASSIGNED}|{lineage})(\t\d+)+\n")
    with path.open(encoding="utf-8", errors="replace", newline="\n") as lines:
        if lines.read(len(_CORNER) + 1) != f"{_CORNER}\t":
            return False
        rows = list(lines)[1:]
    return len(rows) >= fewest_rows and all(map(row.fullmatch, rows))
