"""The computing half of `select`: from a table's files to the panel's model and tables."""

from pathlib import Path
from typing import Any

from roughmaw.decisions import DECISIONS_FILE, Decision, given, inferred
from roughmaw.io.expression import LabelledTable, read_labelled_table
from roughmaw.io.files import Drafts, PathLike
from roughmaw.io.label_argument import split_labels
from roughmaw.io.tsv import write_rows, write_tsv
from roughmaw.panels.depth.units import check_units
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
    units: str | None = None,
    **reading: Any,
) -> PanelStudy:
    """`reading` is the options of `read_labelled_table`."""
    with noting() as notes:
        labelled = read_labelled_table(table, labels, **reading)
        allowed = listed_genes(genes, labelled) if genes else None
        if units is not None:
            check_units(labelled.values, units, table)
        classes = _classes_decision(labelled, are_given=bool(reading.get("classes")))
        labelled = labelled._replace(decisions=(*labelled.decisions, classes))
        study = study_panel(labelled, max_genes, threads, allowed, units=units)
    file, column = split_labels(labels)
    return study._replace(label=column or Path(str(file)).name, notes=notes)


def write_results(study: PanelStudy, folder: Path, drafts: Drafts) -> None:
    study.model.save(drafts.of(folder / MODEL_FILE))
    for file in TABLES:
        write_tsv(with_fine_risks(getattr(study, Path(file).stem)), drafts.of(folder / file))
    write_rows([Decision._fields, *study.decisions], drafts.of(folder / DECISIONS_FILE))


def _classes_decision(table: LabelledTable, are_given: bool) -> Decision:
    names = sorted(set(table.labels.tolist()))
    value = ",".join(map(_quoted, names))
    if are_given:
        return given("classes", value)
    return inferred("classes", value, f"These {len(names)} are all that have two samples or more.")


def _quoted(name: str) -> str:
    """As `--classes` reads it. Quotes also keep a spreadsheet from taking -ve for a formula."""
    is_plain = name[0].isalnum() and "," not in name
    return name if is_plain else '"' + name.replace('"', '""') + '"'
