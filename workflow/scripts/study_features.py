from pathlib import Path

from roughmaw.compute.process import tune_process
from roughmaw.errors import logged_to
from roughmaw.io.files import Drafts
from roughmaw.studies.features import given_features, kept_features, write_features
from roughmaw.studies.samples import study_samples

tune_process()
with logged_to(snakemake.log[0]), Drafts() as drafts:
    entry, work = snakemake.params.entry, Path(snakemake.output.features).parent
    if entry["counts"]:
        table = given_features(entry["counts"], entry["reads"])
    else:
        table = kept_features(study_samples(entry["reads"]), work, snakemake.threads)
    write_features(table, work.parent, drafts)
    table.save(drafts.of(snakemake.output.features))
