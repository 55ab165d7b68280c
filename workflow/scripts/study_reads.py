from roughmaw.runs.study_job import study_job
from roughmaw.studies.denoisers import OwnReads

with study_job(snakemake) as work:
    reads = OwnReads(work.settings, work.intermediate, work.threads)
    reads.read_share(int(snakemake.wildcards.part), snakemake.params.parts)
