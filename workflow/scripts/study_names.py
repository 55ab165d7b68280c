from pathlib import Path

from roughmaw.reads.rank_tables import list_rank_tables
from roughmaw.runs.study_job import study_job
from roughmaw.studies.steps.names import assign_taxonomy, references_of

with study_job(snakemake) as work:
    list_rank_tables(Path(snakemake.output.tables), work.once(references_of).ranks, work.drafts)
    assign_taxonomy(work)
