from roughmaw.io.reads.sequences import read_sequences
from roughmaw.io.tsv import write_tsv
from roughmaw.papers.bacteria.protocol import labelled
from roughmaw.papers.bacteria.rdp import cross_validate_rdp
from roughmaw.papers.bacteria.taxa import Taxa
from roughmaw.runs.job import workflow_job
from roughmaw.validation.folds import shuffled_folds

with workflow_job(snakemake.log[0]):
    taxa = Taxa.load(snakemake.input.taxa)
    fold_of = shuffled_folds(taxa.size, **snakemake.params.folds)
    sequences = [record.sequence for record in read_sequences(snakemake.input.sequences)]
    tables = {"none": cross_validate_rdp(sequences, taxa, fold_of)}
    write_tsv(labelled(tables, snakemake.wildcards.dataset, classifier="rdp"), snakemake.output[0])
