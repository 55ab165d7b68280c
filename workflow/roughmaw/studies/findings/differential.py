"""Taxa that differ, by linear models of log-ratios.

Reads give only shares, so one taxon's bloom lowers all others. Each count is therefore divided by
its sample's median ratio over the common features (Anders and Huber 2010), which a minority of
changing taxa hardly moves. A zero stays the same value in every sample.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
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


def differing_taxa(features: csc_array, ranks: list[Taxa], design: Design) -> list[Difference]:
    """Test each taxon of each rank, lowest p first. All counts are of one depth.

    With over two classes, each is set against the rest, and a taxon's best p is multiplied by
    their number. False discoveries are controlled over all ranks together.
    """
    factors, contrasts = size_factors(features), _contrasts(design)
    found = []
    for rank, names, counts in ranks:
        tested = np.flatnonzero((counts > 0).sum(axis=1) >= _fewest_samples(design))
        for start, stop in spans(0, len(tested), _TAXA_AT_ONCE):
            rows = tested[start:stop]
            logs = design.centred(
                design.averaging @ np.log2(counts[rows].toarray() / factors + 1).T
            )
            fits = np.array([_regress(logs, predictor, design) for predictor in contrasts.values()])
            for column, best in enumerate(fits[:, 2].argmin(axis=0)):
                change, error, p = fits[best, :, column].tolist()
                p, contrast = min(p * len(contrasts), 1.0), list(contrasts)[best]
                found.append(Difference(rank, names[rows[column]], change, p, 1, contrast, error))
    qs = false_discovery_control([row.p for row in found]).tolist() if found else []
    rows_with_q = (row._replace(q=q) for row, q in zip(found, qs, strict=True))
    return sorted(rows_with_q, key=lambda row: float(f"{row.p:.8g}"))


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


def _regress(
    logs: NDArray[np.float64], predictor: NDArray[np.float64], design: Design
) -> tuple[NDArray[np.float64], ...]:
    """The slope for each taxon, its standard error and its p.

    The error is the larger of the usual one and the robust HC2. With sparse counts and unequal
    classes each is too small for some taxa, but not for the same ones.
    """
    weights, freedom = predictor / (predictor @ predictor), design.freedom - 1
    slopes = weights @ logs
    squares = (logs - np.outer(predictor, slopes)) ** 2
    leverage = 1 / np.bincount(design.blocks)[design.blocks] + weights * predictor
    usual = np.maximum(squares.sum(axis=0) / freedom, _LEAST_SPREAD**2) * (weights @ weights)
    robust = (weights**2 / np.maximum(1 - leverage, 1e-9)) @ squares
    errors = np.sqrt(np.maximum(usual, robust))
    return slopes, errors, 2 * stdtr(freedom, -np.abs(slopes) / errors)
