# Each panel's files and settings, as its rules ask for them.

from roughmaw.decisions import DECISIONS_FILE
from roughmaw.panels.files import FIGURES, MODEL_FILE, PAGE, TABLES

PANELS = config["panels"]
PANEL_TABLES = {name: users_files(entry["table"]) for name, entry in PANELS.items()}
PANEL_LABELS = {name: label_files(entry["labels"]) for name, entry in PANELS.items()}
PREDICTED = {
    name: users_files(entry["predict"]) for name, entry in PANELS.items() if entry.get("predict")
}
GENE_LISTS = {name: users_files(entry.get("genes")) for name, entry in PANELS.items()}
VALIDATED = {
    name: {"labels": entry["labels"], "ct": False, **entry["validate"]}
    for name, entry in PANELS.items()
    if entry.get("validate")
}
VALIDATION_FILES = {
    name: [*users_files(cohort["table"]), *label_files(cohort["labels"])]
    for name, cohort in VALIDATED.items()
}
PANEL_SECTIONS = [
    f"results/panels/{name}/{file}"
    for name in PANELS
    for file in ["section.json", *["validation.json"] * (name in VALIDATED)]
]
PANEL_OUTPUTS = [
    *expand("results/panels/{panel}/{page}", panel=PANELS, page=PAGE),
    *expand("results/panels/{panel}/predictions.tsv", panel=PREDICTED),
    *expand("results/panels/{panel}/validation.html", panel=VALIDATED),
]


def panel_files(*files):
    """Outputs in a panel's folder that Snakemake's own report also shows."""
    shown = lambda file: report(
        f"results/panels/{{panel}}/{file}",
        category="Gene panels",
        labels={"panel": "{panel}", "file": file},
    )
    return list(map(shown, files))
