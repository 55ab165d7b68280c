"""Taxa that differ, by linear models of log-ratios.

Reads give only shares, so one taxon's bloom lowers all others. Each count is therefore divided by
its sample's median ratio over the common features (Anders and Huber 2010), which a minority of
changing taxa hardly moves. A zero stays the same value in every sample.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d
from scipy.sparse import csc_array, csr_array
from scipy.special import stdtr
from scipy.stats import false_discovery_control

from roughmaw.compute.threads import spans
from roughmaw.studies.findings.design import Design
from roughmaw.studies.findings.taxa import Taxa

FALSE_DISCOVERY_RATE = 0.05
_FEWEST_SAMPLES = 3  # a taxon in fewer cannot be shown to differ, and would only cost power
_RAREST_SHARE = 0.1  # of the samples, for the same reason
_FEWEST_REFERENCES = 20
_PRIOR_FREEDOM = 4  # other taxa weigh as this many samples in a taxon's variance
_LIKE_TAXA = 51
_TAXA_AT_ONCE = 2000
_LEAST_SPREAD = 0.05  # in log2; counts that happen to be equal are not known without error


class Difference(NamedTuple):
    rank: str
    taxon: str
    log2_fold_change: float
    p: float
    q: float
    contrast: str
    standard_error: float


class _Fit(NamedTuple):
    """Each field has a value for each taxon. The variances are those of the slope."""

    level: NDArray[np.float64]
    slope: NDArray[np.float64]
    variance: NDArray[np.float64]
    robust_variance: NDArray[np.float64]  # HC2


def differing_taxa(features: csc_array, ranks: list[Taxa], design: Design) -> list[Difference]:
    """Test each taxon of each rank, lowest p first. All counts are of one depth.

    With over two classes, each is set against the rest, and a taxon's best p is multiplied by
    their number. False discoveries are controlled over all ranks together.
    """
    factors, contrasts = size_factors(features), _contrasts(design)
    taxa, parts = [], []
    for rank, names, counts in ranks:
        tested = np.flatnonzero((counts > 0).sum(axis=1) >= _fewest_samples(design))
        taxa += [(rank, names[row]) for row in tested]
        for start, stop in spans(0, len(tested), _TAXA_AT_ONCE):
            logs = design.averaging @ np.log2(counts[tested[start:stop]].toarray() / factors + 1).T
            parts.append([_regress(logs, predictor, design) for predictor in contrasts.values()])
    if not taxa:
        return []
    fits = [_Fit(*fit) for fit in np.concatenate(parts, axis=2)]
    slopes = np.array([fit.slope for fit in fits])  # contrasts × taxa
    errors = np.array([_standard_errors(fit, design.freedom - 1) for fit in fits])
    best = np.abs(slopes / errors).argmax(axis=0)
    slope, error = (values[best, np.arange(len(taxa))] for values in (slopes, errors))
    tails = 2 * stdtr(design.freedom - 1 + _PRIOR_FREEDOM, -np.abs(slope / error))
    p = np.minimum(tails * len(contrasts), 1)
    columns = slope, p, false_discovery_control(p), np.array(list(contrasts))[best], error
    rows = zip(taxa, *(column.tolist() for column in columns), strict=True)
    found = (Difference(*taxon, *values) for taxon, *values in rows)
    return sorted(found, key=lambda row: float(f"{row.p:.8g}"))


def size_factors(features: csc_array) -> NDArray[np.float64]:
    """Each sample's median ratio to the geometric mean, over the common features that it has."""
    prevalence = (features > 0).sum(axis=1)
    common = max(np.sum(2 * prevalence >= features.shape[1]), _FEWEST_REFERENCES)
    rows = np.lexsort((-features.sum(axis=1), -prevalence))[:common]
    logs = np.ma.log2(csr_array(features)[rows].toarray())
    ratios = logs - logs.mean(axis=1, keepdims=True)
    return 2 ** np.ma.median(ratios, axis=0).filled(0)


def _fewest_samples(design: Design) -> float:
    least = _RAREST_SHARE * design.averaging.shape[1]
    if design.classes:  # a taxon may belong to the smallest class alone
        least = min(least, np.bincount(design.values).min() / 2)
    return max(least, _FEWEST_SAMPLES)


def _contrasts(design: Design) -> dict[str, NDArray[np.float64]]:
    predictors, classes = design.centred(design.predictors()).T, design.classes
    if not classes:
        return {"per unit": predictors[0]}
    if len(classes) == 2:
        return {f"{classes[1]} vs {classes[0]}": predictors[1]}
    named = zip(classes, predictors, strict=True)
    return {f"{name} vs the rest": x for name, x in named if np.abs(x).max() > 1e-9}


def _regress(logs: NDArray[np.float64], predictor: NDArray[np.float64], design: Design) -> _Fit:
    weights, centred = predictor / (predictor @ predictor), design.centred(logs)
    slopes = weights @ centred
    squares = (centred - np.outer(predictor, slopes)) ** 2
    leverage = 1 / np.bincount(design.blocks)[design.blocks] + weights * predictor
    spread = np.maximum(squares.sum(axis=0) / (design.freedom - 1), _LEAST_SPREAD**2)
    robust = (weights**2 / np.maximum(1 - leverage, 1e-9)) @ squares
    return _Fit(logs.mean(axis=0), slopes, spread * (weights @ weights), robust)


def _standard_errors(fit: _Fit, freedom: int) -> NDArray[np.float64]:
    """The larger of a moderated error and the robust one.

    Among few samples some taxa agree by luck, so each variance is drawn toward that of taxa of
    like abundance, as in limma (Smyth 2004). The robust one guards a small class that varies more.
    """
    order = np.argsort(fit.level.round(9), kind="stable")
    usual = np.empty(len(order))
    usual[order] = uniform_filter1d(fit.variance[order], _LIKE_TAXA)
    moderated = (freedom * fit.variance + _PRIOR_FREEDOM * usual) / (freedom + _PRIOR_FREEDOM)
    return np.sqrt(np.maximum(moderated, fit.robust_variance))
