"""From the comparison's predictions to its tables."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import confusion_matrix

from roughmaw.validation.metrics import fold_accuracy, macro_rates

CELL = ["dataset", "protocol", "selector", "classifier"]
PROTOCOLS = ["published", "nested", "test"]


def accuracy_table(predictions: pd.DataFrame) -> pd.DataFrame:
    """`sd` is between the repeats of `nested`, and between the folds of `published`."""
    cells = _in_order(predictions).groupby(CELL, sort=False)
    return pd.DataFrame(dict(zip(CELL, cell, strict=True)) | _rates(rows) for cell, rows in cells)


def fold_times(predictions: pd.DataFrame) -> pd.DataFrame:
    """CPU seconds to train on each fold's training set and predict the fold."""
    return predictions.drop_duplicates([*CELL, "fold"])[[*CELL, "fold", "seconds"]]


def time_table(times: pd.DataFrame) -> pd.DataFrame:
    """The median over the folds, which leaves out the loading of kernels in the first."""
    timed = times.query("protocol == 'published' and selector != 'panel'")
    cells = timed.groupby(["dataset", "selector", "classifier"], sort=False, as_index=False)
    return cells["seconds"].median()


def _in_order(predictions: pd.DataFrame) -> pd.DataFrame:
    datasets = predictions["dataset"].unique().tolist()
    keys = [
        predictions["protocol"].map(PROTOCOLS.index),
        predictions["dataset"].map(datasets.index),
    ]
    return predictions.iloc[np.lexsort(keys)]


def _rates(rows: pd.DataFrame) -> dict[str, Any]:
    truth, predicted = rows["truth"].to_numpy(str), rows["predicted"].to_numpy(str)
    unit = "repeat" if rows["protocol"].iloc[0] == "nested" else "fold"
    return {
        "features": round(rows["features"].mean()),
        **fold_accuracy(truth == predicted, rows[unit].to_numpy()),
        **macro_rates(confusion_matrix(truth, predicted)),
    }
