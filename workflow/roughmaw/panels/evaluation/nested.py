"""Nested cross-validation of a panel, beside a shuffled-label control and an SVM on all genes."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from sklearn.svm import SVC

from roughmaw.compute.threads import available_threads, spans, thread_map
from roughmaw.panels.depth.evening import Depths, Evened
from roughmaw.panels.genes.ranks import GeneOrder
from roughmaw.panels.model import Panel, choose_genes
from roughmaw.progress import progress
from roughmaw.validation.folds import stratified_folds
from roughmaw.validation.groups import shuffled

FOLDS, REPEATS = 10, 3
_SIZES = (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 500)
_BLOCK_GENES = 2048
_BYTES_IN_FLIGHT = 1 << 30  # more threads wait, rather than let memory grow past this


class Nested(NamedTuple):
    """A panel and its held-out results. Each array of classes is repeats × samples."""

    panel: Panel  # from all samples, with probabilities calibrated on `scores`
    table: Evened  # what it learned from
    fold_genes: list[np.ndarray]
    evened_folds: int  # those whose classes differed in depth
    scores: np.ndarray  # repeats × samples × classes
    by_size: dict[int, np.ndarray]  # from the first genes of each fold's panel
    svm: np.ndarray
    shuffled_codes: np.ndarray
    shuffled: np.ndarray


class _Learner:
    """Fits panels to rows of one table."""

    def __init__(self, table: Evened, class_count: int, max_genes: int) -> None:
        self.table, self._order = table, GeneOrder(table.values)
        self._class_count, self._max_genes = class_count, max_genes

    def fit(self, codes: np.ndarray, rows: np.ndarray) -> Panel:
        values, usable = self.table.values, self.table.usable(rows)
        chosen = choose_genes(self._order.ranks(rows)[:, usable], codes[rows], self._max_genes)
        genes = np.arange(values.shape[1])[usable][chosen]
        return Panel.fit(genes, values[np.ix_(rows, genes)], codes[rows], self._class_count)


def held_out_masks(
    codes: np.ndarray, repeat: int, groups: np.ndarray | None = None
) -> Iterator[np.ndarray]:
    fold_of = stratified_folds(codes, FOLDS, repeat + 1, groups)
    return (fold_of == fold for fold in np.unique(fold_of))


def cross_validate(
    depths: Depths,
    codes: np.ndarray,
    groups: np.ndarray | None,
    max_genes: int,
    threads: int | None = None,
) -> Nested:
    """Everything that is learned, from depth to genes, is learned again in each training fold."""
    shape, class_count = (REPEATS, len(codes)), codes.max() + 1
    largest = min(max_genes, depths.values.shape[1])
    scores = np.empty((*shape, class_count))
    svm, by_chance = np.empty(shape, int), np.empty(shape, int)
    by_size = {size: np.empty(shape, int) for size in (*_SIZES, largest) if size <= largest}
    rng = np.random.default_rng(0)
    shuffled_codes = np.array([shuffled(codes, groups, rng) for _ in range(REPEATS)])

    def real_fold(repeat: int, test: np.ndarray, learner: _Learner) -> np.ndarray:
        panel, table = learner.fit(codes, ~test), learner.table
        unseen = table.values[np.ix_(test, panel.genes)]
        scores[repeat, test] = panel.scores(unseen)
        for size, predicted in by_size.items():
            predicted[repeat, test] = panel.first(size).scores(unseen[:, :size]).argmax(axis=1)
        svm[repeat, test] = linear_svm(table.for_svm(~test), codes[~test], test)
        return panel.genes

    def shuffled_fold(repeat: int, test: np.ndarray, learner: _Learner) -> None:
        panel = learner.fit(shuffled_codes[repeat], ~test)
        unseen = learner.table.values[np.ix_(test, panel.genes)]
        by_chance[repeat, test] = panel.scores(unseen).argmax(axis=1)

    # Folds of one depth share a table, and those tables are made one after another.
    jobs: dict[float, list[Callable[[_Learner], np.ndarray | None]]] = defaultdict(list)
    evened_folds = 0
    for repeat in range(REPEATS):
        for fold, labels in ((real_fold, codes), (shuffled_fold, shuffled_codes[repeat])):
            for test in held_out_masks(labels, repeat, groups):
                depth = depths.fair_depth(labels, ~test)
                jobs[depth].append(partial(fold, repeat, test))
                evened_folds += fold is real_fold and depth < np.inf
    everyone = np.ones(len(codes), bool)
    final_depth = depths.fair_depth(codes, everyone)
    final = _Learner(depths.evened(final_depth), class_count, max_genes)

    fold_bytes = 4 * depths.values.size + 24 * len(codes) ** 2  # ranks, and the SVM's products
    workers = min(threads or available_threads(), 1 + _BYTES_IN_FLIGHT // fold_bytes)

    def run_at(depth: float) -> Iterator[np.ndarray | None]:
        is_final = depth == final_depth
        learner = final if is_final else _Learner(depths.evened(depth), class_count, max_genes)
        return thread_map(lambda job: job(learner), jobs[depth], workers)

    results = chain.from_iterable(map(run_at, jobs))
    done = progress(results, desc="Cross-validating", total=sum(map(len, jobs.values())))
    fold_genes = [genes for genes in done if genes is not None]
    panel = final.fit(codes, everyone).calibrated(scores, codes)
    return Nested(
        panel,
        final.table,
        fold_genes,
        evened_folds,
        scores,
        by_size,
        svm,
        shuffled_codes,
        by_chance,
    )


def linear_svm(values: np.ndarray, codes: np.ndarray, test: np.ndarray) -> np.ndarray:
    """Predict the `test` rows by a linear SVM (C = 1) on the others, which have these `codes`.

    Genes are imputed and range-scaled from the training rows. The SVM works on inner products,
    summed a block of genes at a time, so the table is never copied.
    """
    if len(np.unique(codes)) == 1:
        return np.full(test.sum(), codes[0])
    among, across = np.zeros((len(codes), len(codes))), np.zeros((test.sum(), len(codes)))
    for start, stop in spans(0, values.shape[1], _BLOCK_GENES):
        known, new = values[~test, start:stop], values[test, start:stop]
        spread = np.fmax.reduce(known) - np.fmin.reduce(known)
        scale = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-30)
        present = ~np.isnan(known)
        mean = np.sum(known, axis=0, where=present) / present.sum(axis=0).clip(min=1)
        for block in (known, new):
            block -= mean.astype(block.dtype)
            block *= scale
            block[np.isnan(block)] = 0
        among += known @ known.T
        across += new @ known.T
    return SVC(kernel="precomputed").fit(among, codes).predict(np.nan_to_num(across))
