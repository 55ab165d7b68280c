from roughmaw.io.reads.sequences import read_sequences
from roughmaw.io.tsv import write_tsv
from roughmaw.papers.bacteria.taxa import Taxa
from roughmaw.papers.bacteria.times import time_classifiers
from roughmaw.runs.job import workflow_job
from roughmaw.validation.folds import shuffled_folds

with workflow_job(snakemake.log[0]):
    taxa = Taxa.load(snakemake.input.taxa)
    fold_of = shuffled_folds(taxa.size, **snakemake.params.folds)
    sequences = [record.sequence for record in read_sequences(snakemake.input.sequences)]
    times = time_classifiers(sequences, taxa, fold_of, **snakemake.params.settings)
    times.insert(0, "dataset", snakemake.wildcards.dataset)
    write_tsv(times, snakemake.output[0], "%.4f")
