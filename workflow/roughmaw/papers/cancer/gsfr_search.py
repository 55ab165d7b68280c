"""What GSFR's search has to climb, and how its subset compares with subsets drawn at random."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn import config_context

from roughmaw.classifiers.fuzzy_rough import FRNNClassifier
from roughmaw.io.table import Table
from roughmaw.papers.cancer.preparation import imputed, scored_rows
from roughmaw.selection.dependency import Dependency
from roughmaw.selection.gsfr import GSFRSelector
from roughmaw.validation.folds import stratified_folds

_SUBSET_SIZES = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64)
_FITNESS_DRAWS = 10
_CONTROL_DRAWS = 40


def describe_searches(
    tables: Iterable[tuple[str, Table]], **search: Any
) -> dict[str, pd.DataFrame]:
    """The tables `datasets`, `generations`, `random_subsets` and `control`, for all data sets."""
    parts: dict[str, dict[str, pd.DataFrame]] = {}
    for dataset, table in tables:
        for name, rows in _describe(table, **search).items():
            parts.setdefault(name, {})[dataset] = pd.DataFrame(rows)
    return {
        name: pd.concat(frames, names=["dataset"]).reset_index("dataset")
        for name, frames in parts.items()
    }


@config_context(assume_finite=True)
def _describe(
    table: Table, gsfr: Mapping[str, Any], seed: int, max_scored_rows: int, folds: int
) -> dict[str, list[dict[str, Any]]]:
    random, (samples, features) = np.random.default_rng(seed), table.values.shape
    classes = np.unique(table.labels, return_inverse=True)[1]
    rows = scored_rows(samples, max_scored_rows, seed)
    values = imputed(table.values, table.values[rows])[1]
    selector = GSFRSelector(**gsfr, random_state=seed)
    fitness = Dependency(values, classes[rows])

    def draw(size: int) -> NDArray[np.bool_]:
        return random.permutation(features) < size

    fold_of = stratified_folds(classes, folds, seed, table.groups)
    chosen = selector.fit(values, classes[rows]).get_support()
    ours, *chance = (
        _frnn_accuracy(table.values[:, subset], classes, fold_of)
        for subset in [chosen, *(draw(chosen.sum()) for _ in range(_CONTROL_DRAWS))]
    )
    return {
        "datasets": [{"features": features, "samples": samples, "classes": classes.max() + 1}],
        "generations": [
            {
                "generation": number,
                "best_fitness": generation.fitness.max(),
                "mean_fitness": generation.fitness.mean(),
                "best_size": generation.best.sum(),
                "converged": generation.converged,
            }
            for number, generation in enumerate(selector.search(values, classes[rows]))
        ],
        "random_subsets": [
            {"size": size, "fitness": np.mean([fitness(draw(size)) for _ in range(_FITNESS_DRAWS)])}
            for size in _SUBSET_SIZES
            if size <= features
        ],
        "control": [
            {
                "gsfr_accuracy": ours,
                "random_accuracy": np.mean(chance),
                "random_sd": np.std(chance, ddof=1),
                "percent_beaten": 100 * np.mean(np.array(chance) < ours),
            }
        ],
    }


def _frnn_accuracy(values: NDArray, classes: NDArray[np.int64], fold_of: NDArray) -> float:
    hits = 0
    for fold in np.unique(fold_of):
        test = fold_of == fold
        seen, unseen = imputed(values[~test], values[test])
        hits += np.sum(FRNNClassifier().fit(seen, classes[~test]).predict(unseen) == classes[test])
    return 100 * hits / len(classes)
