"""Which records are samples. A name alone never rules one out: the cells must agree."""

import numpy as np

from roughmaw.errors import logger
from roughmaw.io.expression.layout import Layout
from roughmaw.io.expression.row_names import are_whole
from roughmaw.io.expression.vocabulary import ABOUT_GENES, CHROMOSOME, DESCRIPTION, POSITION, TOTAL
from roughmaw.io.identifiers import is_count_of_rows, is_identifier
from roughmaw.wording import listing

_ROUNDING = 1e-3  # of a total, which may have been summed before its parts were rounded
_MOST_MARKS = 2  # kinds of word, such as "low" and "high", that a sample has in place of values
_TELLING_GENES = 1000  # enough to show what a record's values are like


def find_samples(layout: Layout) -> np.ndarray:
    """A mask of the records."""
    is_sample = ~_unnamed_and_empty(layout)
    is_sample[layout.id_records] = False
    if layout.declared is not None:  # the format allows nothing else
        return is_sample
    is_sample[_descriptions(layout, is_sample)] = False
    if layout.genes_in_rows:
        is_sample[_numbers_about_genes(layout, is_sample)] = False
    is_sample[_totals(layout, is_sample)] = False
    return is_sample


def note_passed_over(layout: Layout, is_sample: np.ndarray) -> None:
    """Name the other records, apart from the one that names the genes."""
    others = ~is_sample & ~_unnamed_and_empty(layout)
    others[layout.id_records] = False
    if names := layout.sample_names(np.flatnonzero(others)):
        logger.info("Not taken for samples: %s", listing(names, len(names)))


def _unnamed_and_empty(layout: Layout) -> np.ndarray:
    mask = np.array([not name for name in layout.records])
    mask[mask] = np.isnan(layout.numbers[mask]).all(axis=1)
    for place in layout.grid.words if mask.any() else ():
        record, field = place[::-1] if layout.genes_in_rows else place
        mask[record] &= layout.text_fields[field]
    return mask


def _descriptions(layout: Layout, is_sample: np.ndarray) -> list[int]:
    """Records of text, but for samples with words in place of values, which must be refused."""
    numeric = np.flatnonzero(is_sample & ~layout.text_records)
    first_sample = numeric[0] if len(numeric) else len(is_sample)
    words: dict[int, set[str]] = {r: set() for r in np.flatnonzero(layout.text_records).tolist()}
    for place, word in layout.grid.words.items():
        record, field = place[::-1] if layout.genes_in_rows else place
        if record in words and not layout.text_fields[field]:
            words[record].add(word)

    def is_spoilt_sample(record: int) -> bool:
        name = layout.records[record]
        if not name or DESCRIPTION.fullmatch(name) or ABOUT_GENES.fullmatch(name):
            return False
        if CHROMOSOME.fullmatch(name) or words[record] <= set(layout.fields):  # the header again
            return False
        if np.isfinite(layout.numbers[record]).any():
            return len(words[record]) <= _MOST_MARKS
        return record > first_sample and (len(words[record]) == 1 or not layout.genes_in_rows)

    return [record for record in words if not is_spoilt_sample(record)]


def _numbers_about_genes(layout: Layout, is_sample: np.ndarray) -> list[int]:
    """Columns such as featureCounts' `Start` and `Length`, or a second id."""
    names = layout.records
    suspects = [
        column
        for column, name in enumerate(names)
        if is_identifier(name)
        or any(p.fullmatch(name) for p in (ABOUT_GENES, CHROMOSOME, POSITION))
    ]
    plain = np.setdiff1d(np.flatnonzero(is_sample), suspects)
    samples_have_fractions = not are_whole(layout.numbers[plain, :_TELLING_GENES])
    has_loci = any(map(CHROMOSOME.fullmatch, names)) and "start" in map(str.lower, names)
    with_words = {column for row, column in layout.grid.words if not layout.text_fields[row]}

    def is_about_genes(column: int) -> bool:
        name, numbers = names[column], layout.numbers[column]
        is_place = CHROMOSOME.fullmatch(name) or POSITION.fullmatch(name)
        if ABOUT_GENES.fullmatch(name) or (has_loci and is_place):
            return True
        if CHROMOSOME.fullmatch(name) and column in with_words:  # X and Y
            return True
        numbers = numbers[~layout.text_fields]
        if not len(plain) or not are_whole(numbers) or not (numbers > 0).all():
            return False
        is_leading = column < plain[0]
        if name.lower() == "length":
            return samples_have_fractions or is_leading
        is_count = is_count_of_rows(layout.grid.column(column))
        return is_count or (samples_have_fractions and is_leading)

    return [column for column in suspects if is_sample[column] and is_about_genes(column)]


def _totals(layout: Layout, is_sample: np.ndarray) -> list[int]:
    """Records that are called a total, and are the sum of the others."""
    named = [r for r in np.flatnonzero(is_sample).tolist() if TOTAL.fullmatch(layout.records[r])]
    numbers = layout.numbers[:, :_TELLING_GENES]

    def is_sum(record: int) -> bool:
        parts = is_sample.copy()
        parts[record] = False
        filled = np.isfinite(numbers[record]) & (numbers[record] != 0)
        sums = np.nansum(numbers[parts][:, filled], axis=0, dtype=float)
        agree = np.isclose(numbers[record, filled], sums, rtol=_ROUNDING)
        return parts.sum() > 1 and agree.sum() > len(agree) / 2

    return list(filter(is_sum, named))
