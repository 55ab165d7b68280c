"""Nested cross-validation of a panel, beside a shuffled-label control and an SVM on all genes."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from roughmaw.compute.threads import available_threads, thread_map
from roughmaw.panels.calibration import Calibration
from roughmaw.panels.depth.evening import Depths, Evened
from roughmaw.panels.learner import Learner
from roughmaw.panels.model import Panel
from roughmaw.progress import progress
from roughmaw.validation.folds import stratified_folds
from roughmaw.validation.groups import shuffled
from roughmaw.validation.svm import svm_scores

FOLDS, REPEATS = 10, 3
_SIZES = (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 500)
_BYTES_IN_FLIGHT = 1 << 30  # more threads wait, rather than let memory grow past this


class HeldOut(NamedTuple):
    """What one method made of each sample while it was held out, in each repeat."""

    scores: np.ndarray  # repeats × samples × classes
    codes: np.ndarray  # repeats × samples of the labels that it was given
    masks: list[list[np.ndarray]]  # each repeat's folds

    def calibrated(self) -> tuple[np.ndarray, np.ndarray]:
        """Risks and calls. Each fold's calibration, threshold and all, comes from the others."""
        risks, calls = np.empty_like(self.scores), np.empty_like(self.codes)
        for repeat, (scores, codes, masks) in enumerate(zip(*self, strict=True)):
            for test in masks:
                calibration = Calibration.fit(scores[~test], codes[~test])
                evidence = calibration.evidence(scores[test])
                risks[repeat, test] = calibration.risks(evidence)
                calls[repeat, test] = evidence.argmax(axis=1)
        return risks, calls


class Nested(NamedTuple):
    panel: Panel  # from all samples, with probabilities calibrated on the held-out scores
    references: np.ndarray  # columns
    table: Evened  # what it learned from
    fold_genes: list[np.ndarray]
    evened_folds: int  # those whose classes differed in depth
    whole: HeldOut
    by_size: dict[int, HeldOut]  # from the first genes of each fold's panel
    svm: HeldOut
    shuffled: HeldOut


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
    allowed: np.ndarray | None = None,
) -> Nested:
    """Everything that is learned, from depth to genes, is learned again in each training fold."""
    class_count, rng = codes.max() + 1, np.random.default_rng(0)

    def empty(labels: np.ndarray) -> HeldOut:
        masks = [list(held_out_masks(row, repeat, groups)) for repeat, row in enumerate(labels)]
        return HeldOut(np.empty((*labels.shape, class_count)), labels, masks)

    whole = empty(np.tile(codes, (REPEATS, 1)))
    by_chance = empty(np.array([shuffled(codes, groups, rng) for _ in range(REPEATS)]))
    svm = whole._replace(scores=whole.scores.copy())
    largest = min(max_genes, depths.values.shape[1] if allowed is None else len(allowed))
    by_size = {size: whole._replace(scores=svm.scores.copy()) for size in _SIZES if size < largest}
    by_size[largest] = whole

    def real_fold(repeat: int, test: np.ndarray, learner: Learner) -> np.ndarray:
        panel, table = learner.fit(codes, ~test), learner.table
        unseen = table.values[np.ix_(test, panel.genes)]
        for size, held_out in by_size.items():
            held_out.scores[repeat, test] = panel.first(size).scores(unseen[:, :size])
        svm.scores[repeat, test] = svm_scores(table.for_svm(~test), codes[~test], test, class_count)
        return panel.genes

    def shuffled_fold(repeat: int, test: np.ndarray, learner: Learner) -> None:
        panel = learner.fit(by_chance.codes[repeat], ~test)
        unseen = learner.table.values[np.ix_(test, panel.genes)]
        by_chance.scores[repeat, test] = panel.scores(unseen)

    # Folds of one depth share a table, and those tables are made one after another.
    jobs: dict[float, list[Callable[[Learner], np.ndarray | None]]] = defaultdict(list)
    evened_folds = 0
    for repeat in range(REPEATS):
        for fold, held_out in ((real_fold, whole), (shuffled_fold, by_chance)):
            for test in held_out.masks[repeat]:
                depth = depths.fair_depth(held_out.codes[repeat], ~test)
                jobs[depth].append(partial(fold, repeat, test))
                evened_folds += fold is real_fold and depth < np.inf

    def learner_at(depth: float) -> Learner:
        return Learner(depths.evened(depth), class_count, max_genes, allowed=allowed)

    final_depth = depths.fair_depth(codes, np.ones(len(codes), bool))
    final = learner_at(final_depth)
    fold_bytes = 4 * depths.values.size + 24 * len(codes) ** 2  # ranks, and the SVM's products
    workers = min(threads or available_threads(), 1 + _BYTES_IN_FLIGHT // fold_bytes)

    def run_at(depth: float) -> Iterator[np.ndarray | None]:
        learner = final if depth == final_depth else learner_at(depth)
        return thread_map(lambda job: job(learner), jobs[depth], workers)

    results = chain.from_iterable(map(run_at, jobs))
    done = progress(results, desc="Cross-validating", total=sum(map(len, jobs.values())))
    fold_genes = [genes for genes in done if genes is not None]
    panel = final.fit(codes).calibrated(whole.scores, codes)
    references = final.references(panel)
    return Nested(
        panel, references, final.table, fold_genes, evened_folds, whole, by_size, svm, by_chance
    )
