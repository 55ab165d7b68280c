from roughmaw.benchmarks.measure import write_comparisons
from roughmaw.benchmarks.papers import compare_cfs, compare_distance, compare_frnn
from roughmaw.io.table import Table
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]):
    names, files = snakemake.params.datasets, snakemake.input
    comparisons = [
        compare_distance(names["distance"], files.distance, snakemake.threads),
        compare_cfs(names["cfs"], Table.load(files.cfs)),
        compare_frnn(names["frnn"], Table.load(files.frnn)),
    ]
    write_comparisons(comparisons, snakemake.output[0])
