"""The config.yaml that `roughmaw run --init` writes, and what to tell its user."""

import json
import re
from pathlib import Path

from roughmaw.io.reads.file_names import ENDINGS
from roughmaw.locations import PROJECT
from roughmaw.wording import joined

GUIDE = """\
Wrote config.yaml. Name your own data in it as below, and then start `roughmaw run`.

papers: []  # only your own data; otherwise both papers are reproduced too
studies:    # 16S reads to ASVs, diversity and differential abundance
  gut: {reads: fastq, metadata: samples.tsv, compare: diet}
reads:      # a taxonomic assignment for each read
  samples: {soil: soil.fastq.gz}
panels:     # a small gene panel from an expression table
  tumours: {table: expression.csv, labels: diagnosis}"""

_DEPTHS = ("*", "*/*")  # a sequencer's folder may have one for each sample


def find_reads(folder: Path) -> list[str]:
    """The names of the FASTQ files in `folder`, and of its folders that hold some."""
    places = [path for path in folder.iterdir() if not path.name.startswith(".")]
    return sorted(
        place.name
        for place in places
        if _is_fastq(place) or any(_is_fastq(p) for depth in _DEPTHS for p in place.glob(depth))
    )


def starter_config(reads: list[str]) -> str:
    """Every setting at its default. With `reads`, a study of them takes the papers' place."""
    text = (PROJECT / "config.yaml").read_text(encoding="utf-8")
    if not reads:
        return text
    study = [
        "studies:",
        "  study:",
        "    reads:",
        *(f"      - {json.dumps(name, ensure_ascii=False)}" for name in reads),
        "    # metadata: samples.tsv  # a row for each sample",
        "    # compare: diet          # the column of it whose groups are compared",
    ]
    text = re.sub(r"(?m)^papers: \[.*?\]", "papers: []", text)
    return re.sub(r"(?m)^studies: .*", lambda _: "\n".join(study), text)


def advice(reads: list[str]) -> str:
    if not reads:
        return GUIDE
    return (
        f"Wrote config.yaml, with a study of {joined(reads, 1)} in place of the papers.\n"
        "To compare groups, fill in `metadata` and `compare`. Then start `roughmaw run`."
    )


def _is_fastq(path: Path) -> bool:
    """FASTA is left out, since it is as often a reference."""
    ending = ENDINGS.search(path.name)
    return bool(ending and re.search(r"\.f(ast)?q", ending[0].lower()))
