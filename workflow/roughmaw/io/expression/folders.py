"""Finding the file of each sample in a folder, and the sample's name."""

import os
import re
from collections import defaultdict
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from roughmaw.errors import InputError
from roughmaw.io.expression.quantifiers import TWO_COLUMNS, Columns, find_columns
from roughmaw.io.folder_files import COMPRESSED, files_under, may_hold_counts
from roughmaw.io.grid import LOOKAHEAD, read_rows, tidy
from roughmaw.wording import listing

_TOOLS_OWN_NAME = re.compile(
    rf"(.*\.sf|.*\.(genes|isoforms)\.results|.*ReadsPerGene\.out\.tab|abundance\.tsv"
    rf"|.*star_gene_counts\.tsv|.*\.(htseq|counts)){COMPRESSED}"
)
_TOOL_WORDS = re.compile(
    r"((^|[._-]+)(salmon|kallisto|rsem|star|htseq(-?counts?)?|quants?|abundance|genes?|isoforms"
    r"|counts?|results|out(put)?|rna_seq|augmented|sorted|bam|sf|tab|tsv|txt|csv|xlsx|gz|bz2|xz|zst)"
    r"|[._-]*ReadsPerGene)+$",
    re.IGNORECASE,
)
# Where each sample has several files, genes go before transcripts.
_PREFERRED = ("salmon genes", "RSEM genes", "STAR", "HTSeq", "salmon", "kallisto", "RSEM isoforms")


class SampleFile(NamedTuple):
    name: str
    path: Path
    columns: Columns


class Folder(NamedTuple):
    samples: list[SampleFile]
    passed_over: list[Path]  # folders and files that stand where a sample's might


def search_folder(folder: Path) -> Folder:
    """One file for each sample, all of one tool, at any depth."""
    files = list(files_under(folder))
    by_tool: dict[str, dict[Path, Columns]] = defaultdict(dict)
    for path in files:
        if may_hold_counts(path) and (columns := _columns_of(path)):
            is_by_gene = columns.tool == "salmon" and ".genes." in path.name
            by_tool["salmon genes" if is_by_gene else columns.tool][path] = columns
    cut_down = by_tool.pop(TWO_COLUMNS, {})
    if set(by_tool) <= {"HTSeq"}:
        names = {*map(sample_name, [*cut_down, *by_tool["HTSeq"]])}
        by_tool["HTSeq"] |= {p: c for p, c in cut_down.items() if not _lists_samples(p, names)}
    found = [_named(by_tool[tool]) for tool in _PREFERRED if by_tool.get(tool)]
    if not found:
        raise InputError(
            f"{folder}: it holds no sample's counts from salmon, kallisto, RSEM, STAR or HTSeq; "
            "if the table is one file, name that file"
        )
    samples = _of_every_sample(found, folder)
    return Folder(samples, _passed_over(folder, files, [sample.path for sample in samples]))


def sample_name(path: Path, skip: int = 0) -> str:
    """The file's name without the tool's words or, if no more is left, the nearest folder's."""
    parts = reversed(Path(os.path.abspath(path)).parts)  # noqa: PTH100  # a link keeps its name
    names = [name for part in parts if (name := tidy(_TOOL_WORDS.sub("", part)))]
    return names[min(skip, len(names) - 1)]


def _columns_of(path: Path) -> Columns | None:
    """Any file may lie in the folder, but one that a tool has named must be readable."""
    is_a_sample = _TOOLS_OWN_NAME.fullmatch(path.name)
    try:
        columns = find_columns(path, list(islice(read_rows(path), LOOKAHEAD)))
    except (InputError, OSError):
        if is_a_sample:
            raise
        return None
    if is_a_sample and not columns:
        raise InputError(f"{path}: it is empty, or not as its tool writes it; did the run finish?")
    return columns


def _lists_samples(path: Path, names: set[str]) -> bool:
    """A sheet of labels such as 0 and 1 has two columns, too."""
    ids = {tidy(row.cells[0]) for row in islice(read_rows(path), len(names) + LOOKAHEAD)}
    return len(ids & names) > min(len(ids), len(names)) / 2


def _named(files: dict[Path, Columns]) -> list[SampleFile]:
    """Files that all have one name, such as `sample.genes.results`, are called by their folders."""
    skip = int(len(set(map(sample_name, files))) == 1 < len(files))
    samples: dict[str, SampleFile] = {}
    for path, columns in sorted(files.items()):
        if (name := sample_name(path, skip)) in samples:
            raise InputError(
                f"{samples[name].path} and {path} are both the sample {name!r}; "
                "rename one, or move it out of the folder"
            )
        samples[name] = SampleFile(name, path, columns)
    return list(samples.values())


def _of_every_sample(found: list[list[SampleFile]], folder: Path) -> list[SampleFile]:
    """The first kind of file that no sample lacks. Two tools' counts differ as two batches do."""
    everyone = {sample.name for samples in found for sample in samples}
    fullest = max(found, key=len)
    if lacking := everyone - {sample.name for sample in fullest}:
        raise InputError(
            f"{folder}: {listing(sorted(lacking))} have another kind of file than "
            f"{fullest[0].path}; give a folder with one tool's counts for every sample"
        )
    return fullest


def _passed_over(folder: Path, files: list[Path], used: list[Path]) -> list[Path]:
    """A run that failed leaves a folder with no counts, or a file that ends as the others do."""
    homes = {path.parent for path in used}
    if len(homes) == len(used) and folder not in homes:
        on_the_way = {parent for path in used for parent in path.parents}
        above = {up for up in on_the_way - homes if up.is_relative_to(folder)}
        beside = (path for up in above for path in up.iterdir() if path.is_dir())
        branching = {up.parent for up in on_the_way if up.parent in above and _is_named(up)}
        return sorted(
            path
            for path in beside
            if path not in on_the_way and path.parent in branching and path.name[0] != "."
        )
    names, endings = set(map(sample_name, used)), {path.suffix for path in used}
    beside = (path for path in files if path.parent in homes and path.suffix in endings)
    return [path for path in beside if not _belongs_to(path, names)]


def _is_named(folder: Path) -> bool:
    return bool(_TOOL_WORDS.sub("", folder.name))


def _belongs_to(path: Path, names: set[str]) -> bool:
    """As `S1.isoforms.results` and `S1_SJ.out.tab` do to `S1`."""
    return sample_name(path).removesuffix("SJ").rstrip("._-") in names
