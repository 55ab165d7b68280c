"""From a labelled table to a panel, its model, and tables of how well it predicts."""

import json
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from roughmaw.decisions import Decision
from roughmaw.errors import logger
from roughmaw.io.expression import LabelledTable
from roughmaw.io.files import PathLike, write_text
from roughmaw.panels.depth.evening import Depths
from roughmaw.panels.depth.scaling import trimmed_mean
from roughmaw.panels.depth.training import TrainingDepth
from roughmaw.panels.depth.units import decide_units
from roughmaw.panels.evaluation.design import Design, depth_sentences, find_groups
from roughmaw.panels.evaluation.nested import FOLDS, REPEATS, HeldOut, Nested, cross_validate
from roughmaw.panels.evaluation.rates import class_table, confusion_table, rates
from roughmaw.panels.evaluation.sample_map import sample_map
from roughmaw.panels.genes.ranks import GeneOrder, quantiles
from roughmaw.panels.genes.screen import class_shifts
from roughmaw.panels.learner import MAX_GENES
from roughmaw.panels.saved_model import References, SavedPanel
from roughmaw.validation.confounders import confounders
from roughmaw.wording import listing

# A smaller panel does as well if it gives up no more points than these.
AS_WELL = {"auc": 1, "balanced_accuracy": 2}


class PanelStudy(NamedTuple):
    """Rates are in percent, and come from samples that were held out."""

    model: SavedPanel
    panel: pd.DataFrame
    performance: pd.DataFrame
    class_rates: pd.DataFrame
    confusion: pd.DataFrame
    panel_sizes: pd.DataFrame
    held_out: pd.DataFrame
    sample_map: pd.DataFrame  # two principal components, and then the batch, if one is known
    folds: int
    groups: int | None
    design: Design
    decisions: tuple[Decision, ...]  # the settings that were given or inferred
    label: str = ""  # where the classes came from
    notes: list[str] = []  # noqa: RUF012  # what the run left out or assumed

    @property
    def auc(self) -> float:
        return float(self.performance["auc"][0])

    @property
    def auc_low(self) -> float:
        return float(self.performance["auc_low"][0])

    @property
    def auc_high(self) -> float:
        return float(self.performance["auc_high"][0])

    @property
    def beats_chance(self) -> bool:
        """By either measure, its interval must clear chance, and it must beat the control."""
        panel, _, shuffled, chance = self.performance.to_dict("records")
        return any(
            panel[low] > chance[rate] and panel[rate] > shuffled[rate]
            for rate, low in (("auc", "auc_low"), ("balanced_accuracy", "balanced_low"))
        )

    @property
    def smallest_size(self) -> int:
        """The fewest of the first genes that do as well as them all."""
        sizes = self.panel_sizes
        as_well = [sizes[rate] >= sizes[rate].iloc[-1] - loss for rate, loss in AS_WELL.items()]
        return min(int(sizes["genes"][np.all(as_well, axis=0)].min()), len(self.panel))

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
        records = {
            "design": Design(*parts["design"]),
            "decisions": tuple(Decision(*row) for row in parts["decisions"]),
        }
        return cls(SavedPanel.load(model), **parts | tables | records)


def study_panel(
    table: LabelledTable,
    max_genes: int = MAX_GENES,
    threads: int | None = None,
    allowed: np.ndarray | None = None,
    *,
    units: str | None = None,
    equal_depth: bool = False,
) -> PanelStudy:
    """Choose a panel from all samples, and estimate by nested cross-validation what it is worth.

    `allowed` has the columns that the panel may use, if not all. `units` are inferred if not
    given. `equal_depth` says that the values are rarefied counts, to be neither scaled nor thinned.
    """
    classes, codes = np.unique(table.labels, return_inverse=True)
    values = np.asarray(table.values, np.float32)
    decided = decide_units(values, units)
    if not units:
        logger.info("The units are taken to be %r. %s", decided.value, decided.reason)
    depths = Depths(values, decided.value, equal_depth)
    with threadpool_limits(1):  # the folds share the cores, and sums keep one order
        groups, replicates = find_groups(table, depths.evened().values, codes)
        table = table._replace(groups=groups)
        _note_weak_designs(classes, codes, groups)
        nested = cross_validate(depths, codes, groups, max_genes, threads, allowed)
        model = _model(nested, table.genes, classes)
        design = Design(
            depth=depth_sentences(nested),
            replicates=replicates,
            grouped_by=table.grouped_by,
            confounders=confounders(table.annotations | _coded_genes(model), codes, groups),
        )
        for sentence in design.depth:
            logger.info("%s", sentence)

        held_out, calls = _held_out(table, classes, nested.whole)
        sizes = {size: _rates(result, groups) for size, result in nested.by_size.items()}
        return PanelStudy(
            model=model,
            panel=_gene_table(model, nested, table.symbols),
            performance=_performance(sizes[max(sizes)], nested, groups),
            class_rates=class_table(model.classes, codes, calls, groups),
            confusion=confusion_table(model.classes, codes, calls),
            panel_sizes=pd.DataFrame([{"genes": size, **row} for size, row in sizes.items()]),
            held_out=held_out,
            sample_map=sample_map(nested.table.values, table, design),
            folds=len(nested.fold_genes) // REPEATS,
            groups=None if groups is None else len(set(groups)),
            design=design,
            decisions=(*table.decisions, decided),
        )


def _model(nested: Nested, genes: list[str], classes: np.ndarray) -> SavedPanel:
    values, scaling, profile = nested.table.values, nested.table.scaling, nested.table.profile
    depth = None
    if scaling:
        depth = TrainingDepth(genes, profile, trimmed_mean(profile, scaling.trimmed), scaling)
    names, others = ([genes[at] for at in part] for part in (nested.panel.genes, nested.references))
    references = References(others, values[:, nested.references])
    return SavedPanel(names, classes.tolist(), nested.panel, depth, references)


def _rates(result: HeldOut, groups: np.ndarray | None) -> dict[str, float]:
    # The AUC is of the scores, which unlike the risks are on one scale in all folds.
    margins = result.scores - result.scores.mean(axis=2, keepdims=True)
    return rates(margins, *result.calibrated(), result.codes, groups)


def _performance(
    panel: dict[str, float], nested: Nested, groups: np.ndarray | None
) -> pd.DataFrame:
    codes = nested.whole.codes[:1]
    shares = np.tile(nested.panel.calibration.shares, (*codes.shape, 1))
    rows = {
        "panel": panel,
        "linear SVM on all genes": _rates(nested.svm, groups),
        "panel on shuffled labels": _rates(nested.shuffled, groups),
        "majority class": rates(shares, shares, shares.argmax(axis=2), codes, groups),
    }
    return pd.DataFrame([{"method": method, **row} for method, row in rows.items()])


def _coded_genes(model: SavedPanel) -> dict[str, list[str]]:
    """The panel's features that have no more values than there are classes, as a code has."""
    return {
        gene: list(map(str, values))
        for gene, values in zip(model.genes, model.panel.training.T, strict=True)
        if len(np.unique(values)) <= len(model.classes)
    }


def _gene_table(model: SavedPanel, nested: Nested, symbols: dict[str, str]) -> pd.DataFrame:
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
            **({"symbol": [symbols.get(gene, "") for gene in model.genes]} if symbols else {}),
        }
    )


def _held_out(
    table: LabelledTable, classes: np.ndarray, result: HeldOut
) -> tuple[pd.DataFrame, np.ndarray]:
    """A row for each sample, and the class that most repeats called it."""
    risks, calls = result.calibrated()
    risks, votes = risks.mean(axis=0), np.eye(len(classes))[calls].sum(axis=0)
    usual = np.argmax(votes + risks / 2, axis=1)  # the risks only break ties
    rows = {
        "sample": table.samples,
        **({} if table.groups is None else {"group": table.groups}),
        "class": table.labels,
        "predicted": classes[usual],
        "correct_percent": 100 * np.mean(calls == result.codes, axis=0),
        **{f"p({name})": risk for name, risk in zip(classes, risks.T, strict=True)},
    }
    return pd.DataFrame(rows), usual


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
