"""The report's section on the cancer paper's comparison."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from roughmaw.io.files import PathLike
from roughmaw.papers.cancer import figures as draw
from roughmaw.papers.cancer.claims import KEY, RATES, Cells, published_cells
from roughmaw.papers.cancer.observations import observations
from roughmaw.papers.labels import LABELS
from roughmaw.papers.published import cancer_table
from roughmaw.report.section import Section
from roughmaw.report.style import house_style

_BESIDE = "Published figures are in brackets."
_CONTROL_COLUMNS = {
    "gsfr_accuracy": "GSFR",
    "random_accuracy": "random: mean",
    "random_sd": "random: sd",
    "percent_beaten": "% of them that GSFR beats",
}


@house_style()
def cancer_section(
    tables: Mapping[str, pd.DataFrame], settings: Mapping[str, Any], figures: Mapping[str, PathLike]
) -> Section:
    """`tables` holds accuracy, times, datasets, generations, random_subsets and control."""
    accuracy, shapes = tables["accuracy"], tables["datasets"]
    section = Section("Cancer", _methods(settings), shapes["dataset"].tolist())
    cells = Cells(accuracy)
    section.text(_introduction(shapes, cells.datasets, settings))
    if cells.datasets:
        section.heading("What the numbers show")
        section.bullets(list(observations(accuracy, shapes, tables["generations"])))
        section.figure(
            draw.agreement(cells),
            figures["agreement"],
            "Measured minus published accuracy, in the paper's own protocol. Pale cells agree; "
            "blue ones are lower than published and red ones higher.",
        )
        section.figure(
            draw.measured_against_published(accuracy, published_cells()),
            figures["scatter"],
            "Every accuracy of the paper's Tables 3 and 4. One that reproduces lies on the line.",
        )
    section.heading("Selection")
    section.figure(
        draw.search(tables["generations"], tables["random_subsets"]),
        figures["search"],
        "GSFR's search, run on past its early stop. Where a few random features already reach "
        "fitness 1 (right), the best fitness cannot rise (left) and only size decides (middle).",
    )
    section.table(
        tables["control"].rename(columns=_CONTROL_COLUMNS),
        "cancer_control",
        "Does GSFR beat chance? FRNN's accuracy (%) on its subset, and on random subsets of the "
        "same size and the same folds. A selector that works beats nearly all of them.",
    )
    by_selector = accuracy.query("classifier == 'frnn' or selector == 'panel'")
    section.figure(
        draw.selectors(by_selector),
        figures["selectors"],
        "Each selector with FRNN; roughmaw's Panel, which is beyond the paper, with its own "
        "classifier. The line is the optimism of selecting on all samples. A selector that works "
        "has its filled dot to the right of Random's.",
    )
    section.heading("The paper's tables")
    _add_tables(section, accuracy, tables["times"], shapes)
    return section


def _add_tables(
    section: Section, accuracy: pd.DataFrame, times: pd.DataFrame, shapes: pd.DataFrame
) -> None:
    sizes = shapes.merge(cancer_table(1), on="dataset", how="left", suffixes=("", "_paper"))
    section.table(
        sizes[["dataset"]].assign(**{m: _beside(sizes, m, 0) for m in shapes.columns[1:]}),
        "cancer_table1",
        f"The data sets (the paper's Table 1). {_BESIDE}",
    )
    rows = accuracy.merge(times, how="left")
    rows = rows.merge(published_cells(), on=KEY, how="left", suffixes=("", "_paper"))
    by_selector = rows.query("classifier == 'frnn' or selector == 'panel'")
    by_classifier = rows.query("selector in ['none', 'gsfr']")
    published = "protocol == 'published'"
    section.table(
        _wide(by_selector.query(published), "features", ["dataset"], "selector", 0),
        "cancer_table2",
        f"Features kept (Table 2). {_BESIDE}",
    )
    for protocol, at_protocol in by_classifier.groupby("protocol", sort=False):
        section.table(
            _wide(at_protocol, "accuracy", ["dataset", "selector"], "classifier", 2),
            f"cancer_table3_{protocol}",
            f"Accuracy (%) with and without GSFR (Table 3), protocol “{protocol}”. {_BESIDE}",
            folded=protocol != "published",
        )
    section.table(
        _wide(by_classifier.query(published), "seconds", ["dataset", "selector"], "classifier", 3),
        "cancer_table3_seconds",
        f"CPU seconds to train and predict one fold (Table 3). {_BESIDE} They are from another "
        "machine and program.",
        folded=True,
    )
    for protocol, at_protocol in by_selector.groupby("protocol", sort=False):
        rates = {m: _beside(at_protocol, m, 2) for m in [*RATES, "accuracy"]}
        section.table(
            at_protocol[["dataset", "selector"]].assign(
                selector=at_protocol["selector"].map(LABELS), **rates, sd=at_protocol["sd"]
            ),
            f"cancer_table4_{protocol}",
            f"Selectors with FRNN (Table 4), protocol “{protocol}”, in percent. Rates are means "
            f"over the classes of pooled predictions. {_BESIDE}",
            folded=True,
        )


def _beside(rows: pd.DataFrame, measure: str, digits: int) -> pd.Series:
    paper = rows[f"{measure}_paper"].map(" ({:g})".format, na_action="ignore")
    return rows[measure].map(f"{{:.{digits}f}}".format) + paper.astype("string").fillna("")


def _wide(
    rows: pd.DataFrame, measure: str, index: list[str], columns: str, digits: int
) -> pd.DataFrame:
    cells = rows.assign(
        cell=_beside(rows, measure, digits), **{key: rows[key].map(LABELS) for key in KEY[1:]}
    )
    return cells.pivot_table("cell", index, columns, aggfunc="first", sort=False).reset_index()


def _introduction(shapes: pd.DataFrame, in_paper: list[str], settings: Mapping[str, Any]) -> str:
    text = (
        "Protocol “published” selects features once on all samples and then cross-validates, as "
        "the paper does, so its test folds have helped to choose the features. “Nested” selects "
        f"inside each training fold, in {settings['repeats']} repeat(s), and is the one to trust. "
        "“Test” trains on the whole table and predicts a separate test file, where there is one."
    )
    if beyond := [name for name in shapes["dataset"] if name not in in_paper]:
        text += f" These data sets are beyond the paper: {', '.join(beyond)}."
    most = settings["max_scored_rows"]
    if large := shapes.loc[shapes["samples"] > most, "dataset"].tolist():
        text += (
            f" On {', '.join(large)}, GSFR, CFS, CSE, WSE and PCA were fitted to a seeded sample "
            f"of at most {most:,} training rows; the classifiers were given all."
        )
    return text


def _methods(settings: Mapping[str, Any]) -> str:
    return (
        "Feature selectors and classifiers were compared as in Meenachi and Ramakrishnan (2018), "
        f"by stratified {settings['folds']}-fold cross-validation. In the nested protocol, "
        f"repeated {settings['repeats']} times, imputation, scaling and selection were learned "
        "from the training folds alone. Accuracy was pooled over the folds, and other rates are "
        "unweighted means over the classes."
    )
