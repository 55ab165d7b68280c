"""The whole job for one table: read it, choose a panel, and fill a folder with the results."""

from collections.abc import Sequence
from pathlib import Path

from roughmaw.decisions import DECISIONS_FILE
from roughmaw.errors import InputError, logger
from roughmaw.io.files import Drafts, PathLike
from roughmaw.io.label_argument import split_labels
from roughmaw.io.outputs import begins_like, check_output
from roughmaw.panels.evaluation.study import PanelStudy
from roughmaw.panels.files import MODEL_FILE, PAGE
from roughmaw.panels.learner import MAX_GENES
from roughmaw.panels.report.section import headline, write_report
from roughmaw.panels.results import find_panel, write_results

# How each file of a panel's folder begins.
_STARTS = {
    MODEL_FILE: rb'PK.{28}model\.json\{\s*"format": "roughmaw gene panel"',
    PAGE: rb"<!(?i:doctype) html>.*?<title>Gene panel</title>",
    DECISIONS_FILE: rb"setting\tvalue\tsource\treason\n",
    "panel.tsv": rb"rank\tgene\t[^\n]*chosen_percent",
    "performance.tsv": rb"method\t[^\n]*balanced_low",
    "class_rates.tsv": rb"class\tsamples\tsensitivity\t",
    "confusion.tsv": rb"true class\t",
    "panel_sizes.tsv": rb"genes\t[^\n]*balanced_low",
    "held_out.tsv": rb"sample\t[^\n]*correct_percent",
    "heat_map.svg": rb"<\?xml.*Percentile of the gene",
    "panel_sizes.svg": rb"<\?xml.*linear SVM on all genes",
    "roc.svg": rb"<\?xml.*Predicted risk",
    "genes.svg": rb"<\?xml.*Each gene by class",
    "samples.svg": rb"<\?xml.*Principal component",
}


def select_panel(
    table: PathLike,
    labels: PathLike,
    output: PathLike,
    classes: Sequence[str] | str | None = None,
    groups: str | None = None,
    max_genes: int = MAX_GENES,
    threads: int | None = None,
    name: str | None = None,
    keep: Sequence[str] = (),
    drop: Sequence[str] = (),
    genes: PathLike | None = None,
    units: str | None = None,
) -> PanelStudy:
    """Find a small gene panel and estimate how well it predicts, as `roughmaw select` does.

    Parameters
    ----------
    table : path
        Expression or taxa, with genes in rows or in columns, or a folder of samples' counts.
    labels : str or path
        A column, row or GEO characteristic of the table, a file of labels, or ``FILE:COLUMN``.
    output : path
        The folder for the panel's tables, report and model.
    classes : sequence of str or str, optional
        Keep only these classes. In one string, they are separated by commas.
    groups : str, optional
        A column whose samples of one value share a fold. By default, the patient's, if any.
    max_genes : int
        The cap on the panel.
    threads : int, optional
        By default, all cores. The results do not depend on it.
    name : str, optional
        What the report calls the table. By default, its file's name.
    keep, drop : sequence of str
        Columns to take for features, or to leave out, whatever the default.
    genes : path, optional
        A file that names the only genes to choose from.
    units : {"counts", "shares", "linear", "log"}, optional
        What the values are. By default, it is inferred from them.

    Returns
    -------
    PanelStudy
        The folder's tables as data frames, such as `panel` and `performance`, with the held-out
        `auc` in percent, and the `decisions` of the run.

    Raises
    ------
    InputError
        If an input cannot be read, or the values cannot have the given units.

    Examples
    --------
    >>> import tempfile
    >>> import pandas as pd
    >>> samples = pd.DataFrame({"ESR1": [2.1, 2.4, 1.9, 8.2, 8.8, 9.1], "ACTB": [7.1, 7.3] * 3})
    >>> samples["status"] = ["negative"] * 3 + ["positive"] * 3
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     samples.to_csv(f"{folder}/table.csv", index=False)
    ...     study = select_panel(f"{folder}/table.csv", "status", f"{folder}/panel", max_genes=1)
    >>> study.panel["gene"].tolist(), study.auc
    (['ESR1'], 100.0)
    """
    folder, name = Path(output), name or Path(table).name
    _check_folder(folder, [table, split_labels(labels)[0], genes])
    study = find_panel(
        table,
        labels,
        max_genes,
        threads,
        genes,
        units,
        classes=classes,
        groups=groups,
        keep=keep,
        drop=drop,
    )
    with Drafts() as drafts:
        write_results(study, folder, drafts)
        write_report(study, name, folder, drafts)
    logger.info("%s", headline(study))
    return study


def _check_folder(folder: Path, inputs: list[PathLike | None]) -> None:
    """Only the files of an earlier panel may be replaced."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; name a folder for the output")
    for file, start in _STARTS.items():
        check_output(folder / file, begins_like(start), inputs)
