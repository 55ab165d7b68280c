from pathlib import Path
from tempfile import TemporaryDirectory

from roughmaw.benchmarks.measure import write_comparisons
from roughmaw.benchmarks.scale import Scale
from roughmaw.io.references.reader import read_reference
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]), TemporaryDirectory() as folder:
    scale = Scale(read_reference("rdp19"), Path(folder), snakemake.threads)
    write_comparisons(list(getattr(scale, snakemake.wildcards.job)()), snakemake.output[0])
