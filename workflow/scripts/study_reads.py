from pathlib import Path

from roughmaw.compute.process import tune_process
from roughmaw.errors import logged_to
from roughmaw.studies.samples import store_amplicons, study_samples

tune_process()
with logged_to(snakemake.log[0]):
    samples = study_samples(snakemake.params.entry["reads"])
    share = samples[int(snakemake.wildcards.part) :: snakemake.params.parts]
    store_amplicons(share, Path(snakemake.output[0]).parent, snakemake.threads)
