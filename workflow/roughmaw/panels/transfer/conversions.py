"""The ways in which new values may be the training units in another form."""

from collections.abc import Iterator

import numpy as np

from roughmaw.panels.depth.encoding import LOG_BASES, Encoding, find_encoding
from roughmaw.panels.depth.training import TrainingDepth
from roughmaw.panels.depth.units import HIGHEST_LOG, LOG, are_logs, are_whole

AS_TRAINED = "as they are"


def conversions(values: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """For a panel that took its training values as given. Each comes with words for it."""
    yield AS_TRAINED, values
    for base in LOG_BASES:
        for added in (0, 1):
            form = _logarithm(base, added)
            if _may_be_logged(values):
                yield f"once their {form} is undone", base**values - added
            if np.fmin.reduce(values, axis=None) + added > 0:
                yield f"as {form}", np.log(values + added) / np.log(base)


def count_conversions(
    values: np.ndarray, found: np.ndarray, depth: TrainingDepth, wanted: np.ndarray
) -> Iterator[tuple[str, np.ndarray]]:
    """For a panel that scaled counts: the `wanted` columns at the training depth."""
    trained, bases = depth.scaling.encoding, _likely_bases(values, found)
    linear = depth._replace(scaling=depth.scaling._replace(encoding=Encoding()))
    if bool(bases) == bool(trained.log_base) or (trained.log_base and _may_be_logged(values)):
        yield AS_TRAINED, depth.applied(values, found, wanted)
    if not bases and not trained.is_raw:
        yield "as counts", linear.applied(values, found, wanted)
    for base in bases:
        powers = base**values
        # Logs below 0 come from shares or from voom, whose pseudocount is each sample's lowest.
        counts = powers - (1 if np.nanmin(values) >= 0 else np.fmin.reduce(powers, axis=1)[:, None])
        yield f"once their {_logarithm(base, 1)} is undone", linear.applied(counts, found, wanted)


def _likely_bases(values: np.ndarray, found: np.ndarray) -> tuple[float, ...]:
    """Of the logarithm that was taken of the counts, if one was."""
    if not (_may_be_logged(values) and are_logs(values)):
        return ()
    encoding = find_encoding(values[np.ix_(~np.isnan(values).all(axis=1), found)], LOG)
    return (encoding.log_base,) if encoding and encoding.whole else LOG_BASES


def _may_be_logged(values: np.ndarray) -> bool:
    """Whether it is worth trying to undo a logarithm. The fit to the training samples decides."""
    return bool(np.fmax.reduce(values, axis=None) < HIGHEST_LOG) and not are_whole(values)


def _logarithm(base: float, added: int) -> str:
    return f"{'ln' if base == np.e else f'log{base:g}'}(x{' + 1' * added})"
