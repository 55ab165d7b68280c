from roughmaw.io.tsv import read_tsv, write_tsv
from roughmaw.papers.cancer.tables import accuracy_table, time_table
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]):
    names = dict.fromkeys(["dataset", "truth", "predicted"], str)
    predictions = read_tsv(*snakemake.input.predictions, dtype=names)
    write_tsv(accuracy_table(predictions), snakemake.output.accuracy)
    write_tsv(
        time_table(read_tsv(*snakemake.input.times, dtype=names)), snakemake.output.times, "%.4f"
    )
