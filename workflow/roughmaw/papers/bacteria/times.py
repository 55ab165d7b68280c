"""The bacteria paper's training and test times: one fold against the rest, from the sequences."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from roughmaw.classifiers.rdp import RdpModel, word_presence
from roughmaw.papers.bacteria.protocol import knn, pnn
from roughmaw.papers.bacteria.taxa import Taxa
from roughmaw.papers.timing import timed
from roughmaw.words.alphabet import Ambiguous
from roughmaw.words.qgrams import euclidean_strips, qgram_counts
from roughmaw.words.smaw import SmawIndex

_WARM_UP = 12  # sequences of a first run that loads the kernels


def time_classifiers(
    sequences: Sequence[bytes], taxa: Taxa, fold_of: NDArray[np.int64], **settings: Any
) -> pd.DataFrame:
    """CPU seconds on one thread. PNN and k-NN do not train: their test time has the distances."""
    order = np.argsort(fold_of == 0, kind="stable")
    ordered, classes = [sequences[i] for i in order], taxa.classes[:, order]
    _time_fold(ordered[:_WARM_UP], classes[:, :_WARM_UP].copy(), _WARM_UP - 2, **settings)
    return _time_fold(ordered, classes, int(np.sum(fold_of != 0)), **settings)


def _time_fold(
    sequences: Sequence[bytes],
    classes: NDArray[np.int64],
    split: int,
    sigma: float,
    k: int,
    q: int,
    ambiguous: Ambiguous,
) -> pd.DataFrame:
    training, testing = np.split(np.arange(len(sequences)), [split])
    models = {"pnn": pnn(classes, training, [sigma]), "knn": knn(classes, training, [k])}
    distances = {
        "smaw": lambda: SmawIndex.build(sequences, ambiguous, 1).rows(split, len(sequences), 1),
        "euclidean": lambda: np.vstack([*euclidean_strips(qgram_counts(sequences, q), split)]),
    }
    rows = []
    for distance, compute in distances.items():
        matrix, matrix_seconds = timed(compute)
        for classifier, model in models.items():
            rows.append(
                (classifier, distance, 0.0, matrix_seconds + timed(model, matrix, testing)[1])
            )
    rdp, train_seconds = timed(
        lambda: RdpModel.train(word_presence(sequences[:split]), classes[-1, :split])
    )
    _, test_seconds = timed(lambda: rdp.predict(word_presence(sequences[split:])))
    rows.append(("rdp", "none", train_seconds, test_seconds))
    return pd.DataFrame(rows, columns=["classifier", "distance", "train_seconds", "test_seconds"])
