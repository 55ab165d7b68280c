"""Matching the ids of two files, which tools on the way may have respelt."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from roughmaw.io.grid import fold

_ENSEMBL = re.compile(r"(ens[a-z]*\d{11})(\.\d+)?")
_WHOLE_NUMBER = re.compile(r"0*(\d+)(\.0)?")
_TCGA = re.compile(r"tcga([-._][a-z\d]{2})([-._][a-z\d]{4})([-._][a-z\d]+)*")
_TCGA_PATIENT = 12
_TCGA_LEVELS = (_TCGA_PATIENT, 15, 16, 19, 20, 25, 28)  # where a barcode may end, up to an aliquot
_FILE_ENDING = re.compile(
    r"([._-]?aligned(\.\w+)*|accepted_hits"
    r"|[._-](sort(ed)?|dedup|markdup|rmdup|filtered|trimmed|star|hisat2|bwa|hg\d\d|mm\d\d))*"
    r"\.(bam|sam|cram|cel)(\.gz)?$"
)

# An id in a standard form, and the standard forms of the ids that it can stand for.
Spelling = tuple[str, Iterable[str]]


class Matches(NamedTuple):
    places: list[int]  # of each name among the known ids, or −1
    ambiguous: dict[str, list[str]]  # ids of either side that fit several of the other


def match_ids(names: Sequence[str], known: Sequence[str]) -> Matches:
    """Pair ids that are equal, and then respellings, where neither id fits any other.

    >>> match_ids(["X1.a", "bam/s2.sorted.bam", "s3"], ["s2", "1-a"]).places
    [1, 0, -1]
    """
    place_of = {name: place for place, name in reversed(list(enumerate(known))) if name}
    found = {name: place_of[name] for name in names if name in place_of}
    ours = [name for name in dict.fromkeys(names) if name and name not in found]
    theirs = [name for name in reversed(place_of) if name not in found]
    ambiguous: dict[str, list[str]] = {}
    for spell in (_any_case, _as_in_r, _without_version, _as_number, _tcga_barcode, _file_name):
        if not ours or not theirs:
            break
        forward, backward = _fits(ours, theirs, spell)
        for name, (other, *more) in forward.items():
            if not more and len(backward[other]) == 1:
                found[name] = place_of[other]
        ambiguous |= {name: fits for name, fits in (forward | backward).items() if len(fits) > 1}
        ours = [name for name in ours if name not in forward]
        theirs = [name for name in theirs if name not in backward]
    return Matches([found.get(name, -1) for name in names], ambiguous)


def tcga_patient(name: str) -> str:
    """The patient's part of a TCGA barcode, or "" for any other id."""
    return _tcga_barcode(fold(name))[0][:_TCGA_PATIENT].upper()


def _fits(
    ours: list[str], theirs: list[str], spell: Callable[[str], Spelling]
) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """For each id of either side, those of the other that it fits."""
    spelt = [{name: spell(fold(name)) for name in side} for side in (ours, theirs)]
    pairs = {*_stand_for(*spelt), *(pair[::-1] for pair in _stand_for(*spelt[::-1]))}
    forward, backward = defaultdict(list), defaultdict(list)
    for name, other in sorted(pairs):
        forward[name].append(other)
        backward[other].append(name)
    return forward, backward


def _stand_for(one: dict[str, Spelling], other: dict[str, Spelling]) -> list[tuple[str, str]]:
    by_form = defaultdict(list)
    for name, (form, _) in other.items():
        by_form[form].append(name)
    return [(name, fit) for name in one for form in one[name][1] for fit in by_form[form]]


def _any_case(name: str) -> Spelling:
    return name, [name]


def _as_in_r(name: str) -> Spelling:
    return name, [_make_names(name)]


def _without_version(name: str) -> Spelling:
    return (match[1], [match[1]]) if (match := _ENSEMBL.fullmatch(name)) else ("", [])


def _as_number(name: str) -> Spelling:
    """A spreadsheet saves 007 as 7, and pandas may save it as 7.0."""
    return (match[1], [match[1]]) if (match := _WHOLE_NUMBER.fullmatch(name)) else ("", [])


def _tcga_barcode(name: str) -> Spelling:
    """A barcode stands for its beginnings, so a tumour never fits its patient's normal sample."""
    if not _TCGA.fullmatch(name):
        return "", []
    barcode = re.sub(r"[._]", "-", name)
    return barcode, {barcode[:length] for length in _TCGA_LEVELS}


def _file_name(name: str) -> Spelling:
    """A path stands for its file's name or, if that is only the aligner's, for its folder's."""
    if not (ending := _FILE_ENDING.search(name)):
        return _make_names(name), []
    *folders, stem = re.split(r"[/\\]", name[: ending.start()].rstrip("/\\."))
    parts = stem.split(".")
    starts = range(1 if folders else len(parts))  # R turns each / into a dot
    return "", {_make_names(".".join(parts[start:])) for start in starts}


def _make_names(name: str) -> str:
    """What R's function of this name gives, in lower case."""
    prefix = "" if re.match(r"[^\W\d_]|\.(?!\d)", name) else "x"
    return prefix + re.sub(r"[^\w.]", ".", name) + "." * (name == "na")


def natural_order(name: str) -> tuple[str, str]:
    """A key for sorting names as people do.

    >>> sorted(["s10", "S2", "s1"], key=natural_order)
    ['s1', 'S2', 's10']
    """
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name.casefold()), name
