"""From a study's reads and metadata to its tables and report, in one call."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from roughmaw.io.files import PathLike, write_text
from roughmaw.io.sheets.read_files import sheet_among
from roughmaw.reads.rank_tables import rank_table_paths
from roughmaw.studies import tree
from roughmaw.studies.community import FeatureTable, Names
from roughmaw.studies.features import given_features, kept_features, write_features
from roughmaw.studies.files import INTERMEDIATE, RANK_TABLES, REPORT, RESULTS, TREE
from roughmaw.studies.findings.analysis import Findings, analyse
from roughmaw.studies.findings.files import write_findings
from roughmaw.studies.folder import check_folder, rewriting
from roughmaw.studies.intermediates import kept, place_for
from roughmaw.studies.metadata import read_metadata
from roughmaw.studies.naming import name_features, open_references
from roughmaw.studies.report.page import write_study_report
from roughmaw.studies.report.summary import headline
from roughmaw.studies.samples import study_samples


class Study(NamedTuple):
    features: FeatureTable
    names: Names
    findings: Findings
    summary: list[str]  # the sentences that open the report


def run_study(
    reads: PathLike | Sequence[PathLike],
    output: PathLike,
    *,
    metadata: PathLike | None = None,
    compare: str | None = None,
    groups: str | None = None,
    counts: PathLike | None = None,
    reference: PathLike = "rdp19",
    taxonomy: PathLike | None = None,
    species: PathLike | None = None,
    exclude: Sequence[str] = (),
    threads: int | None = None,
) -> Study:
    """What `roughmaw study` does. A second run into `output` reads only new or changed samples."""
    paths = [reads] if isinstance(reads, str | os.PathLike) else list(reads)
    folder, work = Path(output), Path(output, INTERMEDIATE)
    inputs = [*paths, metadata, counts, reference, taxonomy, species]
    check_folder(folder, RESULTS, inputs)

    # Whatever can be refused is, before the reads are gone through.
    given = given_features(counts, paths) if counts else None
    samples = [] if given else study_samples(paths)
    sample_names = given.samples if given else [sample.name for sample in samples]
    sheet = metadata or (None if given else sheet_among(paths))
    about = read_metadata(sheet, sample_names, compare, groups)
    references = open_references(reference, taxonomy, species, threads)
    rank_tables = list(map(str, rank_table_paths(Path(RANK_TABLES), references.ranks)))
    check_folder(folder, rank_tables, inputs)

    table = given or kept_features(samples, work, threads)
    newick = _tree(table, work, threads)
    with rewriting(folder, [*RESULTS, *rank_tables]) as drafts:
        write_features(table, folder, drafts)
        drafts.of(folder / TREE).write_text(newick, encoding="utf-8")
        names = name_features(table, references, exclude, folder, drafts, threads)
        findings = analyse(table, names, newick, about, exclude, threads)
        write_findings(findings, table, names, folder, drafts)
        write_study_report(findings, table, names, drafts.of(folder / REPORT))
    return Study(table, names, findings, headline(findings, table, names))


def _tree(table: FeatureTable, work: Path, threads: int | None) -> str:
    path = place_for(work, ".tree", [*table.ids, *table.sequences], tree.__file__)
    kept(path, lambda path: write_text(tree.build_tree(table, threads), path))
    return path.read_text(encoding="utf-8")
