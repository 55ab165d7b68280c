from roughmaw.report.page import write_page
from roughmaw.report.section import Section
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]):
    sections = [Section.load(path) for path in snakemake.input]
    write_page("roughmaw report", sections, snakemake.output[0], snakemake.params.missing)
