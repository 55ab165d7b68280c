from roughmaw.io.tsv import write_tsv
from roughmaw.panels.predict import predict_samples
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]):
    predictions = predict_samples(snakemake.input.model, **snakemake.params.cohort)
    write_tsv(predictions, snakemake.output[0], "%.4f")
