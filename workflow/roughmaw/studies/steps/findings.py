"""From counts, names, the tree and the metadata to diversity and tests."""

from roughmaw.studies.community import FeatureTable, Names, Tree
from roughmaw.studies.findings.analysis import analyse
from roughmaw.studies.findings.blanks import named_blanks
from roughmaw.studies.findings.design import named_class
from roughmaw.studies.findings.files import write_findings
from roughmaw.studies.metadata import Metadata, read_metadata
from roughmaw.studies.steps.work import Work


def open_metadata(work: Work, samples: list[str]) -> Metadata:
    """Whatever the settings name in it is checked too."""
    settings = work.settings
    metadata = read_metadata(settings.sheet(), samples, settings.compare, settings.groups)
    named_blanks(settings.blanks or (), samples, metadata)
    if settings.baseline:
        named_class(settings.baseline, metadata)
    return metadata


def compare_samples(work: Work) -> None:
    table, names, tree = work.take(FeatureTable), work.take(Names), work.take(Tree)
    metadata = work.once(open_metadata, table.samples)
    findings = analyse(table, names, tree.newick, metadata, work.settings, work.threads)
    write_findings(findings, table, names, work.folder, work.drafts)
    work.hand_on(findings)
