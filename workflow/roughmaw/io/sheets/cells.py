"""What a sheet's cells mean: which are missing, and which are spellings of one name."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from roughmaw.errors import logger
from roughmaw.io.grid import fold
from roughmaw.wording import listing

MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "?", ".", "-", "--", "<na>", "[not available]"}
# The marks of TCGA and the GDC, of the sequence archives, and of spreadsheets.
_SAID_TO_BE_MISSING = re.compile(
    r"\[(not \w+|unknown|discrepancy|pending|completed)\]|'--|-{3,}|n\.a\.?|unknown"
    r"|not[ _](available|applicable|reported|collected|provided|evaluated)|missing(:.*)?"
    r"|restricted access|#[a-z/0]+[!?]"
)


def is_missing(cell: str) -> bool:
    return (key := fold(cell)) in MISSING or bool(_SAID_TO_BE_MISSING.fullmatch(key))


def name_key(name: str) -> str:
    """What two spellings of a class or a subject have in common."""
    return fold(name).rstrip(".") or fold(name)


def known_values(cells: Sequence[str]) -> list[str]:
    """The keys of the cells that are not missing."""
    real = _real_marks(cells)
    return [name_key(cell) for cell in cells if cell in real or not is_missing(cell)]


def are_mostly_distinct(cells: Sequence[str]) -> bool:
    return len(set(cells) - {""}) > len(cells) / 2


def unify(cells: list[str], kind: str, meant: Collection[str] = ()) -> list[str]:
    """One spelling for names that differ only in case or spaces, and "" for a missing one.

    Names in `meant` are real, even if they look like a mark for a missing one.
    """
    spellings: dict[str, list[str]] = {}
    counts = Counter(cells)
    for cell in sorted(counts, key=lambda cell: (-counts[cell], cell)):
        spellings.setdefault(name_key(cell), []).append(cell)
    real = {*map(name_key, meant), *_real_marks(counts)}
    names = {
        key: forms for key, forms in spellings.items() if key in real or not is_missing(forms[0])
    }
    for forms in names.values():
        if len(forms) > 1:
            logger.info(
                "%s differ only in case or spaces, or a final stop, so they are one %s",
                listing(forms),
                kind,
            )
    if marks := [forms[0] for key, forms in spellings.items() if key and key not in names]:
        logger.info("Taken to mean that the %s is missing: %s", kind, listing(marks))
    return [names.get(name_key(cell), [""])[0] for cell in cells]


def _real_marks(cells: Collection[str]) -> list[str]:
    """Beside a plus, a minus is a result."""
    return ["-"] if "+" in cells else []
