from pathlib import Path

import click

from roughmaw.commands.options import output_option, taxonomy_option, threads_option

_OWN_FASTA = rb">[^\s;]+ [^\t\n]*;\n[A-Z]+\n(>|\Z)"


@click.command()
@click.argument("reference")
@taxonomy_option
@click.option(
    "--tolerance",
    type=click.FloatRange(0, 100),
    required=True,
    metavar="POINTS",
    help="The points of genus accuracy that may be lost.",
)
@output_option("The smaller reference: FASTA with each lineage in its header.")
@threads_option
def reduce(
    reference: str, taxonomy: Path | None, tolerance: float, output: Path, threads: int
) -> None:
    """Keep a small part of REFERENCE that classifies nearly as well.

    REFERENCE is a FASTA file, rdp19 or gold. Every genus keeps at least one sequence.
    """
    from roughmaw.io.outputs import begins_like, check_output
    from roughmaw.io.references.reader import read_reference
    from roughmaw.io.references.writer import write_reference
    from roughmaw.papers.bacteria.reduction import reduce_sequences
    from roughmaw.papers.bacteria.taxa import number_genera

    check_output(output, begins_like(_OWN_FASTA), [reference, taxonomy])
    whole = read_reference(reference, taxonomy)
    genera = number_genera(whole.lineages, whole.ranks)
    kept = reduce_sequences(whole.sequences, genera, tolerance, threads)
    write_reference(whole, kept, output)
    click.echo(f"Kept {len(kept):,} of {len(genera):,} sequences.", err=True)
