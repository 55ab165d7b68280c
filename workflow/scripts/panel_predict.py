from roughmaw.panels.predict import write_predictions
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]):
    model, table = snakemake.input.model, snakemake.input.table
    write_predictions(model, table, snakemake.output[0], ct=snakemake.params.ct)
