from pathlib import Path

from roughmaw.io.files import Drafts
from roughmaw.panels.results import find_panel, write_results
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]), Drafts() as drafts:
    study = find_panel(**snakemake.params.entry, threads=snakemake.threads)
    write_results(study, Path(snakemake.output.model).parent, drafts)
    study.save(drafts.of(snakemake.output.study))
