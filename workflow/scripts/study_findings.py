from pathlib import Path

from roughmaw.errors import logged_to
from roughmaw.io.files import Drafts
from roughmaw.studies.community import FeatureTable, Names
from roughmaw.studies.findings.analysis import analyse
from roughmaw.studies.findings.files import write_findings
from roughmaw.studies.metadata import read_metadata

with logged_to(snakemake.log[0]), Drafts() as drafts:
    entry, tree = snakemake.params.entry, Path(snakemake.input.tree)
    table, names = FeatureTable.load(snakemake.input.features), Names.load(snakemake.input.names)
    sheet = next(iter(snakemake.input.metadata), None)
    metadata = read_metadata(sheet, table.samples, entry["compare"], entry["groups"])
    newick = tree.read_text(encoding="utf-8")
    findings = analyse(table, names, newick, metadata, entry["exclude"], snakemake.threads)
    write_findings(findings, table, names, tree.parent, drafts)
    findings.save(drafts.of(snakemake.output.findings))
