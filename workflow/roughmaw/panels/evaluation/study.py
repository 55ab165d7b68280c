"""From a labelled table to a panel, its model, and tables of how well it predicts."""

import json
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.special import softmax
from threadpoolctl import threadpool_limits

from roughmaw.errors import logger
from roughmaw.io.expression import LabelledTable
from roughmaw.io.files import PathLike, write_text
from roughmaw.io.grid import listing
from roughmaw.panels.depth.evening import Depths
from roughmaw.panels.depth.scaling import trimmed_mean
from roughmaw.panels.depth.training import TrainingDepth
from roughmaw.panels.evaluation.confounders import confounders
from roughmaw.panels.evaluation.design import Design, depth_sentences, find_groups
from roughmaw.panels.evaluation.nested import FOLDS, REPEATS, Nested, cross_validate
from roughmaw.panels.evaluation.rates import auc_rates, performance, rates
from roughmaw.panels.genes.ranks import GeneOrder, quantiles
from roughmaw.panels.genes.screen import class_shifts
from roughmaw.panels.learner import MAX_GENES
from roughmaw.panels.saved_model import SavedPanel
from roughmaw.validation.metrics import class_rates, confusion


class PanelStudy(NamedTuple):
    """Rates are in percent, and come from samples that were held out."""

    model: SavedPanel
    panel: pd.DataFrame
    performance: pd.DataFrame
    class_rates: pd.DataFrame
    confusion: pd.DataFrame
    panel_sizes: pd.DataFrame
    held_out: pd.DataFrame
    folds: int
    groups: int | None
    design: Design
    auc: float  # of each class against the rest, on average, with its 95% interval
    auc_low: float
    auc_high: float
    notes: list[str] = []  # noqa: RUF012  # what the run left out or assumed

    def save(self, path: PathLike) -> None:
        """All but the model, unrounded, so that a report can be drawn later."""
        parts = {
            name: part.to_dict("split") if isinstance(part, pd.DataFrame) else part
            for name, part in self._asdict().items()
            if name != "model"
        }
        write_text(json.dumps(parts), path)

    @classmethod
    def load(cls, path: PathLike, model: PathLike) -> Self:
        parts = json.loads(Path(path).read_text(encoding="utf-8"))
        tables = {
            name: pd.DataFrame(**part) for name, part in parts.items() if isinstance(part, dict)
        }
        return cls(SavedPanel.load(model), **parts | tables | {"design": Design(*parts["design"])})


def study_panel(
    table: LabelledTable, max_genes: int = MAX_GENES, threads: int | None = None
) -> PanelStudy:
    """Choose a panel from all samples, and estimate by nested cross-validation what it is worth."""
    classes, codes = np.unique(table.labels, return_inverse=True)
    depths = Depths(np.asarray(table.values, np.float32))
    with threadpool_limits(1):  # the folds share the cores, and sums keep one order
        groups, replicates = find_groups(table, depths.evened().values, codes)
        table = table._replace(groups=groups)
        _note_weak_designs(classes, codes, groups)
        nested = cross_validate(depths, codes, groups, max_genes, threads)
    panel, model = nested.panel, _model(nested, table.genes, classes)
    design = Design(
        depth=depth_sentences(nested),
        replicates=replicates,
        grouped_by=table.grouped_by,
        confounders=confounders(table.annotations | _coded_genes(model), codes, groups),
    )
    for sentence in design.depth:
        logger.info("%s", sentence)

    predicted = nested.scores.argmax(axis=2)
    counts = confusion(np.tile(codes, REPEATS), predicted.ravel())
    mean_counts = pd.DataFrame(counts / REPEATS, columns=classes)
    mean_counts.insert(0, "true class", classes, allow_duplicates=True)
    sizes = [
        {"genes": size, **rates(hits == codes, codes, table.groups)}
        for size, hits in nested.by_size.items()
    ]
    return PanelStudy(
        model=model,
        panel=_gene_table(model, nested),
        performance=performance(nested, codes, groups),
        class_rates=pd.DataFrame(
            {"class": classes, "samples": np.bincount(codes), **class_rates(counts)}
        ),
        confusion=mean_counts,
        panel_sizes=pd.DataFrame(sizes),
        held_out=_held_out(table, classes, codes, nested.scores, panel.confidence),
        folds=len(nested.fold_genes) // REPEATS,
        groups=None if table.groups is None else len(set(table.groups)),
        design=design,
        **auc_rates(softmax(panel.confidence * nested.scores, axis=2), codes, groups),
    )


def _model(nested: Nested, genes: list[str], classes: np.ndarray) -> SavedPanel:
    scaling, profile = nested.table.scaling, nested.table.profile
    depth = TrainingDepth(genes, profile, trimmed_mean(profile), scaling) if scaling else None
    names = [genes[gene] for gene in nested.panel.genes]
    return SavedPanel(names, classes.tolist(), nested.panel, depth)


def _coded_genes(model: SavedPanel) -> dict[str, list[str]]:
    """The panel's features that have no more values than there are classes, as a code has."""
    return {
        gene: list(map(str, values))
        for gene, values in zip(model.genes, model.panel.training.T, strict=True)
        if len(np.unique(values)) <= len(model.classes)
    }


def _gene_table(model: SavedPanel, nested: Nested) -> pd.DataFrame:
    panel = model.panel
    shifts = class_shifts(GeneOrder(panel.training).ranks(), panel.codes)
    # Of two classes, a gene marks the one in which it is high.
    marked = (shifts if panel.class_count == 2 else np.abs(shifts)).argmax(axis=0)
    points, member = quantiles(panel.training, panel.training), panel.codes[:, None] == marked
    lead = points.mean(axis=0, where=member) - points.mean(axis=0, where=~member)
    chosen = np.mean([np.isin(panel.genes, genes) for genes in nested.fold_genes], axis=0)
    return pd.DataFrame(
        {
            "rank": np.arange(1, len(model.genes) + 1),
            "gene": model.genes,
            "chosen_percent": 100 * chosen,
            "marks": np.array(model.classes)[marked],
            "direction": np.where(lead >= 0, "high", "low"),
            "auc": 50 + 100 * np.abs(lead),
        }
    )


def _held_out(
    table: LabelledTable,
    classes: np.ndarray,
    codes: np.ndarray,
    scores: np.ndarray,
    confidence: float,
) -> pd.DataFrame:
    probabilities = softmax(confidence * scores, axis=2).mean(axis=0)
    return pd.DataFrame(
        {
            "sample": table.samples,
            **({} if table.groups is None else {"group": table.groups}),
            "class": table.labels,
            "predicted": classes[probabilities.argmax(axis=1)],
            "correct_percent": 100 * np.mean(scores.argmax(axis=2) == codes, axis=0),
        }
    )


def _note_weak_designs(classes: np.ndarray, codes: np.ndarray, groups: np.ndarray | None) -> None:
    if len(small := classes[np.bincount(codes) < FOLDS]):
        logger.warning(
            "Classes with fewer samples than the %d folds, whose rates are rough: %s",
            FOLDS,
            listing(small, 20),
        )
    if groups is None:
        return
    if lone := [name for code, name in enumerate(classes) if len(set(groups[codes == code])) == 1]:
        logger.warning(
            "Classes that lie in one group, and so are never right when it is held out: %s",
            listing(lone, 20),
        )
