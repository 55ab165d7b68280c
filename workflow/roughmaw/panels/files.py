"""The names of a panel's files. The workflow needs them before it loads any heavy library."""

MODEL_FILE = "model.zip"
PAGE = "report.html"
FIGURES = ("heat_map.svg", "panel_sizes.svg", "roc.svg", "genes.svg", "samples.svg")
TABLES = (
    "panel.tsv", "performance.tsv", "class_rates.tsv", "confusion.tsv", "panel_sizes.tsv",
    "held_out.tsv",
)  # fmt: skip
