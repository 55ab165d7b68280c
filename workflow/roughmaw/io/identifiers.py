"""Columns that name or count the rows, and do not measure them. Patterns are for `fullmatch`."""

import re


def any_case(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


GAP = r"[ _.-]?"
ID_ENDING = rf"{GAP}(ids?|no\.?|nr|num(ber)?|name|code|barcode|identifier|accession|#)"

SAMPLE_ID = any_case(
    rf"#?(sample|specimen|aliquot)s?({ID_ENDING})?|(array|library|tube|run){ID_ENDING}"
    r"|#?id|name|barcode|(geo_)?accession"
)
_PERSON = r"(patient|subject|donor|individual|participant|person|animal|mouse)"
PERSON = any_case(
    rf"({_PERSON}|(.*[ _.])?{_PERSON}{ID_ENDING}"
    rf"|(case|case_submitter|pat|pt|u?subj){ID_ENDING})(:ch2)?"
)
ROW_NUMBER = any_case(rf"|x|#|no\.?|nr\.?|index|row({ID_ENDING})?|row\.?names|unnamed: \d+|\.\.\.1")
GENE_ID = any_case(rf"id_ref|(gene|probe(.?set)?|entrez(.?gene)?|transcript|feature)({ID_ENDING})?")
_OTHER_ID = any_case(r"case|.*([ _.](id|barcode)|(?-i:[a-z]I[Dd]))")
_IDENTIFIER = any_case(
    "|".join(kind.pattern for kind in (SAMPLE_ID, PERSON, ROW_NUMBER, GENE_ID, _OTHER_ID))
)


def is_identifier(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(name))


def is_row_number(name: str, cells: list[str]) -> bool:
    """Whether a column only counts the rows, and so may differ between two files."""
    if ROW_NUMBER.fullmatch(name):
        return all(map(str.isdecimal, cells))
    return is_count_of_rows(cells) and not (SAMPLE_ID.fullmatch(name) or PERSON.fullmatch(name))


def is_count_of_rows(cells: list[str]) -> bool:
    counts = (list(map(str, range(first, first + len(cells)))) for first in (0, 1))
    return len(cells) > 2 and cells in counts
