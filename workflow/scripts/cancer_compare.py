from roughmaw.io.table import Table
from roughmaw.io.tsv import write_tsv
from roughmaw.papers.cancer.protocol import Comparison
from roughmaw.papers.cancer.tables import fold_times
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]):
    comparison = Comparison(**snakemake.params.search)
    repeat, fold = int(snakemake.wildcards.repeat) - 1, snakemake.wildcards.fold
    only_fold = None if fold == "all" else int(fold)
    predictions = comparison.run(Table.load(snakemake.input[0]), repeat, only_fold)
    predictions.insert(0, "dataset", snakemake.wildcards.dataset)
    write_tsv(predictions.drop(columns="seconds"), snakemake.output.predictions)
    write_tsv(fold_times(predictions), snakemake.output.times, "%.5f")
