"""From a study's reads and metadata to its tables and report, in one call."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from roughmaw.io.files import Drafts, PathLike
from roughmaw.reads.rank_tables import rank_table_paths
from roughmaw.studies.community import FeatureTable, Names
from roughmaw.studies.files import RANK_TABLES, RESULTS
from roughmaw.studies.findings.results import Findings
from roughmaw.studies.folder import check_folder, rewriting
from roughmaw.studies.settings import StudySettings
from roughmaw.studies.steps.features import feature_finder, find_features
from roughmaw.studies.steps.findings import compare_samples, open_metadata
from roughmaw.studies.steps.names import assign_taxonomy, references_of
from roughmaw.studies.steps.report import summary, write_report
from roughmaw.studies.steps.tree import grow_tree
from roughmaw.studies.steps.work import Work

STEPS = (find_features, assign_taxonomy, grow_tree, compare_samples, write_report)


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
    primers: str | Sequence[str | None] | None = None,
    length: int | str | Sequence[int] | None = None,
    denoiser: str | None = None,
    blanks: str | Sequence[str] = (),
    depth: int | str | None = None,
    baseline: str | None = None,
    threads: int | None = None,
) -> Study:
    """Take a 16S study from its reads to features, taxonomy, diversity, tests and a report.

    This is what `roughmaw study` does. A setting that is left out is inferred, and `decisions.tsv`
    says how. A second run into `output` reads only the samples that are new or changed.

    Parameters
    ----------
    reads
        Files or folders of reads, or a sample sheet. With `counts`, the FASTA file of its ASVs.
    output
        The folder for the report and the tables.
    metadata
        A sheet with a row for each sample.
    compare, groups
        Its column to compare by, and its column of subjects. "none" takes no column.
    counts
        A count table of ASVs that another program found.
    reference, taxonomy
        "rdp19", "gold", a saved index or a FASTA file; and a table of that file's lineages.
    species
        "refseq", a FASTA file with binomials, or "none".
    exclude
        Taxa to leave out of the comparisons.
    primers
        The forward and the reverse one, from 5' to 3' or by a name such as "515F"; or "none".
    length
        The truncation length of every read; two for mates that do not overlap; or "none".
    denoiser
        "asvs", or "pools" for noisy reads.
    blanks
        The blanks, each as "COLUMN=VALUE" or "sample=NAME"; or "none".
    depth
        The reads to draw from each sample. Samples with fewer are not compared.
    baseline
        The class that changes are measured from.
    threads
        All cores by default. No result depends on it.

    Returns
    -------
    Study
        Its `summary` has the sentences that open the report.

    Examples
    --------
    >>> study = run_study("run1", "study", metadata="mice.csv", compare="diet")  # doctest: +SKIP
    >>> print(*study.summary, sep="\\n")  # doctest: +SKIP
    """
    settings = StudySettings.of(
        reads=reads,
        counts=counts,
        primers=primers,
        length=length,
        denoiser=denoiser,
        reference=reference,
        taxonomy=taxonomy,
        species=species,
        exclude=exclude,
        metadata=metadata,
        compare=compare,
        groups=groups,
        blanks=blanks,
        depth=depth,
        baseline=baseline,
    )
    work = Work(settings, Path(output), Drafts(), threads)
    with rewriting(work.folder, _checked_outputs(work), work.drafts):
        for step in STEPS:
            step(work)
    return Study(work.take(FeatureTable), work.take(Names), work.take(Findings), summary(work))


def _checked_outputs(work: Work) -> list[str]:
    """The files to be written. Whatever can be refused is, before the reads are gone through."""
    settings = work.settings
    references = (settings.reference, settings.taxonomy, settings.species)
    inputs = [*settings.reads, settings.metadata, settings.counts, *references]
    check_folder(work.folder, RESULTS, inputs)
    work.once(open_metadata, work.once(feature_finder).sample_names())
    ranks = work.once(references_of).ranks
    rank_tables = list(map(str, rank_table_paths(Path(RANK_TABLES), ranks)))
    check_folder(work.folder, rank_tables, inputs)
    return [*RESULTS, *rank_tables]
