from roughmaw.report.section import Section
from roughmaw.runs.study_job import study_job
from roughmaw.studies.steps.report import summary, write_report

with study_job(snakemake) as work:
    write_report(work)
    section = Section(f"Study {snakemake.wildcards.study}")
    section.bullets(summary(work))
    section.text(f"Its whole report is {snakemake.output[0]}.")
    section.save(snakemake.output.section)
