from roughmaw.io.matrix import write_strips
from roughmaw.io.reads.sequences import read_sequences
from roughmaw.runs.job import workflow_job
from roughmaw.words.qgrams import euclidean_strips, qgram_counts

with workflow_job(snakemake.log[0]):
    sequences = [record.sequence for record in read_sequences(snakemake.input[0])]
    strips = euclidean_strips(qgram_counts(sequences, snakemake.params.q))
    write_strips(strips, (len(sequences), len(sequences)), snakemake.output[0])
