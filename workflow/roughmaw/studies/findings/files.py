"""The findings as tables, and the study in the forms that other tools load."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from roughmaw.decisions import DECISIONS_FILE, Decision
from roughmaw.io.files import Drafts
from roughmaw.io.references.lineages import spell
from roughmaw.io.tsv import write_rows
from roughmaw.studies.community import FeatureTable, Names
from roughmaw.studies.files import METRICS
from roughmaw.studies.findings.differential import Difference
from roughmaw.studies.findings.diversity import ALPHA_MEASURES
from roughmaw.studies.findings.results import DiversityTest, Findings
from roughmaw.studies.findings.taxa import feature_names

Rows = Iterable[Iterable[Any]]

_PANEL_COLUMNS = ("rank", "taxon", "marks", "direction", "chosen_percent")


def write_findings(
    findings: Findings, table: FeatureTable, names: Names, folder: Path, drafts: Drafts
) -> None:
    """Write every one of `FINDINGS_FILES`. A table with nothing to say has only its header."""
    columns, comparison = _sample_columns(findings, table), findings.comparison
    tables: dict[str, Rows] = {
        "samples.tsv": [columns, *zip(*columns.values(), strict=True)],
        "tests.tsv": [DiversityTest._fields, *(comparison.tests if comparison else [])],
        "differential.tsv": _differences(findings, table, names),
        "taxa_panel.tsv": _panel(findings),
        "ranks.tsv": _ranks(table, names),
        DECISIONS_FILE: [Decision._fields, *findings.decisions],
    }
    tables |= {f"distances/{name}.tsv": _distances(findings, table, name) for name in METRICS}
    for name, rows in tables.items():
        write_rows(rows, drafts.of(folder / name))
    biom = json.dumps(_biom(findings, table, names), separators=(",", ":"))
    drafts.of(folder / "study.biom").write_text(biom, encoding="utf-8")


def _sample_columns(findings: Findings, table: FeatureTable) -> dict[str, Sequence[Any]]:
    """Reads through each step, alpha diversity, why a sample was not compared, and its metadata."""
    columns: dict[str, Sequence[Any]] = {"sample": table.samples, **table.steps}
    columns["left_out"] = (table.counts.sum(axis=0) - findings.reads).tolist()
    columns["analysed"] = findings.reads.tolist()
    for measure in ALPHA_MEASURES:
        values = dict(zip(findings.rarefied, findings.alpha.get(measure, ()), strict=True))
        columns[measure] = [values.get(sample) for sample in range(len(table.samples))]
    columns["note"] = findings.sample_notes()
    for name, cells in findings.metadata.columns.items():
        columns[f"metadata_{name}" if name in columns else name] = cells
    return columns


def _differences(findings: Findings, table: FeatureTable, names: Names) -> Iterator[Sequence[Any]]:
    name_of = dict(zip(table.ids, feature_names(names), strict=True))
    yield (*Difference._fields, "name")
    for row in findings.comparison.differences if findings.comparison else []:
        yield (*row, name_of[row.taxon] if row.rank == table.kind else row.taxon)


def _panel(findings: Findings) -> Iterator[Sequence[Any]]:
    yield _PANEL_COLUMNS
    if panel := findings.comparison and findings.comparison.panel:
        for taxon in panel.taxa:
            yield [panel.rank, *(taxon[column] for column in _PANEL_COLUMNS[1:])]


def _ranks(table: FeatureTable, names: Names) -> Iterator[Sequence[str]]:
    """A column for each rank, as phyloseq's `tax_table` has."""
    ranks, lineages = names.ranked_lineages()
    yield ["Feature ID", *map(str.capitalize, ranks)]
    for feature, lineage in zip(table.ids, lineages, strict=True):
        yield [feature, *lineage, *[""] * (len(ranks) - len(lineage))]


def _distances(findings: Findings, table: FeatureTable, metric: str) -> Iterator[Sequence[Any]]:
    """With an empty corner, as scikit-bio and QIIME 2 read it."""
    samples = [table.samples[sample] for sample in findings.rarefied]
    yield ["", *samples]
    for sample, row in zip(samples, findings.distances.get(metric, ()), strict=True):
        yield [sample, *row.tolist()]


def _biom(findings: Findings, table: FeatureTable, names: Names) -> dict[str, Any]:
    """BIOM 1.0, which is JSON: phyloseq needs no HDF5 for it, and runs give the same bytes."""
    ranks, lineages = names.ranked_lineages()
    padded = ((*lineage, *[""] * len(ranks)) for lineage in lineages)
    columns, counts = findings.metadata.columns, table.counts.tocsr().tocoo()
    return {
        "id": None,
        "format": "Biological Observation Matrix 1.0.0",
        "format_url": "http://biom-format.org",
        "type": "OTU table",
        "generated_by": "roughmaw",
        "date": "1970-01-01T00:00:00",
        "matrix_type": "sparse",
        "matrix_element_type": "int",
        "shape": counts.shape,
        "rows": [
            {"id": feature, "metadata": {"taxonomy": spell(lineage, ranks)}}
            for feature, lineage in zip(table.ids, padded, strict=True)
        ],
        "columns": [
            {"id": name, "metadata": {key: cells[place] for key, cells in columns.items()} or None}
            for place, name in enumerate(table.samples)
        ],
        "data": list(zip(*(a.tolist() for a in (*counts.coords, counts.data)), strict=True)),
    }
