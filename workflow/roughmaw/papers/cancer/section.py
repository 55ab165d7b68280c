"""The report's section on the cancer paper's comparison."""

from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any

import pandas as pd

from roughmaw.io.files import PathLike
from roughmaw.io.registry import registry
from roughmaw.papers.cancer import figures as draw
from roughmaw.papers.cancer import paper_tables
from roughmaw.papers.cancer.cells import RATES, Cells, published_cells
from roughmaw.papers.cancer.finding import TITLE
from roughmaw.papers.cancer.observations import observations
from roughmaw.papers.labels import LABELS, PROTOCOL_LABELS
from roughmaw.report.section import Section
from roughmaw.report.style import house_style
from roughmaw.wording import joined

Tables = Mapping[str, pd.DataFrame]

_NAMES = (
    "Beside GSFR, the genetic search with a fuzzy-rough fitness, the selectors are "
    "correlation-based feature selection (CFS), consistency subset evaluation (CSE), principal "
    "component analysis (PCA) and wrapper subset evaluation (WSE). The classifiers are the nearest "
    "neighbour (NN), its fuzzy (FNN) and fuzzy-rough (FRNN) forms, a C4.5 tree (J48), a random "
    "forest, gradient boosting and a linear support vector machine (SVM)."
)
_CONTROL_COLUMNS = {
    "dataset": "data set",
    "gsfr_accuracy": "GSFR",
    "random_accuracy": "random: mean",
    "random_sd": "random: sd",
    "percent_beaten": "% of them that GSFR beats",
}


@house_style()
def cancer_section(
    tables: Tables, settings: Mapping[str, Any], figures: Mapping[str, PathLike]
) -> Section:
    """`tables` holds accuracy, times, datasets, generations, random_subsets and control."""
    accuracy, shapes = tables["accuracy"], tables["datasets"]
    cells, names = Cells(accuracy), shapes["dataset"].tolist()
    section = Section(TITLE if cells.datasets else "Cancer", _methods(settings), names)
    section.text(_NAMES + _sampling(shapes, settings["max_scored_rows"]))
    if cells.datasets:
        section.heading("What the numbers show")
        section.bullets(list(observations(accuracy, shapes, tables["generations"])))
        _add_paper_tables(section, cells, tables)
        with section.folded("Every accuracy against the paper's, in two figures"):
            _add_agreement(section, cells, accuracy, figures)
    with section.folded("Beyond the paper: does GSFR's search select?"):
        _add_search(section, tables, figures)
    # With a user's own tables, or none of the paper's, this part is what was asked for.
    is_aside = cells.datasets and set(names) <= registry().keys()
    title = "Beyond the paper: selection without a leak, more methods and more data sets"
    with section.folded(title) if is_aside else nullcontext():
        _add_protocols(section, tables, settings["repeats"], figures)
    return section


def _add_paper_tables(section: Section, cells: Cells, tables: Tables) -> None:
    def add(table: pd.DataFrame, number: int, caption: str, **options: Any) -> None:
        label = f"{TITLE}, Table {number}"
        options = {"name": f"cancer_table{number}", "label": label, "digits": 2, **options}
        quoted = table["source"].eq("paper").tolist() if "source" in table else []
        section.table(table, caption=caption, quoted=quoted, **options)

    section.heading("The paper's tables")
    section.text(
        "A block diagram of the model, and its two algorithms, with no result.",
        f"{TITLE}, Figures 1 to 3",
    )
    add(
        paper_tables.datasets(tables["datasets"], cells),
        1,
        "The data sets. For the microarrays, the paper counts the class column as a feature.",
    )
    add(
        paper_tables.features_kept(tables["datasets"], cells),
        2,
        "Features that each selector keeps.",
    )
    add(
        paper_tables.classifiers(cells, "accuracy"),
        3,
        "Accuracy (%) before (B) and after (A) selection by GSFR. As in the paper, features are "
        "selected once, on all samples, and then the classifier is cross-validated.",
    )
    add(
        paper_tables.classifiers(Cells(tables["times"].assign(protocol="published")), "seconds"),
        3,
        "Seconds. Ours are CPU time to train and predict one fold; the paper's are from another "
        "machine and program.",
        name="cancer_table3_seconds",
        label=f"{TITLE}, Table 3, times",
        digits=3,
        folded=True,
    )
    add(
        paper_tables.selectors(cells),
        4,
        "FRNN after each selector, in percent. Our rates are means over the classes, of pooled "
        "predictions.",
        digits=1,
    )


def _add_agreement(
    section: Section, cells: Cells, accuracy: pd.DataFrame, figures: Mapping[str, PathLike]
) -> None:
    section.figure(
        draw.agreement(cells),
        figures["agreement"],
        "Measured accuracy minus the paper's. Pale cells agree; in blue ones we measure less, and "
        "in red ones more.",
        label="",
    )
    section.figure(
        draw.measured_against_published(accuracy, published_cells()),
        figures["scatter"],
        "Every accuracy of the paper's Tables 3 and 4. One that reproduces lies on the line.",
        label="",
    )


def _add_search(section: Section, tables: Tables, figures: Mapping[str, PathLike]) -> None:
    section.figure(
        draw.search(tables["generations"], tables["random_subsets"]),
        figures["search"],
        "GSFR's search, run on past its early stop. Where a few random features already reach "
        "fitness 1 (c), the best fitness cannot rise (a) and only size decides (b).",
        label="",
    )
    section.table(
        tables["control"].rename(columns=_CONTROL_COLUMNS),
        "cancer_control",
        "FRNN's accuracy (%) on GSFR's subset, and on random subsets of the same size and the same "
        "folds. A selector that works beats nearly all of them.",
        label="",
    )


def _add_protocols(
    section: Section, tables: Tables, repeats: int, figures: Mapping[str, PathLike]
) -> None:
    section.text(
        "The paper selects on all samples and then cross-validates, so its test folds have helped "
        f"to choose the features. Selecting inside each training fold, here in {repeats} "
        "repeat(s), has no such leak. Random is as many features as GSFR keeps, drawn at random, "
        "and Panel is roughmaw's own selector. VQNN (vaguely quantified) and OWA (ordered weighted "
        "average) are forms of FRNN that heed more than the nearest neighbour."
    )
    accuracy = tables["accuracy"]
    by_selector = accuracy.query("classifier == 'frnn' or selector == 'panel'")
    section.figure(
        draw.selectors(by_selector),
        figures["selectors"],
        "Each selector with FRNN, and Panel with OWA. The line is the optimism of selecting on all "
        "samples. A selector that works has its filled dot to the right of Random's.",
        label="",
    )
    aside: dict[str, Any] = {"folded": True, "label": ""}
    section.table(tables["datasets"], "cancer_datasets", "The sizes of all data sets", **aside)
    for protocol, rows in accuracy.replace({"selector": LABELS, "classifier": LABELS}).groupby(
        "protocol", sort=False
    ):
        title = PROTOCOL_LABELS[protocol]
        wide = rows.query("selector in ['none', 'GSFR']").pivot_table(
            "accuracy", ["dataset", "selector"], "classifier", sort=False
        )
        caption = f"{title}: accuracy (%) of each classifier"
        section.table(wide.reset_index(), f"cancer_classifiers_{protocol}", caption, **aside)
        rates = rows[rows.index.isin(by_selector.index)]
        rates = rates[["dataset", "selector", "features", *RATES, "accuracy", "sd"]]
        caption = f"{title}: rates (%) after each selector"
        section.table(rates, f"cancer_selectors_{protocol}", caption, **aside)


def _sampling(shapes: pd.DataFrame, most: int) -> str:
    if not (large := shapes.loc[shapes["samples"] > most, "dataset"].tolist()):
        return ""
    return (
        f" On {joined(large)}, these selectors were fitted to a seeded sample of at most {most:,} "
        "training rows; the classifiers were given all."
    )


def _methods(settings: Mapping[str, Any]) -> str:
    return (
        "Feature selectors and classifiers were compared as in Meenachi and Ramakrishnan (2018), "
        f"by stratified {settings['folds']}-fold cross-validation. In the nested protocol, "
        f"repeated {settings['repeats']} times, imputation, scaling and selection were learned "
        "from the training folds alone. Accuracy was pooled over the folds, and other rates are "
        "unweighted means over the classes."
    )
