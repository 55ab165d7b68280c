"""What the name of a file of reads says about its sample, lane and mate."""

import re
from pathlib import Path
from typing import NamedTuple

ENDINGS = re.compile(r"(\.(f(ast)?[aq]|fna|fas|fsa|ab1|qza))+(\.(gz|bz2|xz|zst))?$", re.IGNORECASE)

# gut_S1_L001_R1_001. Lanes have three digits, and S1 needs a lane or a chunk after it, because
# people call their own samples leaf_L1 and soil_S1.
_ILLUMINA = re.compile(
    r"(?P<sample>.+?)"
    r"(?P<number>_S\d+(?=_L00\d|_[RI]\d_\d{3})|_[ACGT]{6,}(?:-[ACGT]{6,})?(?=_L00\d))?"
    r"(?:_L00\d(?:_(?P<read>[RI]?[12])(?:_\d{3})?)?|_(?P<laneless_read>[RI][12])_\d{3})"
    r"(?P<rest>[._-].*)?"
)
_INDEX_READS = re.compile(r"(.*[._-])?(I[12]|barcodes)")
_BARCODE_FOLDER = re.compile(r"barcode\d+|unclassified", re.IGNORECASE)
# FAO42657_pass_barcode01_e8323b08_12: flow cell, barcode or alias, run, and chunk.
_NANOPORE = re.compile(
    r"(?P<cell>[A-Za-z0-9]+)_(?:pass|fail)(?:_(?P<sample>.+?))??"
    r"(?P<run>_[0-9a-f]{8})(?:_[0-9a-f]{8})?_\d+"
    r"|fastq_runid(?P<old_run>_[0-9a-f]+)(?:_\d+)+"
)
_TRIM_GALORE = re.compile(r"_val_[12]$")

# Marks that only mates have, then those that also number samples, as in day_1 and day_2.
_PLAIN_MARKS = ({"r1": 1, "r2": 2}, {"forward": 1, "reverse": 2}, {"fwd": 1, "rev": 2})
_VAGUE_MARKS = ({"1": 1, "2": 2}, {"1p": 1, "2p": 2}, {"f": 1, "r": 2})
_MARK = re.compile(
    r"[._-]?(R[12]|forward|reverse|fwd|rev|[FR]|(?<![^\W_])[12]P?)(?![^\W_])", re.IGNORECASE
)


class Mark(NamedTuple):
    """A part of a name that may tell mates apart."""

    mate: int  # 1 or 2
    is_plain: bool
    pair: str  # what the mate's name has too
    sample: str  # the name without the mark


class FileName(NamedTuple):
    """`sample` is the name in the user's metadata. `details` tell samples of one name apart."""

    sample: str
    details: tuple[str, ...] = ()
    part: str = ""  # the lane and chunk, if a sequencer named the file
    marks: tuple[Mark, ...] = ()
    is_index: bool = False
    run: Path | None = None  # barcode01 of two runs is two samples


def parse_file_name(path: Path) -> FileName:
    stem = ENDINGS.sub("", path.name) or path.name
    folder = path.absolute().parent
    if _BARCODE_FOLDER.fullmatch(folder.name) and not _ILLUMINA.fullmatch(stem):
        return FileName(folder.name, part=path.name, run=folder.parent)
    if match := _NANOPORE.fullmatch(stem):
        sample = match["sample"] or match["cell"] or folder.name
        return FileName(sample, (match["run"] or match["old_run"],), stem)
    stem = _TRIM_GALORE.sub("", stem)
    if match := _ILLUMINA.fullmatch(stem):
        return _illumina_name(match)
    return FileName(stem, marks=_marks(stem), is_index=bool(_INDEX_READS.fullmatch(stem)))


def _illumina_name(match: re.Match[str]) -> FileName:
    details = (match["number"] or "", match["rest"] or "")
    group = "read" if match["read"] else "laneless_read"
    if not match[group]:
        return FileName(match["sample"], details, match.string)
    part = match.string[: match.start(group)] + match.string[match.end(group) :]
    mark = Mark(int(match[group][-1]), True, part, match["sample"])
    return FileName(match["sample"], details, part, (mark,), match[group].startswith("I"))


def _marks(stem: str) -> tuple[Mark, ...]:
    """The likeliest first: plain ones, and among those the last, as in rep_R1_R2."""
    marks = []
    for match in reversed(list(_MARK.finditer(stem))):
        word, before, after = match[1].lower(), stem[: match.start()], stem[match.end() :]
        kind = next(kind for kind in (*_PLAIN_MARKS, *_VAGUE_MARKS) if word in kind)
        pair = f"{before}/{min(kind)}/{after}"
        marks.append(Mark(kind[word], kind in _PLAIN_MARKS, pair, (before + after).lstrip("._-")))
    return tuple(sorted(marks, key=lambda mark: not mark.is_plain))
