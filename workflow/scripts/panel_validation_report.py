from roughmaw.io.files import Drafts
from roughmaw.panels.report.validation import read_predictions, write_validation
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]), Drafts() as drafts:
    files = drafts.of(snakemake.output.page), drafts.of(snakemake.output.rates)
    predictions = read_predictions(snakemake.input[0])
    section = write_validation(predictions, snakemake.wildcards.panel, *files)
    section.save(drafts.of(snakemake.output.section))
