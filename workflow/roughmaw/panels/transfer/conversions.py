"""The ways in which new values may be the training units in another form."""

from collections.abc import Iterator

import numpy as np

from roughmaw.panels.depth.training import TrainingDepth
from roughmaw.panels.depth.units import LOG_BASES, Units, may_be_logged, recognise
from roughmaw.panels.scales import is_skewed

AS_TRAINED = "as they are"


def conversions(values: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """For a panel that took its training values as given. Each comes with words for it."""
    yield AS_TRAINED, values
    for base in LOG_BASES:
        for added in (0, 1):
            form = _logarithm(base, added)
            if may_be_logged(values):
                yield f"once their {form} is undone", base**values - added
            if np.fmin.reduce(values, axis=None) + added > 0:
                yield f"as {form}", np.log(values + added) / np.log(base)


def count_conversions(
    values: np.ndarray, found: np.ndarray, depth: TrainingDepth, wanted: np.ndarray
) -> Iterator[tuple[str, np.ndarray]]:
    """For a panel that scaled counts: the `wanted` columns at the training depth."""
    units, bases = depth.scaling.units, _likely_bases(values, found)
    linear = depth._replace(scaling=depth.scaling._replace(units=Units()))
    if bool(bases) == bool(units.log_base) or (units.log_base and may_be_logged(values)):
        yield AS_TRAINED, depth.applied(values, found, wanted)
    if not bases and not units.are_raw:
        yield "as counts", linear.applied(values, found, wanted)
    for base in bases:
        powers = base**values
        # Logs below 0 come from shares or from voom, whose pseudocount is each sample's lowest.
        counts = powers - (1 if np.nanmin(values) >= 0 else np.fmin.reduce(powers, axis=1)[:, None])
        yield f"once their {_logarithm(base, 1)} is undone", linear.applied(counts, found, wanted)


def _likely_bases(values: np.ndarray, found: np.ndarray) -> tuple[float, ...]:
    """Of the logarithm that was taken of the counts, if one was."""
    if not may_be_logged(values) or (np.nanmin(values) >= 0 and is_skewed(values[values > 0])):
        return ()
    units = recognise(values[np.ix_(~np.isnan(values).all(axis=1), found)])
    return (units.log_base,) if units and units.whole and units.log_base else LOG_BASES


def _logarithm(base: float, added: int) -> str:
    return f"{'ln' if base == np.e else f'log{base:g}'}(x{' + 1' * added})"
