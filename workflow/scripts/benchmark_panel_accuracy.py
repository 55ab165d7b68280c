from roughmaw.benchmarks.panel_accuracy import side_by_side
from roughmaw.io.tsv import read_tsv, write_tsv
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]):
    write_tsv(side_by_side(read_tsv(*snakemake.input)), snakemake.output[0])
