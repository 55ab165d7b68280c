"""A gene panel's section of a report."""

from pathlib import Path

from roughmaw.io.files import Drafts
from roughmaw.panels.evaluation.nested import REPEATS
from roughmaw.panels.evaluation.study import AS_WELL, PanelStudy
from roughmaw.panels.files import FIGURES, PAGE
from roughmaw.panels.genes.screen import FALSE_DISCOVERY_RATE
from roughmaw.panels.model import LinearPanel
from roughmaw.panels.report import figures
from roughmaw.panels.report.results import add_results, in_words
from roughmaw.report.decisions import add_decisions
from roughmaw.report.page import write_page
from roughmaw.report.section import Section
from roughmaw.report.style import house_style
from roughmaw.wording import listing

_METHOD = (
    "Each gene was ranked across the training samples, and screened by Wilcoxon and ReliefF tests "
    f"at a false discovery rate of {FALSE_DISCOVERY_RATE}, with a preference for large fold "
    "changes. Genes were added greedily by a vaguely quantified fuzzy-rough fitness, and samples "
    "classified by OWA fuzzy-rough nearest neighbours on the decorrelated mean of rank and scaled "
    "value."
)
_SPARSE_METHOD = (
    "Each feature was ranked across the training samples. Features were added greedily by the "
    "Mahalanobis distance between the classes, and samples classified by a linear discriminant on "
    "the ranks, with shrunken correlations."
)


def write_report(study: PanelStudy, name: str, folder: Path, drafts: Drafts) -> Section:
    """The page and the figures of a panel's folder."""
    files = [drafts.of(folder / file) for file in FIGURES]
    section = panel_section(study, name, files[0].parent)
    write_page("Gene panel", [section], drafts.of(folder / PAGE))
    return section


def headline(study: PanelStudy) -> str:
    panel, svm, shuffled, _ = study.performance.itertuples()
    size, label = len(study.panel), f" of {study.label!r}" * bool(study.label)
    text = (
        f"A panel of {size} gene{'s' * (size > 1)} tells the classes{label} apart in held-out "
        f"samples with an AUC of {panel.auc:.1f}% (95% interval {panel.auc_low:.1f} to "
        f"{panel.auc_high:.1f}) and a balanced accuracy of {panel.balanced_accuracy:.1f}% "
        f"({panel.balanced_low:.1f} to {panel.balanced_high:.1f}). A linear SVM on all genes has "
        f"an AUC of {svm.auc:.1f}%, and the same method on shuffled labels {shuffled.auc:.1f}%."
    )
    if not study.beats_chance:
        text += " That is not clearly better than chance, so do not rely on these genes."
    elif (fewest := study.smallest_size) < size:
        text += f" The first {f'{fewest} genes do' if fewest > 1 else 'gene alone does'} as well."
    if found := study.design.confounders:
        text += (
            f" The label can be all but read from {listing(found)}. Unless "
            f"{'that is an outcome' if len(found) == 1 else 'those are outcomes'} of the label, "
            f"the panel may measure {'it' if len(found) == 1 else 'them'} instead."
        )
    return text


@house_style()
def panel_section(study: PanelStudy, name: str, folder: Path) -> Section:
    """The figures are also saved in `folder`."""
    heat_map_file, sizes_file, roc_file, genes_file, map_file = (folder / file for file in FIGURES)
    section = Section(f"Gene panel: {name}", _methods(study, name))
    section.text(headline(study))
    section.bullets(study.notes)

    section.heading("How well it predicts")
    section.text(
        f"Every sample was held out {REPEATS} times. The first table has the mean of those "
        "repeats; the others count each sample once, with its usual call and its mean risk."
    )
    add_results(
        section, study.performance, study.class_rates, study.confusion, study.held_out, roc_file
    )
    section.figure(
        figures.accuracy_by_size(study),
        sizes_file,
        "With the first genes of each fold's panel; the band is the 95% interval. A smaller panel "
        f"does as well if it loses at most {AS_WELL['auc']} point of AUC and "
        f"{AS_WELL['balanced_accuracy']} of balanced accuracy. Its figures are a little "
        "optimistic, being picked after the fact.",
    )
    _add_genes(section, study, heat_map_file, genes_file)

    section.heading("The samples")
    section.figure(
        figures.samples_by_class_and_batch(study),
        map_file,
        "Principal components of the ranks of the more highly expressed genes, found without the "
        "labels. If batches lie apart just as the classes do, the panel may measure the batch.",
    )
    section.table(
        in_words(study.held_out),
        "held_out",
        "Each sample's call and risks when held out. One that is always wrong may be mislabelled.",
        folded=True,
    )

    section.heading("Settings")
    add_decisions(section, study.decisions)
    return section


def _add_genes(section: Section, study: PanelStudy, heat_map_file: Path, genes_file: Path) -> None:
    size = len(study.panel)
    section.heading("The genes")
    section.figure(
        figures.heat_map(study),
        heat_map_file,
        f"The panel's {'first ' * (size > figures.MOST_ROWS)}genes, grouped by the class that "
        "they mark; red is high, and grey is missing. They were chosen on these very samples, so "
        "the blocks look cleaner than they will on new ones.",
    )
    section.figure(
        figures.genes_by_class(study),
        genes_file,
        f"The panel's {'first ' * (size > figures.MOST_PLOTTED)}genes in the training samples. "
        "A box holds the middle half of a class.",
    )
    section.table(
        in_words(study.panel),
        "panel",
        "Each gene adds most to those above it. If few training folds also chose it, other genes "
        "would do as well. Its AUC is how well it alone tells the class that it marks from the "
        "rest, on the training samples.",
    )
    if references := study.model.references.genes:
        section.text(
            "These reference genes differ least between the classes. An assay that measures some "
            f"of them too gives calls a level to compare with: {', '.join(references)}."
        )


def _methods(study: PanelStudy, name: str) -> str:
    counts = "".join(f"{sentence}. " for sentence in study.design.depth)
    groups = f", keeping each of {study.groups} groups in one fold" if study.groups else ""
    if kinds := study.design.kinds_of_group():
        groups += f" ({kinds})"
    method = _SPARSE_METHOD if isinstance(study.model.panel, LinearPanel) else _METHOD
    return (
        f"A panel of {len(study.panel)} genes was chosen with roughmaw from the "
        f"{len(study.held_out)} samples of {name}. {counts}{method} Scores were turned into risks "
        "by Platt's scaling, and each sample was called as the class whose risk most exceeded its "
        f"prevalence. Performance was estimated by {study.folds}-fold cross-validation, repeated "
        f"{REPEATS} times{groups}, with imputation, ranking, selection and calibration redone for "
        "each fold; intervals are Wilson's, and Newcombe's for the AUC."
        + " For the control, labels were shuffled between whole groups."
        * bool(study.groups)
    )
