"""What a table's values are: counts, shares, linear or log. The labels have no part in it.

The first of these that fits decides. Values are `shares` if they are fractional and each sample
adds up to 1, 100 or a million, or, in a sparse table that is not logged, to about the same total.
They are `log` if they are fractional and under 30, or lie where Ct values do, unless they are
shaped like ratios or percents. They are `counts` if they are neither negative, scores nor floored,
and either are often whole, with zeros among them, or rise with their sample's total. All else is
`linear`.
"""

import numpy as np

from roughmaw.decisions import Decision, given, inferred
from roughmaw.errors import InputError
from roughmaw.io.files import PathLike
from roughmaw.wording import joined

UNITS = COUNTS, SHARES, LINEAR, LOG = "counts", "shares", "linear", "log"

FEWEST_GENES = 5  # the total of fewer is their signal, not a depth
MANY_GENES = 200  # a smaller table may hold clinical measurements, of which some are 0
AT_FLOOR = 0.01  # a lowest value that is more common than this is a floor, not chance
HIGHEST_LOG = 30  # log2 of a billion reads
_NO_LOG = 64  # no measurement has a logarithm, or a Ct, this high
_CT_RANGE, _LOWEST_USUAL_CT = (5, 45), 17  # a typical log2 expression is lower
_LOWEST_USUAL_LOG = 2  # positive values that are mostly lower are ratios
_LONG_TAIL = 3  # the mean of detected percents is over so many medians, and that of logs is not
_HIGHEST_SCORE = 20  # genotypes, grades and 0/1 tables stay below this, and counts do not
_OFTEN = 0.2  # salmon's counts are whole more often than this, and counts of taxa are 0
# Counts grow with their sample's total at a slope of 1, less the noise of that total. Measures of
# one body's size reach 0.5, so fractions must show more than whole numbers.
_WHOLE_SLOPE, _FRACTIONAL_SLOPE, _STEEPEST = 0.25, 0.6, 1.5
_LIKE_TOTALS = 1.2  # between their quartiles, as shares may have lost a few taxa
_MOSTLY_ABSENT = 0.3  # with this share of zeros, presence says as much as amount
_CORE_GENES, _NEARLY_ALL = 1000, 0.9  # a tissue has more genes than that in this share of samples
_SAMPLES_SEEN = 200


def decide_units(values: np.ndarray, units: str | None = None) -> Decision:
    """The `units` that were given, or else those that samples × genes of `values` show."""
    if units:
        return given("units", units)
    span = f"The values run from {_shown(np.nanmin(values))} to {_shown(np.nanmax(values))}"
    if evidence := _sign_of_shares(values):
        return inferred("units", SHARES, f"{span}, and {evidence}.")
    if are_logs(values):
        return inferred("units", LOG, f"{span} and are fractional, as logarithms are.")
    if evidence := _sign_of_counts(values):
        return inferred("units", COUNTS, f"{span}, and {evidence}.")
    return inferred("units", LINEAR, f"{span}, with no sign of logarithms, counts or shares.")


def check_units(values: np.ndarray, units: str, table: PathLike) -> None:
    """Refuse units that the values cannot have."""
    if units not in UNITS:
        raise InputError(f"units must be {joined(UNITS, link='or')}, not {units!r}")
    lowest, highest = np.nanmin(values), np.nanmax(values)
    if units in (COUNTS, SHARES) and lowest < 0:
        fault = f"some are negative, down to {_shown(lowest)}"
    elif units == COUNTS and highest < 1:
        fault = "none reaches one read"
    elif units == LOG and highest > _NO_LOG:
        fault = f"they reach {_shown(highest)}, which is too high for a logarithm"
    else:
        return
    raise InputError(f"{table}: the values' units cannot be {units!r}, as {fault}")


def are_logs(values: np.ndarray) -> bool:
    """This step of the rule needs no totals, so a few genes or one sample will do."""
    if are_whole(values):
        return False
    lowest, highest = np.nanmin(values), np.nanmax(values)
    if highest >= HIGHEST_LOG:
        return look_like_ct(values)
    if lowest < 0:
        return True
    seen = some_samples(values)
    detected = seen[seen > 0]
    typical = np.median(detected)
    like_ratios = highest <= 1 or (lowest > 0 and typical < _LOWEST_USUAL_LOG)
    return not (like_ratios or detected.mean() > _LONG_TAIL * typical)


def look_like_ct(values: np.ndarray) -> bool:
    """Whether the values lie where qPCR's cycle thresholds do."""
    seen = values[~np.isnan(values)]
    return bool(
        len(seen)
        and _CT_RANGE[0] <= seen.min() <= seen.max() <= _CT_RANGE[1]
        and np.median(seen) >= _LOWEST_USUAL_CT
    )


def are_whole(values: np.ndarray) -> bool:
    return all(np.array_equal(row, np.floor(row), equal_nan=True) for row in values)


def is_sparse(values: np.ndarray) -> bool:
    """Whether most features come and go, as taxa do and a tissue's genes do not."""
    if np.nanmin(values) != 0 or values.shape[1] < FEWEST_GENES:
        return False
    present = np.mean(values != 0, axis=0)
    is_patchy = present[present > 0].mean() < 1 - _MOSTLY_ABSENT if present.any() else False
    return bool(is_patchy and np.sum(present > _NEARLY_ALL) < _CORE_GENES)


def floor_of(values: np.ndarray) -> float:
    """The lowest value if it is common, as a pseudocount or a microarray's floor is, or else 0."""
    lowest = np.nanmin(values)
    is_common = np.sum(values == lowest) > max(AT_FLOOR * values.size, len(values))
    return float(lowest) if is_common else 0


def some_samples(values: np.ndarray) -> np.ndarray:
    """Enough of them to judge a table by, evenly spaced."""
    return values[:: 1 + len(values) // _SAMPLES_SEEN].astype(float)


def _sign_of_shares(values: np.ndarray) -> str:
    if np.nanmin(values) < 0 or are_whole(values):
        return ""
    low, high = np.quantile(np.nansum(values, axis=1, dtype=float), [0.25, 0.75])
    for total in (1, 100, 1_000_000):
        if np.allclose([low, high], total, rtol=0.01):
            return f"those of a sample add up to {total:,}"
    if high < _LIKE_TOTALS * low and is_sparse(values) and not are_logs(values):
        return f"half of the samples have a total between {_shown(low)} and {_shown(high)}"
    return ""


def _sign_of_counts(values: np.ndarray) -> str:
    floor, highest = floor_of(values), np.fmax.reduce(values)
    if np.nanmin(values) < 0 or floor > 1 or np.sum(highest > _HIGHEST_SCORE) < FEWEST_GENES:
        return ""
    seen = some_samples(values) - (floor == 1)  # a floor of 1 is a pseudocount
    whole = np.mean(seen[seen > 0] % 1 == 0)
    zeros = np.mean(seen[:, highest > 1] == 0)  # the zeros of yes-or-no columns say nothing
    if whole > _OFTEN and zeros > (0 if values.shape[1] >= MANY_GENES else _OFTEN):
        return f"{whole:.0%} of those above 0 are whole numbers, as counts of reads are"
    slope = _slope_on_total(np.nan_to_num(seen))
    if (_WHOLE_SLOPE if whole == 1 else _FRACTIONAL_SLOPE) < slope < _STEEPEST:
        return f"rise with their sample's total at a slope of {slope:.2f}, as counts of reads do"
    return ""


def _slope_on_total(values: np.ndarray) -> float:
    """The median gene's slope against the total of the other genes, on log scales."""
    means = values.mean(axis=0)
    genes = values[:, (means >= np.median(means)) & (means > 0)]
    offset = 0.05 * genes.mean(axis=0)  # so that a zero has a logarithm
    own, rest = np.log(genes + offset), np.log(values.sum(axis=1, keepdims=True) - genes + offset)
    rest -= rest.mean(axis=0)
    return float(np.median(np.sum(own * rest, axis=0) / np.sum(rest**2, axis=0).clip(min=1e-12)))


def _shown(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
