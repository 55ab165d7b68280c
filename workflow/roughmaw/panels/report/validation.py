"""How a saved panel did on a cohort whose classes are known."""

from pathlib import Path

import numpy as np
import pandas as pd

from roughmaw.errors import logger
from roughmaw.io.tsv import as_text, read_tsv, write_tsv
from roughmaw.panels.evaluation.rates import (
    UNASSIGNED,
    class_table,
    confusion_table,
    rates,
    with_fine_risks,
)
from roughmaw.panels.report.results import add_results, in_words, with_interval
from roughmaw.report.page import write_page
from roughmaw.report.section import Section
from roughmaw.report.style import house_style


def read_predictions(path: Path) -> pd.DataFrame:
    """A table that `predict` wrote, with its classes spelt as in its headings."""
    table = read_tsv(path, dtype=dict.fromkeys(["sample", "predicted", "note", "class"], str))
    spelling = {as_text(name): name for name in _classes(table)}
    table[["predicted", "class"]] = table[["predicted", "class"]].replace(spelling)
    return table.fillna({"note": "", "class": ""})


@house_style()
def write_validation(predictions: pd.DataFrame, name: str, page: Path, table: Path) -> Section:
    """`predictions` is from `predict_samples` with labels. `table` gets the overall rates."""
    classes = _classes(predictions)
    scored = predictions[predictions["class"].isin(classes)]
    code_of = {UNASSIGNED: len(classes)} | {name: code for code, name in enumerate(classes)}
    codes, calls = (scored[column].map(code_of).to_numpy(int) for column in ("class", "predicted"))
    risks = scored[[f"p({name})" for name in classes]].fillna(1 / len(classes)).to_numpy()[None]
    shares = np.broadcast_to(np.bincount(codes, minlength=len(classes)) / len(codes), risks.shape)
    performance = pd.DataFrame(
        [
            {"method": "panel", **rates(risks, risks, calls[None], codes[None])},
            {"method": "majority class", **rates(shares, shares, shares.argmax(2), codes[None])},
        ]
    )
    headline = _headline(performance, codes)
    logger.info("%s", headline)

    section = Section(
        f"Panel validation: {name}",
        f"The saved panel was applied with roughmaw to {len(codes)} labelled samples ({name}), "
        "whose labels had no part in the calls. An unassigned sample counts as wrong, at even "
        "odds. Intervals are Wilson's, and Newcombe's for the AUC.",
    )
    section.text(headline)
    notes = predictions["note"].value_counts().drop("", errors="ignore")
    remarks = {
        **notes,
        "no label, or one that the panel never learned, so not scored": len(predictions)
        - len(scored),
    }
    section.bullets(
        [
            f"{count} of {len(predictions)} samples: {note}"
            for note, count in remarks.items()
            if count
        ]
    )
    class_rates = class_table(classes, codes, calls)
    add_results(section, performance, class_rates, confusion_table(classes, codes, calls), scored)
    shown = in_words(predictions.drop(columns="probability"))
    section.table(shown, "predictions", "Each sample's call and risks.", folded=True)
    write_page("Panel validation", [section], page)
    write_tsv(with_fine_risks(performance), table)
    return section


def _classes(predictions: pd.DataFrame) -> list[str]:
    return [column[2:-1] for column in predictions.columns if column.startswith("p(")]


def _headline(performance: pd.DataFrame, codes: np.ndarray) -> str:
    panel, chance = performance.to_dict("records")
    balanced = with_interval(
        panel["balanced_accuracy"], panel["balanced_low"], panel["balanced_high"]
    )
    if not np.ptp(codes):
        return f"All {len(codes)} labelled samples are of one class, and {balanced}% are called so."
    text = (
        f"On {len(codes)} new samples, in percent with 95% intervals, the panel has an AUC of "
        f"{with_interval(panel['auc'], panel['auc_low'], panel['auc_high'])} and a balanced "
        f"accuracy of {balanced}."
    )
    if panel["auc_low"] <= chance["auc"] and panel["balanced_low"] <= chance["balanced_accuracy"]:
        text += " That is not clearly better than chance."
    return text
