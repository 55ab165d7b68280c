import numpy as np

from roughmaw.io.matrix import write_strips
from roughmaw.runs.job import workflow_job
from roughmaw.words.smaw import SmawIndex

with workflow_job(snakemake.log[0]):
    index = SmawIndex(**np.load(snakemake.input[0]))
    shard, shards = int(snakemake.wildcards.shard), int(snakemake.wildcards.shards)
    start, stop = index.size * (shard - 1) // shards, index.size * shard // shards
    strips = index.strips(start, stop, snakemake.threads)
    write_strips(strips, (stop - start, index.size), snakemake.output[0])
