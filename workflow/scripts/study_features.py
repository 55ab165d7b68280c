from roughmaw.runs.study_job import study_job
from roughmaw.studies.steps.features import find_features

with study_job(snakemake) as work:
    find_features(work)
