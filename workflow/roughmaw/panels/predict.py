"""Applying a saved panel to new samples."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from roughmaw.errors import InputError, logger
from roughmaw.io.expression import NewSamples, read_new_samples
from roughmaw.io.files import Drafts, PathLike
from roughmaw.io.grid import fold
from roughmaw.io.label_argument import split_labels
from roughmaw.io.outputs import begins_like, check_output
from roughmaw.io.tsv import write_tsv
from roughmaw.panels.evaluation.rates import UNASSIGNED
from roughmaw.panels.files import MODEL_FILE
from roughmaw.panels.model import LinearPanel
from roughmaw.panels.saved_model import SavedPanel
from roughmaw.panels.transfer.calls import SUREST_TRANSFERRED, TRANSFERRED, call_samples
from roughmaw.wording import listing

_SAME_COMMUNITY = 0.25  # of the training reads are of taxa that a table of the same kind lists
_NUMBERED = re.compile(r".* \(\d+\)")


def write_predictions(
    model: PathLike,
    table: PathLike,
    output: PathLike,
    labels: PathLike | None = None,
    ct: bool = False,
) -> pd.DataFrame:
    """Do what `roughmaw predict` does. With `labels`, a validation goes beside `output`."""
    inputs = [table, model, f"{model}/{MODEL_FILE}", split_labels(labels)[0] if labels else None]
    check_output(output, begins_like(rb"sample\tpredicted\tprobability\t"), inputs)
    page, performance = (f"{Path(output).with_suffix('')}{end}" for end in (".html", ".rates.tsv"))
    if labels:
        is_page = begins_like(rb"<!(?i:doctype) html>.*?<title>Panel validation</title>")
        check_output(page, is_page, inputs)
        check_output(performance, begins_like(rb"method\t[^\n]*balanced_low"), inputs)
        if Path(page) == Path(output):
            raise InputError(f"{output} is the name of the report; end the table's in .tsv")
    predictions = predict_samples(model, table, labels, ct)
    with Drafts() as drafts:
        write_tsv(predictions, drafts.of(output), "%.4f")
        if labels:
            from roughmaw.panels.report.validation import write_validation

            write_validation(predictions, Path(table).name, drafts.of(page), drafts.of(performance))
    if labels:
        logger.info("Open %s", page)
    return predictions


def predict_samples(
    model: PathLike, table: PathLike, labels: PathLike | None = None, ct: bool = False
) -> pd.DataFrame:
    """Call the class of new samples with a saved panel, as `roughmaw predict` does.

    Parameters
    ----------
    model : path
        The folder that `select_panel` wrote, or its ``model.zip``.
    table : path
        The new samples, on whatever scale. Their genes are matched by name.
    labels : str or path, optional
        The true classes, named as for `select_panel`. They add the column ``class``, and have no
        part in the calls.
    ct : bool
        Whether the values are qPCR's Ct or ΔCt, which fall as expression rises.

    Returns
    -------
    pandas.DataFrame
        A row for each ``sample``, with the ``predicted`` class, its ``probability``, a
        ``p(CLASS)`` for each class, ``genes_missing``, ``genes_out_of_range`` and a ``note``.

    Raises
    ------
    InputError
        If an input cannot be read, or the table lacks half of the panel's genes.

    Examples
    --------
    >>> import tempfile
    >>> import pandas as pd
    >>> from roughmaw import select_panel
    >>> samples = pd.DataFrame({"ESR1": [2.1, 2.4, 1.9, 8.2, 8.8, 9.1], "ACTB": [7.1, 7.3] * 3})
    >>> samples["status"] = ["negative"] * 3 + ["positive"] * 3
    >>> new = pd.DataFrame({"sample": ["a", "b"], "ESR1": [8.5, 2.2], "ACTB": [7.2, 7.2]})
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     samples.to_csv(f"{folder}/table.csv", index=False)
    ...     new.to_csv(f"{folder}/new.csv", index=False)
    ...     study = select_panel(f"{folder}/table.csv", "status", f"{folder}/panel", max_genes=1)
    ...     calls = predict_samples(f"{folder}/panel", f"{folder}/new.csv")
    >>> calls["predicted"].tolist()
    ['positive', 'negative']
    """
    saved = SavedPanel.load(model)
    new = _with_unlisted_taxa(read_new_samples(table, saved.needed, labels), saved)
    found = new.found[saved.columns[: len(saved.genes)]]
    _check_genes(saved.genes, found, table)
    with threadpool_limits(1):
        evidence, risks, notes, values = call_samples(saved, new.values, new.found, ct)
    _explain(notes, np.array(new.samples))

    best, training = evidence.argmax(axis=1), saved.panel.training
    missing, called = np.isnan(values), ~np.isnan(risks[:, 0])
    if gaps := missing[called][:, found].sum():
        logger.info("Missing values: %d; each takes its gene's middle value", gaps)
    is_outside = (values < np.nanmin(training, axis=0)) | (values > np.nanmax(training, axis=0))
    return pd.DataFrame(
        {
            "sample": new.samples,
            "predicted": np.where(called, np.array(saved.classes)[best], UNASSIGNED),
            "probability": risks[np.arange(len(best)), best],
            **{f"p({name})": risk for name, risk in zip(saved.classes, risks.T, strict=True)},
            "genes_missing": missing.sum(axis=1),
            "genes_out_of_range": is_outside.sum(axis=1),
            "note": notes,
            **({} if new.labels is None else {"class": _as_trained(new.labels, saved.classes)}),
        }
    )


def _with_unlisted_taxa(new: NewSamples, saved: SavedPanel) -> NewSamples:
    """A table of taxa lists only those that were seen, so the others have no reads."""
    if not isinstance(saved.panel, LinearPanel) or not saved.depth:
        return new
    profile, unlisted = saved.depth.profile, saved.columns[~new.found[saved.columns]]
    if len(unlisted) and profile[new.found].sum() >= _SAME_COMMUNITY * profile.sum():
        names = listing(saved.needed[taxon] for taxon in unlisted)
        logger.warning("Panel taxa that the table does not list count as absent: %s", names)
        new.values[:, unlisted], new.found[unlisted] = min(np.nanmin(new.values), 0), True
    return new


def _check_genes(genes: list[str], found: np.ndarray, table: PathLike) -> None:
    absent = [gene for gene, present in zip(genes, found, strict=True) if not present]
    lack = f"{len(absent)} of the panel's {len(genes)} genes: {listing(absent, 50)}"
    if 2 * len(absent) >= len(genes):
        raise InputError(
            f"{table}: too few genes to predict from; it lacks {lack}. `roughmaw select --genes` "
            "keeps a panel to the genes that a platform measures"
        )
    if absent:
        logger.warning("The table lacks %s", lack)
    if numbered := list(filter(_NUMBERED.fullmatch, genes)):
        logger.info("Genes that share a name are matched in their order: %s", listing(numbered))


def _explain(notes: np.ndarray, samples: np.ndarray) -> None:
    for note in dict.fromkeys(filter(None, notes)):
        which = "all samples" if np.all(notes == note) else listing(samples[notes == note])
        if note == TRANSFERRED:
            logger.warning(
                "Unlike the training samples in scale or batch, so no call is over %s sure: %s",
                SUREST_TRANSFERRED,
                which,
            )
        else:
            logger.warning("%s, as %s: %s", UNASSIGNED, note, which)


def _as_trained(labels: list[str], classes: list[str]) -> list[str]:
    """The labels, spelt as the panel's classes are."""
    spelling = {fold(name): name for name in classes}
    labels = [spelling.get(fold(label), label) for label in labels]
    others = sorted(set(labels) - {"", *classes})
    if set(labels).isdisjoint(classes):
        raise InputError(
            f"no label is one of the panel's classes, {listing(classes)}"
            + f"; they are {listing(others)}" * bool(others)
        )
    if unscored := sum(label not in classes for label in labels):
        logger.warning(
            "Samples that are called but not scored, as they have no label or one that the panel "
            "never learned: %d%s",
            unscored,
            f" ({listing(others)})" * bool(others),
        )
    return labels
