import numpy as np

from roughmaw.io.files import atomic_path
from roughmaw.io.reads.sequences import read_sequences
from roughmaw.runs.job import workflow_job
from roughmaw.words.smaw import SmawIndex

with workflow_job(snakemake.log[0]):
    sequences = [record.sequence for record in read_sequences(snakemake.input[0])]
    index = SmawIndex.build(sequences, snakemake.params.ambiguous, snakemake.threads)
    with atomic_path(snakemake.output[0]) as draft:
        np.savez(draft, **index._asdict())
