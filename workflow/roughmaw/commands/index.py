from pathlib import Path

import click

from roughmaw.commands.options import output_option, taxonomy_option, threads_option


@click.command()
@click.argument("reference")
@taxonomy_option
@output_option("The index, for `classify --reference`.")
@threads_option
def index(reference: str, taxonomy: Path | None, output: Path, threads: int) -> None:
    """Index REFERENCE and calibrate its confidences.

    REFERENCE is a FASTA file, rdp19 or gold.
    """
    from roughmaw.errors import logger
    from roughmaw.io.array_file import is_array_file
    from roughmaw.io.outputs import check_output
    from roughmaw.reads.index import open_index

    check_output(output, is_array_file, [reference, taxonomy])
    built = open_index(reference, taxonomy, threads)
    built.save(output)
    logger.info("Indexed %d distinct sequences in %d lineages", len(built.ids), len(built.lineages))
