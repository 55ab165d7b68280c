from pathlib import Path

from roughmaw.errors import logged_to
from roughmaw.io.files import Drafts
from roughmaw.reads.rank_tables import list_rank_tables
from roughmaw.studies.community import FeatureTable
from roughmaw.studies.naming import name_features, open_references

with logged_to(snakemake.log[0]), Drafts() as drafts:
    entry, threads = snakemake.params.entry, snakemake.threads
    references = open_references(entry["reference"], entry["taxonomy"], entry["species"], threads)
    table, folder = FeatureTable.load(snakemake.input.features), Path(snakemake.output[0]).parent
    list_rank_tables(Path(snakemake.output.tables), references.ranks, drafts)
    names = name_features(table, references, entry["exclude"], folder, drafts, threads)
    names.save(drafts.of(snakemake.output.names))
