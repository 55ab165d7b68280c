"""Calls on new samples: by the panel itself where they are like its training samples, and by
comparisons among each sample's own genes where they are not."""

from typing import NamedTuple

import numpy as np

from roughmaw.errors import logger
from roughmaw.panels.depth.units import look_like_ct
from roughmaw.panels.model import LinearPanel
from roughmaw.panels.saved_model import SavedPanel
from roughmaw.panels.scales import as_logs, filled
from roughmaw.panels.transfer.conversions import AS_TRAINED, conversions, count_conversions
from roughmaw.panels.transfer.likeness import Likeness
from roughmaw.panels.transfer.signature import FEWEST_FOR_COHORT, Signature

SUREST_TRANSFERRED = 0.89  # calibration on one platform vouches for no sure call on another
TRANSFERRED = "unlike the training samples"
NO_VALUES = "over half of the panel's genes have no value"
FLAT = "all genes have the same value"
REVERSED = "the values run the other way from expression; --ct is for Ct values, and only for them"
NO_COMPARISON = "on another scale, these genes show no class without reference genes or a cohort"
_MOST_FILLED = 0.2  # of the panel's genes may be absent before it is fitted again without them
_FEWEST_FOR_DEPTH = 100  # genes, or half of the training table's
_FEWEST_ALONE = 20  # genes that can be compared among themselves, without the reference genes
_BENEFIT = 0.5  # another form of the values must fit this much better than the values as they are


class Calls(NamedTuple):
    evidence: np.ndarray  # samples × classes; see `Calibration`
    risks: np.ndarray  # NaN for a sample that gets no call
    notes: np.ndarray  # why a sample has no call or a modest one, or ""
    values: np.ndarray  # of the panel's genes, as near to the training units as they come


def call_samples(saved: SavedPanel, values: np.ndarray, found: np.ndarray, ct: bool) -> Calls:
    """`values` has the columns of `saved.needed`, and `found` says which the table has."""
    panel, size, columns = saved.panel, len(saved.genes), saved.columns
    training = np.hstack([panel.training, saved.references.training])
    shared = found[columns]
    likeness = Likeness(training[:, shared], panel.codes, scaled=saved.depth is not None)
    learned_ct = saved.depth is None and look_like_ct(training)
    ct = ct and not learned_ct  # a panel that learned from Ct values takes them as they are
    given = values[:, columns]
    values = np.exp2(np.nanmin(values) - values) if ct else values

    forms = (
        count_conversions(values, found, saved.depth, columns)
        if saved.depth
        else conversions(values)
    )
    misfit, form, near = min(
        ((likeness.misfit(near[:, shared]), form, near) for form, near in forms),
        key=lambda fit: fit[0] * (_BENEFIT if fit[1] == AS_TRAINED else 1),
    )
    is_like = misfit < 1 and not ct and _has_enough_genes(saved, found)
    if is_like and form != AS_TRAINED:
        logger.info("The values match the training samples' %s", form)

    called = np.isnan(near[:, :size]).mean(axis=1) <= 0.5
    unlike = called & (likeness.far(near[:, shared]) | (not is_like))
    # A failed run has one value throughout. Where that is like the training samples, it is real.
    failed = unlike & (found.sum() > 1) & (np.fmin.reduce(values, 1) == np.fmax.reduce(values, 1))
    unlike &= ~failed
    notes = np.select([unlike, failed, ~called], [TRANSFERRED, FLAT, NO_VALUES], "").astype(object)
    evidence = panel.evidence(near[:, :size])
    if unlike.any() and not isinstance(panel, LinearPanel):  # presence is alike on any scale
        new = given[unlike][:, shared]
        evidence[unlike], notes[unlike] = _transferred(
            new, ct, likeness, panel.codes, shared[:size].sum()
        )
    if unlike.any() and not ct and look_like_ct(given[unlike]) and not learned_ct:
        notes[unlike] = REVERSED

    risks = panel.calibration.risks(evidence)
    is_guess = saved.version == 1 and form != AS_TRAINED
    risks[unlike | is_guess] = _modest(risks[unlike | is_guess])
    risks[~np.isin(notes, ["", TRANSFERRED])] = np.nan
    return Calls(evidence, risks, notes, near[:, :size])


def _transferred(
    new: np.ndarray, ct: bool, likeness: Likeness, codes: np.ndarray, size: int
) -> tuple[np.ndarray, str]:
    """Evidence and a note. The first `size` columns are the panel's, and the rest references."""
    signature = Signature.fit(likeness.logs[:, :size], codes)
    if size < _FEWEST_ALONE or not signature.relative:  # else references would only add offsets
        signature, size = Signature.fit(likeness.logs, codes), new.shape[1]
    logs = _filled_by_sample(-new.astype(float) if ct else as_logs(new))
    evidence, recentred = signature.evidence(logs[:, :size])
    if likeness.is_reversed(logs):
        return evidence, REVERSED
    if not signature.relative and len(new) < FEWEST_FOR_COHORT:
        return evidence, NO_COMPARISON
    if recentred:
        logger.info("The cohort lies far to one side, so it was recentred as a whole")
    return evidence, TRANSFERRED


def _has_enough_genes(saved: SavedPanel, found: np.ndarray) -> bool:
    """For the panel as it was trained. Its own genes give no depth, as they move with the class."""
    if saved.depth and found.sum() < min(_FEWEST_FOR_DEPTH, len(found) / 2):
        return False
    return bool(np.mean(~found[saved.columns[: len(saved.genes)]]) <= _MOST_FILLED)


def _filled_by_sample(logs: np.ndarray) -> np.ndarray:
    """A gap takes its gene's mean, at the level of its own sample."""
    level = np.nanmean(logs - filled(logs).mean(axis=0), axis=1, keepdims=True)
    return filled(logs - level) + level


def _modest(risks: np.ndarray) -> np.ndarray:
    """Drawn towards even odds. Clipping would tie the surest samples, and so cost AUC."""
    even = 1 / risks.shape[1]
    return even + (risks - even) * (SUREST_TRANSFERRED - even) / (1 - even)
