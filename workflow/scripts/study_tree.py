from roughmaw.runs.study_job import study_job
from roughmaw.studies.steps.tree import grow_tree

with study_job(snakemake) as work:
    grow_tree(work)
