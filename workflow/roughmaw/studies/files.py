"""A study's files, by name. The workflow reads this, so it imports no library."""

from roughmaw.decisions import DECISIONS_FILE

METRICS = {
    "bray_curtis": "Bray–Curtis",
    "jaccard": "Jaccard",
    "weighted_unifrac": "weighted UniFrac",
    "unweighted_unifrac": "unweighted UniFrac",
}

FINDINGS_FILES: tuple[str, ...] = (
    "samples.tsv",
    "tests.tsv",
    "differential.tsv",
    "taxa_panel.tsv",
    "ranks.tsv",
    "study.biom",
    DECISIONS_FILE,
    *(f"distances/{metric}.tsv" for metric in METRICS),
)

FEATURE_SEQUENCES, FEATURE_COUNTS = "features.fasta", "features.tsv"
TAXONOMY, TREE, REPORT = "taxonomy.tsv", "tree.nwk", "report.html"
RESULTS = (FEATURE_SEQUENCES, FEATURE_COUNTS, TAXONOMY, TREE, *FINDINGS_FILES, REPORT)

RANK_TABLES, INTERMEDIATE = "counts", "intermediate"  # folders


def handed_on(kind: str) -> str:
    """The file in which one rule of the workflow leaves the next a result, by its class's name."""
    return f"{INTERMEDIATE}/{kind}.bin"
