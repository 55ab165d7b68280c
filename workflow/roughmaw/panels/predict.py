"""Applying a saved panel to new samples."""

import re

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from roughmaw.errors import InputError, logger
from roughmaw.io.expression import NewSamples, read_new_samples
from roughmaw.io.files import PathLike
from roughmaw.io.grid import listing
from roughmaw.io.outputs import begins_like, check_output
from roughmaw.io.tsv import write_tsv
from roughmaw.panels.depth.training import TrainingDepth
from roughmaw.panels.depth.units import may_be_logged
from roughmaw.panels.files import MODEL_FILE
from roughmaw.panels.saved_model import SavedPanel

_MOST_ABSENT = 0.2
_NUMBERED = re.compile(r".* \(\d+\)")


def write_predictions(model: PathLike, table: PathLike, output: PathLike) -> pd.DataFrame:
    check_output(
        output,
        begins_like(rb"sample\tpredicted\tprobability\t"),
        [table, model, f"{model}/{MODEL_FILE}"],
    )
    predictions = predict_samples(model, table)
    write_tsv(predictions, output, "%.4f")
    return predictions


def predict_samples(model: PathLike, table: PathLike) -> pd.DataFrame:
    """One row for each sample of `table`. A row depends on no other sample."""
    saved = SavedPanel.load(model)
    new = read_new_samples(table, saved.depth.genes if saved.depth else saved.genes)
    if saved.depth:
        new = _at_training_depth(new, saved.depth, saved.genes)
    _check_genes(saved.genes, new.found, table)

    with threadpool_limits(1):
        probabilities = saved.panel.probabilities(new.values)
    missing = np.isnan(new.values)
    blank = missing.all(axis=1)
    probabilities[blank] = np.nan
    if blank.any():
        logger.warning("No panel gene has a value in %s", listing(np.array(new.samples)[blank]))
    if gaps := missing[~blank][:, new.found].sum():
        logger.info("Missing values: %d; each takes its gene's middle training value", gaps)
    best = np.array(saved.classes)[probabilities.argmax(axis=1)]
    return pd.DataFrame(
        {
            "sample": new.samples,
            "predicted": np.where(blank, "Unassigned", best),
            "probability": probabilities.max(axis=1),
            **{f"p({name})": p for name, p in zip(saved.classes, probabilities.T, strict=True)},
            "genes_missing": missing.sum(axis=1),
            "genes_out_of_range": _out_of_range(new.values, saved.panel.training).sum(axis=1),
        }
    )


def _at_training_depth(new: NewSamples, depth: TrainingDepth, genes: list[str]) -> NewSamples:
    """The panel's genes, scaled so that the genes in both tables are as deep as in training."""
    units = depth.scaling.units
    if units.are_raw and (may_be_logged(new.values) or np.any(new.values < 0)):
        logger.warning("The model learned from raw counts, but these values are not counts")
    if new.found.mean() < 0.5:
        logger.warning(
            "Only %d of the training table's %d genes are here, so depths are rough estimates",
            new.found.sum(),
            len(new.found),
        )
    panel = pd.Index(depth.genes).get_indexer(genes)
    return NewSamples(depth.applied(new.values, new.found, panel), new.samples, new.found[panel])


def _check_genes(genes: list[str], found: np.ndarray, table: PathLike) -> None:
    absent = [gene for gene, present in zip(genes, found, strict=True) if not present]
    lack = f"{len(absent)} of the panel's {len(genes)} genes: {listing(absent, 50)}"
    if len(absent) > _MOST_ABSENT * len(genes):
        raise InputError(f"{table}: too few genes to predict from; it lacks {lack}")
    if absent:
        logger.warning("The table lacks %s. Each takes its middle training value", lack)
    if numbered := list(filter(_NUMBERED.fullmatch, genes)):
        logger.info("Genes that share a name are matched in their order: %s", listing(numbered))


def _out_of_range(values: np.ndarray, training: np.ndarray) -> np.ndarray:
    """Which values lie beyond all training values. Says so if that is too common for chance."""
    below, above = values < np.nanmin(training, axis=0), values > np.nanmax(training, axis=0)
    present = max(np.sum(~np.isnan(values)), 1)
    # A like sample is the lowest of n + 1, or the highest, once in n + 1 times.
    expected = 1 / (len(training) + 1)
    allowed = 2 * expected + 0.02 + 3 * np.sqrt(expected / present)
    if max(below.sum(), above.sum()) / present > allowed:
        logger.warning(
            "The new samples are shifted: %.0f%% of their panel values lie below the training "
            "range and %.0f%% above it, where %.1f%% each is expected. Were they preprocessed in "
            "the same way? The predictions may be less accurate than their probabilities say",
            *(100 * side.sum() / present for side in (below, above)),
            100 * expected,
        )
    return below | above
