from pathlib import Path

from roughmaw.io.files import Drafts
from roughmaw.panels.evaluation.study import PanelStudy
from roughmaw.panels.report.section import write_report
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]), Drafts() as drafts:
    study = PanelStudy.load(snakemake.input.study, snakemake.input.model)
    folder = Path(snakemake.output.page).parent
    section = write_report(study, snakemake.wildcards.panel, folder, drafts)
    section.save(drafts.of(snakemake.output.section))
