from roughmaw.errors import logged_to
from roughmaw.io.files import write_text
from roughmaw.studies.community import FeatureTable
from roughmaw.studies.tree import build_tree

with logged_to(snakemake.log[0]):
    table = FeatureTable.load(snakemake.input.features)
    write_text(build_tree(table, snakemake.threads), snakemake.output[0])
