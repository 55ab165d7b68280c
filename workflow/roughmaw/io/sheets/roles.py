"""What each column of a sheet is for. `study` and `select` both ask here."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto

from roughmaw.io.identifiers import PERSON, is_identifier
from roughmaw.io.sheets.cells import known_values

Columns = Mapping[str, Sequence[str]]

BLANK_WORDS = (
    r"blanks?|ntc|no.?template(.?control)?|(neg(ative)?|extraction|kit|pcr).?(control|ctrl)"
)
_BLANK = re.compile(rf"((extraction|pcr|kit).)?({BLANK_WORDS})", re.IGNORECASE)
_BETWEEN_WORDS = re.compile(r"[\W\d_]+|(?<=[a-z])(?=[A-Z])")
_RUN = re.compile(r"run|batch|plate|kit|lane|flowcell|platform")
_LABORATORY = re.compile(r"well|direction|barcodes?|primers?|index|(file)?path|file(name)?s?|fastq")
_OF_INTEREST = re.compile(
    r"treatment|condition|group|class|label|diagnosis|disease|status|genotype|diet|phenotype"
)
# Under `patient`, these say whether a sample is from one, and not from which.
_ANSWERS = {"yes", "no", "y", "n", "true", "false", "0", "1", "patient", "control", "healthy"}


class Role(Enum):
    CLASS = auto()  # named as what is compared
    COVARIATE = auto()  # anything else that is known about a sample
    SUBJECT = auto()  # samples that share one are not independent
    RUN = auto()  # samples that share one were processed together
    CONTROL = auto()  # tells the blanks from the other samples
    BOOKKEEPING = auto()  # ids, barcodes and files


def role_of(heading: str, cells: Sequence[str]) -> Role:
    values = set(known_values(cells))
    return next((role for role, fits in _RULES if fits(heading, values)), Role.COVARIATE)


def with_role(columns: Columns, *roles: Role) -> list[str]:
    """The headings of the columns with the first of `roles`, then with the next, and so on."""
    found = {heading: role_of(heading, cells) for heading, cells in columns.items()}
    return [heading for role in roles for heading in found if found[heading] is role]


def holds_classes(cells: Sequence[str]) -> bool:
    """Whether at least two values recur, and most samples have one of those."""
    sizes = Counter(known_values(cells))
    shared = [size for size in sizes.values() if size > 1]
    return len(shared) > 1 and 2 * sum(shared) > sizes.total()


def says_blank(cell: str) -> bool:
    return bool(_BLANK.fullmatch(cell))


def _has_word(words: re.Pattern[str], heading: str) -> bool:
    return any(words.fullmatch(word.lower()) for word in _BETWEEN_WORDS.split(heading))


def _marks_blanks(values: set[str]) -> bool:
    return any(map(says_blank, values)) and sum(not says_blank(value) for value in values) <= 1


# From a column's heading and its distinct values. The first rule that fits gives the role.
_RULES: tuple[tuple[Role, Callable[[str, set[str]], object]], ...] = (
    (Role.SUBJECT, lambda heading, values: PERSON.fullmatch(heading) and not values <= _ANSWERS),
    (Role.RUN, lambda heading, _: _has_word(_RUN, heading)),
    (Role.BOOKKEEPING, lambda heading, _: is_identifier(heading)),
    (Role.BOOKKEEPING, lambda heading, _: _has_word(_LABORATORY, heading)),
    (Role.BOOKKEEPING, lambda heading, _: heading.lower().endswith("reads")),
    (Role.CLASS, lambda heading, _: _OF_INTEREST.search(heading.lower())),
    (Role.CONTROL, lambda _, values: _marks_blanks(values)),
)
