"""Nested cross-validation of a panel, beside a shuffled-label control and an SVM on all genes."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from roughmaw.compute.threads import available_threads, thread_map
from roughmaw.panels.depth.evening import Depths, Evened
from roughmaw.panels.learner import Learner
from roughmaw.panels.model import Panel
from roughmaw.progress import progress
from roughmaw.validation.folds import stratified_folds
from roughmaw.validation.groups import shuffled
from roughmaw.validation.svm import linear_svm

FOLDS, REPEATS = 10, 3
_SIZES = (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 500)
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

    def real_fold(repeat: int, test: np.ndarray, table: Evened, learner: Learner) -> np.ndarray:
        panel = learner.fit(codes, ~test, table.usable(~test))
        unseen = table.values[np.ix_(test, panel.genes)]
        scores[repeat, test] = panel.scores(unseen)
        for size, predicted in by_size.items():
            predicted[repeat, test] = panel.first(size).scores(unseen[:, :size]).argmax(axis=1)
        svm[repeat, test] = linear_svm(table.for_svm(~test), codes[~test], test)
        return panel.genes

    def shuffled_fold(repeat: int, test: np.ndarray, table: Evened, learner: Learner) -> None:
        panel = learner.fit(shuffled_codes[repeat], ~test, table.usable(~test))
        unseen = table.values[np.ix_(test, panel.genes)]
        by_chance[repeat, test] = panel.scores(unseen).argmax(axis=1)

    # Folds of one depth share a table, and those tables are made one after another.
    jobs: dict[float, list[Callable[[Evened, Learner], np.ndarray | None]]] = defaultdict(list)
    evened_folds = 0
    for repeat in range(REPEATS):
        for fold, labels in ((real_fold, codes), (shuffled_fold, shuffled_codes[repeat])):
            for test in held_out_masks(labels, repeat, groups):
                depth = depths.fair_depth(labels, ~test)
                jobs[depth].append(partial(fold, repeat, test))
                evened_folds += fold is real_fold and depth < np.inf
    everyone = np.ones(len(codes), bool)
    final_depth = depths.fair_depth(codes, everyone)

    def evened_to(depth: float) -> tuple[Evened, Learner]:
        table = depths.evened(depth)
        return table, Learner(table.values, class_count, max_genes)

    final_table, final_learner = evened_to(final_depth)

    fold_bytes = 4 * depths.values.size + 24 * len(codes) ** 2  # ranks, and the SVM's products
    workers = min(threads or available_threads(), 1 + _BYTES_IN_FLIGHT // fold_bytes)

    def run_at(depth: float) -> Iterator[np.ndarray | None]:
        table, learner = (final_table, final_learner) if depth == final_depth else evened_to(depth)
        return thread_map(lambda job: job(table, learner), jobs[depth], workers)

    results = chain.from_iterable(map(run_at, jobs))
    done = progress(results, desc="Cross-validating", total=sum(map(len, jobs.values())))
    fold_genes = [genes for genes in done if genes is not None]
    panel = final_learner.fit(codes, usable=final_table.usable(everyone)).calibrated(scores, codes)
    return Nested(
        panel,
        final_table,
        fold_genes,
        evened_folds,
        scores,
        by_size,
        svm,
        shuffled_codes,
        by_chance,
    )
