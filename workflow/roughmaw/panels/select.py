"""The whole job for one table: read it, choose a panel, and fill a folder with the results."""

from collections.abc import Sequence
from pathlib import Path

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
) -> PanelStudy:
    """Do what `roughmaw select` does."""
    folder, name = Path(output), name or Path(table).name
    _check_folder(folder, [table, split_labels(labels)[0], genes])
    study = find_panel(
        table,
        labels,
        max_genes,
        threads,
        genes,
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
