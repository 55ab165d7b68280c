"""The bacteria paper's sweeps and cross-validation of PNN and k-NN.

Each function passes once over the strips of a distance matrix, so the matrix can stay on disk.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from roughmaw.classifiers.neighbours import majority, nearest
from roughmaw.classifiers.parzen import Members, winners
from roughmaw.io.matrix import Strips
from roughmaw.papers.bacteria.taxa import Taxa
from roughmaw.validation.metrics import fold_accuracy

Numbers = NDArray[np.int64]
Distances = NDArray[np.float64]
# From distances and their row numbers: predicted classes, as ranks × rows × settings.
Predictor = Callable[[Distances, Numbers], Numbers]


def pnn(classes: Numbers, training: Numbers, sigmas: Sequence[float]) -> Predictor:
    """One network for each rank. A training row is judged by the other training rows."""
    networks = [Members.of(at_rank, training) for at_rank in classes]
    widths = np.array(sigmas, float)
    return lambda distances, rows: np.array(
        [winners(distances, *members, rows, widths) for members in networks]
    )


def knn(classes: Numbers, training: Numbers, ks: Sequence[int]) -> Predictor:
    def predict(distances: Distances, rows: Numbers) -> Numbers:
        found = nearest(distances, training, rows, min(max(ks), len(training) - 1))
        return np.array([np.column_stack([majority(c[found[:, :k]]) for k in ks]) for c in classes])

    return predict


def sweep(strips: Strips, taxa: Taxa, sigmas: Sequence[float], ks: Sequence[int]) -> pd.DataFrame:
    """Leave-one-out accuracy at every rank, for each σ of PNN and each k of k-NN."""
    everyone = np.arange(taxa.size)
    models = [pnn(taxa.classes, everyone, sigmas), knn(taxa.classes, everyone, ks)]
    hits = sum(
        (np.dstack([model(strip, rows) for model in models]) == taxa.classes[:, rows, None]).sum(1)
        for strip, rows in _numbered(strips)
    )
    settings = [("pnn", float(sigma)) for sigma in sigmas] + [("knn", float(k)) for k in ks]
    return pd.DataFrame(
        [
            (rank, *setting, accuracy)
            for rank, at_rank in zip(taxa.ranks, 100 * np.array(hits) / len(everyone), strict=True)
            for setting, accuracy in zip(settings, at_rank, strict=True)
        ],
        columns=["rank", "classifier", "setting", "accuracy"],
    )


def cross_validate(
    strips: Strips, taxa: Taxa, fold_of: Numbers, train: Callable[[Numbers], Predictor]
) -> pd.DataFrame:
    """Accuracy at every rank. `train` makes a predictor of one setting from training rows."""
    models = {fold: train(np.flatnonzero(fold_of != fold)) for fold in np.unique(fold_of)}
    predicted = np.empty_like(taxa.classes)
    for strip, rows in _numbered(strips):
        for fold in np.unique(fold_of[rows]):
            tested = fold_of[rows] == fold
            predicted[:, rows[tested]] = models[fold](strip[tested], rows[tested])[:, :, 0]
    return accuracy_by_rank(predicted, taxa, fold_of)


def cross_validate_own_sigma(
    read_strips: Callable[[], Strips], taxa: Taxa, fold_of: Numbers, sigmas: Sequence[float]
) -> pd.DataFrame:
    """PNN with the σ that is best at the lowest rank, by leave-one-out inside each training set."""
    lowest, folds = taxa.classes[-1:], np.unique(fold_of)
    models = [pnn(lowest, np.flatnonzero(fold_of != fold), sigmas) for fold in folds]
    hits = np.zeros((len(folds), len(sigmas)))
    for strip, rows in _numbered(read_strips()):
        for fold, model in zip(folds, models, strict=True):
            right = model(strip, rows)[0] == lowest[0, rows, None]
            hits[fold] += right[fold_of[rows] != fold].sum(axis=0)
    chosen = np.array(sigmas)[hits.argmax(axis=1)]

    def train(training: Numbers) -> Predictor:
        (held_out,) = np.setdiff1d(folds, fold_of[training])
        return pnn(taxa.classes, training, [chosen[held_out]])

    return cross_validate(read_strips(), taxa, fold_of, train).assign(sigma=np.median(chosen))


def accuracy_by_rank(predicted: Numbers, taxa: Taxa, fold_of: Numbers) -> pd.DataFrame:
    return pd.DataFrame(
        {"rank": rank, **fold_accuracy(hits, fold_of)}
        for rank, hits in zip(taxa.ranks, predicted == taxa.classes, strict=True)
    )


def labelled(by_distance: Mapping[str, pd.DataFrame], dataset: str, **labels: str) -> pd.DataFrame:
    """Each distance's table, stacked under the leading columns of the result tables."""
    rows = pd.concat(table.assign(distance=name) for name, table in by_distance.items())
    rows = rows.assign(dataset=dataset, **labels)
    leading = ["dataset", "rank", "classifier", "distance"]
    return rows[[*leading, *rows.columns.drop(leading)]]


def _numbered(strips: Strips) -> Iterator[tuple[Distances, Numbers]]:
    start = 0
    for strip in strips:
        yield strip, np.arange(start, start + len(strip))
        start += len(strip)
