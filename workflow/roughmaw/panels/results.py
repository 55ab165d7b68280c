"""The computing half of `select`: from a table's files to the panel's model and tables."""

from pathlib import Path
from typing import Any

from roughmaw.io.expression import read_labelled_table
from roughmaw.io.files import Drafts, PathLike
from roughmaw.io.label_argument import split_labels
from roughmaw.io.tsv import write_tsv
from roughmaw.panels.evaluation.rates import with_fine_risks
from roughmaw.panels.evaluation.study import PanelStudy, study_panel
from roughmaw.panels.files import MODEL_FILE, TABLES
from roughmaw.panels.gene_list import listed_genes
from roughmaw.panels.learner import MAX_GENES
from roughmaw.panels.notes import noting


def find_panel(
    table: PathLike,
    labels: PathLike,
    max_genes: int = MAX_GENES,
    threads: int | None = None,
    genes: PathLike | None = None,
    **reading: Any,
) -> PanelStudy:
    """`reading` is the options of `read_labelled_table`."""
    with noting() as notes:
        labelled = read_labelled_table(table, labels, **reading)
        allowed = listed_genes(genes, labelled) if genes else None
        study = study_panel(labelled, max_genes, threads, allowed)
    file, column = split_labels(labels)
    return study._replace(label=column or Path(str(file)).name, notes=notes)


def write_results(study: PanelStudy, folder: Path, drafts: Drafts) -> None:
    study.model.save(drafts.of(folder / MODEL_FILE))
    for file in TABLES:
        write_tsv(with_fine_risks(getattr(study, Path(file).stem)), drafts.of(folder / file))
