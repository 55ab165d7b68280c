from roughmaw.runs.study_job import study_job
from roughmaw.studies.steps.findings import compare_samples

with study_job(snakemake) as work:
    compare_samples(work)
