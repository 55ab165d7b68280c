"""A study's report as one self-contained page."""

from roughmaw.io.files import PathLike
from roughmaw.report.decisions import add_decisions
from roughmaw.report.page import write_page
from roughmaw.report.section import Section
from roughmaw.report.style import house_style
from roughmaw.studies.community import FeatureTable, Names
from roughmaw.studies.findings.results import Findings
from roughmaw.studies.report.comparison import diversity_section, panel_section, taxa_section
from roughmaw.studies.report.composition import composition_section
from roughmaw.studies.report.methods import findings_methods
from roughmaw.studies.report.samples import samples_section
from roughmaw.studies.report.summary import headline


@house_style()
def write_study_report(
    findings: Findings, table: FeatureTable, names: Names, path: PathLike
) -> None:
    methods = " ".join(
        filter(None, [table.methods, names.methods, findings_methods(findings, table)])
    )
    opening = Section("Findings", methods, names.datasets)
    opening.bullets(headline(findings, table, names))
    if cautions := [*names.remarks, *findings.metadata.notes]:
        opening.heading("To bear in mind")
        opening.bullets(cautions)
    sections = [
        opening,
        samples_section(findings, table, names),
        composition_section(findings, table, names),
        diversity_section(findings, table),
    ]
    if comparison := findings.comparison:
        sections += [taxa_section(findings, comparison, table, names), panel_section(comparison)]
    sections.append(Section("Settings"))
    add_decisions(sections[-1], findings.decisions)
    write_page("16S study", sections, path)
