"""The cancer paper's selectors and classifiers, by the names that the result tables use."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.decomposition import PCA
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.metrics.pairwise import linear_kernel
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC

from roughmaw.classifiers.c45 import C45Classifier
from roughmaw.classifiers.fuzzy_rough import FRNNClassifier
from roughmaw.panels.estimator import PanelClassifier
from roughmaw.selection.cfs import CFSSelector
from roughmaw.selection.consistency import ConsistencySelector
from roughmaw.selection.gsfr import GSFRSelector
from roughmaw.selection.random_subset import RandomSelector
from roughmaw.selection.wrapper import WrapperSelector

_NEIGHBOURS = 10
_ROWS_PER_TREE = 2000

# Each is made from the number of training rows and a seed.
CLASSIFIERS: dict[str, Callable[[int, int], Any]] = {
    "nn": lambda rows, seed: _range_scaled(KNeighborsClassifier(1, algorithm="brute")),
    "j48": lambda rows, seed: C45Classifier(),
    "fnn": lambda rows, seed: _range_scaled(
        KNeighborsClassifier(min(_NEIGHBOURS, rows), weights=_keller_weights, algorithm="brute")
    ),
    "forest": lambda rows, seed: RandomForestClassifier(
        max_samples=min(rows, _ROWS_PER_TREE), random_state=seed
    ),
    # The shrinkage of the default 100 stages at 0.1, in 40% of the time.
    "boosting": lambda rows, seed: GradientBoostingClassifier(
        n_estimators=40, learning_rate=0.25, max_features="sqrt", random_state=seed
    ),
    # As a function, the kernel is one matrix product; libsvm's own loops over pairs.
    "svm": lambda rows, seed: _range_scaled(SVC(kernel=linear_kernel)),
    "frnn": lambda rows, seed: FRNNClassifier(_NEIGHBOURS),
    "vqnn": lambda rows, seed: FRNNClassifier(_NEIGHBOURS, "vqnn"),
    "owa": lambda rows, seed: FRNNClassifier(_NEIGHBOURS, "owa"),
}

# The classifiers that follow each selector. The panel brings an OWA classifier of its own.
GRID = {
    "none": list(CLASSIFIERS),
    "gsfr": list(CLASSIFIERS),
    **{selector: ["frnn"] for selector in ("cfs", "cse", "pca", "wse", "random")},
    "panel": ["owa"],
}


def make_selector(name: str, gsfr: Mapping[str, Any], gsfr_size: int, seed: int) -> Any:
    return {
        "gsfr": lambda: GSFRSelector(**gsfr),
        "cfs": CFSSelector,
        "cse": ConsistencySelector,
        "pca": lambda: make_pipeline(StandardScaler(), PCA(0.95, svd_solver="full")),
        "wse": WrapperSelector,
        "random": lambda: RandomSelector(gsfr_size, seed),
        "panel": lambda: PanelClassifier(calibrate=False),
    }[name]()


def _range_scaled(classifier: Any) -> Any:
    return make_pipeline(MinMaxScaler(), classifier)


def _keller_weights(distances: NDArray[np.floating]) -> NDArray[np.float64]:
    """Keller, Gray and Givens's (1985) fuzzy k-NN, with m = 2 and crisp training classes."""
    return 1 / np.maximum(distances.astype(float), 1e-100) ** 2
