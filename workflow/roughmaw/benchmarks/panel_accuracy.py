"""The panel's four searches beside other selectors at the same size, on the same folds."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

from roughmaw.benchmarks.panel_peers import HAS_FRFS, PEERS
from roughmaw.errors import logger
from roughmaw.io.table import Table
from roughmaw.panels.depth.evening import Evened
from roughmaw.panels.depth.units import are_logs
from roughmaw.panels.evaluation.nested import REPEATS, held_out_masks
from roughmaw.panels.genes.searches import DEFAULT_SEARCH, SEARCHES
from roughmaw.panels.learner import Learner
from roughmaw.panels.model import FuzzyRoughPanel
from roughmaw.validation.svm import linear_svm

_METHOD = ["protocol", "selector", "classifier"]


def compare_selectors(table: Table, dataset: str) -> pd.DataFrame:
    """Pooled accuracy in nested cross-validation, and on the test file if there is one."""
    if not HAS_FRFS:
        logger.info("FRFS is left out, since fuzzy-rough-learn is not installed")
    classes, codes = np.unique(table.labels, return_inverse=True)
    rows = []
    with threadpool_limits(1):
        for protocol, training, known, unseen, truth in _splits(table, codes):
            for selector, classifier, size, calls in _predictions(training, known, unseen):
                hits = np.sum(np.unique(classes[known])[calls] == truth)
                rows.append((protocol, selector, classifier, size, hits, len(truth)))
    cells = pd.DataFrame(rows, columns=[*_METHOD, "features", "hits", "samples"])
    pooled = cells.groupby(_METHOD, sort=False, as_index=False).mean()
    pooled["accuracy"] = 100 * pooled.pop("hits") / pooled.pop("samples")
    pooled.insert(0, "dataset", dataset)
    return pooled


def side_by_side(results: pd.DataFrame) -> pd.DataFrame:
    """One row for each method: its mean size and accuracy, then its accuracy on each data set."""
    means = results.groupby(_METHOD)[["features", "accuracy"]].mean()
    table = means.join(results.pivot(index=_METHOD, columns="dataset", values="accuracy"))
    return table.reset_index().sort_values(["protocol", "accuracy"], ascending=[True, False])


def _splits(table: Table, codes: np.ndarray) -> Iterator[tuple]:
    for repeat in range(REPEATS):
        for test in held_out_masks(codes, repeat, table.groups):
            yield (
                "nested",
                table.values[~test],
                codes[~test],
                table.values[test],
                table.labels[test],
            )
    if table.test_values is not None:
        yield "test", table.values, codes, table.test_values, table.test_labels


def _predictions(
    training: np.ndarray, codes: np.ndarray, unseen: np.ndarray
) -> Iterator[tuple[str, str, int, np.ndarray]]:
    """Each peer gets both the panel's classifier and an SVM, so that neither holds it back."""
    classes, codes = np.unique(codes, return_inverse=True)
    table = Evened(training, are_logs(training))
    panels = {
        f"panel ({search})": Learner(table, len(classes), search=search).fit(codes)
        for search in SEARCHES
    }
    varying = np.flatnonzero(np.ptp(training, axis=0))
    standardised, size = scale(training[:, varying]), len(panels[f"panel ({DEFAULT_SEARCH})"].genes)
    peers = {name: varying[select(standardised, codes, size)] for name, select in PEERS.items()}

    for name, genes in peers.items():
        panels[name] = FuzzyRoughPanel.fit(genes, training[:, genes], codes, len(classes))
    for name, panel in panels.items():
        yield name, "owa", len(panel.genes), panel.scores(unseen[:, panel.genes]).argmax(axis=1)
    both = np.vstack([training, unseen])
    test = np.arange(len(both)) >= len(training)
    for name, genes in (peers | {"none": varying}).items():
        yield name, "svm", len(genes), linear_svm(both[:, genes], codes, test)
