from roughmaw.errors import logged_to
from roughmaw.report.section import Section
from roughmaw.studies.community import FeatureTable, Names
from roughmaw.studies.findings.analysis import Findings
from roughmaw.studies.report.page import write_study_report
from roughmaw.studies.report.summary import headline

with logged_to(snakemake.log[0]):
    findings, page = Findings.load(snakemake.input.findings), snakemake.output[0]
    table, names = FeatureTable.load(snakemake.input.features), Names.load(snakemake.input.names)
    write_study_report(findings, table, names, page)
    section = Section(f"Study {snakemake.wildcards.study}")
    section.bullets(headline(findings, table, names))
    section.text(f"Its whole report is {page}.")
    section.save(snakemake.output.section)
