"""The whole job for one table: read it, choose a panel, and fill a folder with the results."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from pathlib import Path

from roughmaw.errors import InputError, logger
from roughmaw.io.expression import read_labelled_table
from roughmaw.io.files import Drafts, PathLike
from roughmaw.io.label_argument import split_labels
from roughmaw.io.outputs import begins_like, check_output
from roughmaw.io.tsv import write_tsv
from roughmaw.panels.evaluation.study import PanelStudy, study_panel
from roughmaw.panels.files import FIGURES, MODEL_FILE, PAGE, TABLES
from roughmaw.panels.model import MAX_GENES
from roughmaw.panels.section import headline, panel_section
from roughmaw.report.page import write_page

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
    section_file: PathLike | None = None,
    keep: Sequence[str] = (),
    drop: Sequence[str] = (),
) -> PanelStudy:
    """Do what `roughmaw select` does. `section_file` takes a section for the workflow's report."""
    folder, name = Path(output), name or Path(table).name
    _check_folder(folder, [table, split_labels(labels)[0]])
    with _notes() as notes:
        labelled = read_labelled_table(table, labels, classes, groups, keep, drop)
        study = study_panel(labelled, max_genes, threads)

    with Drafts() as drafts:
        study.model.save(drafts.of(folder / MODEL_FILE))
        for file in TABLES:
            write_tsv(getattr(study, Path(file).stem), drafts.of(folder / file))
        figures = [drafts.of(folder / file) for file in FIGURES]
        section = panel_section(
            study, name, [note.getMessage() for note in notes], figures[0].parent
        )
        write_page("Gene panel", [section], drafts.of(folder / PAGE))
        if section_file:
            section.save(drafts.of(section_file))
    logger.info("%s", headline(study))
    return study


def _check_folder(folder: Path, inputs: list[PathLike | None]) -> None:
    """Only the files of an earlier panel may be replaced."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; name a folder for the output")
    for file, start in _STARTS.items():
        check_output(folder / file, begins_like(start), inputs)


@contextmanager
def _notes() -> Iterator[list[logging.LogRecord]]:
    """Keep what the library says meanwhile, for the report to repeat."""
    handler, level = BufferingHandler(capacity=1000), logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield handler.buffer
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
