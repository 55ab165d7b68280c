"""A gene panel's section of a report."""

from pathlib import Path

from roughmaw.io.files import Drafts
from roughmaw.io.grid import listing
from roughmaw.panels.evaluation.nested import REPEATS
from roughmaw.panels.evaluation.study import PanelStudy
from roughmaw.panels.figures import MOST_ROWS, accuracy_by_size, heat_map
from roughmaw.panels.files import FIGURES, PAGE
from roughmaw.panels.genes.screen import FALSE_DISCOVERY_RATE
from roughmaw.report.page import write_page
from roughmaw.report.section import Section
from roughmaw.report.style import house_style


def write_report(study: PanelStudy, name: str, folder: Path, drafts: Drafts) -> Section:
    """The page and the figures of a panel's folder."""
    figures = [drafts.of(folder / file) for file in FIGURES]
    section = panel_section(study, name, figures[0].parent)
    write_page("Gene panel", [section], drafts.of(folder / PAGE))
    return section


def headline(study: PanelStudy) -> str:
    panel, svm, shuffled, majority = study.performance.itertuples()
    text = (
        f"A panel of {len(study.panel)} gene{'s' * (len(study.panel) > 1)} names the class of "
        f"{panel.accuracy:.1f}% of held-out samples (95% interval {panel.low:.1f} to "
        f"{panel.high:.1f}; balanced accuracy {panel.balanced_accuracy:.1f}%). A linear SVM on all "
        f"genes scores {svm.accuracy:.1f}%, the majority class {majority.accuracy:.1f}%, and the "
        f"same method on shuffled labels {shuffled.accuracy:.1f}%."
    )
    if panel.balanced_low <= max(majority.balanced_accuracy, shuffled.balanced_accuracy):
        text += " That is not clearly better than chance, so do not rely on these genes."
    if found := study.design.confounders:
        text += (
            f" The label can be all but read from {listing(found)}, so the panel may measure "
            f"{'that' if len(found) == 1 else 'those'} instead."
        )
    return text


@house_style()
def panel_section(study: PanelStudy, name: str, folder: Path) -> Section:
    """The figures are also saved in `folder`."""
    heat_map_file, sizes_file = (folder / file for file in FIGURES)
    section = Section(f"Gene panel: {name}", _methods(study, name))
    section.text(headline(study))
    section.bullets(study.notes)

    section.heading("How well it predicts")
    section.table(
        study.performance,
        "performance",
        "Percent of held-out samples named rightly, with 95% intervals. Balanced accuracy weights "
        "the classes equally. The gap to the SVM is what a small panel costs.",
    )
    section.table(study.class_rates, "class_rates", "Each class against the rest, in percent.")
    section.table(
        study.confusion,
        "confusion",
        f"Samples by true class (rows) and predicted class, as the mean of {REPEATS} repeats.",
    )
    section.figure(
        accuracy_by_size(study),
        sizes_file,
        "Accuracy with the first genes of each fold's panel, and its 95% interval. Where the curve "
        "is flat, fewer genes would do. Its highest point is a little optimistic, being picked "
        "after the fact.",
    )

    section.heading("The genes")
    section.figure(
        heat_map(study),
        heat_map_file,
        f"The panel's {'first ' * (len(study.panel) > MOST_ROWS)}genes, grouped by the class that "
        "they mark; red is high, and grey is missing. They were chosen on these very samples, so "
        "the blocks look cleaner than they will on new ones.",
    )
    section.table(
        study.panel,
        "panel",
        "Each gene adds most to those above it. chosen_percent is the share of training folds that "
        "also chose it: a low one means that other genes would do as well. auc is how well the "
        "gene alone tells the class that it marks from the rest, on the training samples.",
    )
    section.table(
        study.held_out,
        "held_out",
        "Each sample's prediction when held out. One that is always wrong may be mislabelled.",
        folded=True,
    )
    return section


def _methods(study: PanelStudy, name: str) -> str:
    counts = "".join(f"{sentence}. " for sentence in study.design.depth)
    groups = f", keeping each of {study.groups} groups in one fold" if study.groups else ""
    if kinds := study.design.kinds_of_group():
        groups += f" ({kinds})"
    return (
        f"A panel of {len(study.panel)} genes was chosen with roughmaw from the "
        f"{len(study.held_out)} samples of {name}. {counts}Each gene was ranked across the "
        "training samples, and screened by Wilcoxon and ReliefF tests at a false discovery rate "
        f"of {FALSE_DISCOVERY_RATE}. Genes were added greedily by a vaguely quantified fuzzy-rough "
        "fitness, and samples classified by OWA fuzzy-rough nearest neighbours on the decorrelated "
        "mean of rank and scaled value. Accuracy was estimated by "
        f"{study.folds}-fold cross-validation, repeated {REPEATS} times{groups}, with imputation, "
        "ranking and selection redone in each training fold; intervals are Wilson's."
        + " For the control, labels were shuffled between whole groups."
        * bool(study.groups)
    )
