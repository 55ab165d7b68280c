from pathlib import Path
from typing import Literal

import click

from roughmaw.commands.options import ambiguous_option, input_file, output_option, threads_option


@click.command()
@click.argument("sequences", type=input_file)
@output_option("The matrix: a name that ends in .npy, .tsv or .phy.")
@ambiguous_option
@threads_option
def distance(
    sequences: Path, output: Path, ambiguous: Literal["break", "letter"], threads: int
) -> None:
    """Write the sMAW distances of all pairs of SEQUENCES."""
    from roughmaw.io.matrix import check_matrix_path, is_matrix, write_matrix
    from roughmaw.io.outputs import check_output
    from roughmaw.io.reads.sequences import read_sequences
    from roughmaw.words.smaw import SmawIndex, within_limits

    check_matrix_path(output)
    check_output(output, is_matrix, [sequences])
    records = list(within_limits(read_sequences(sequences), lambda record: len(record.sequence)))
    index = SmawIndex.build([record.sequence for record in records], ambiguous, threads)
    write_matrix(index.strips(0, index.size, threads), [record.id for record in records], output)
