from pathlib import Path
from typing import Literal

import click

from roughmaw.commands.options import ambiguous_option, input_file, output_option, threads_option

_HEADER = b"id\tword\n"


@click.command()
@click.argument("sequences", type=input_file)
@output_option("The table of words, with the columns id and word.")
@ambiguous_option
@threads_option
def maws(
    sequences: Path, output: Path, ambiguous: Literal["break", "letter"], threads: int
) -> None:
    """List the minimal absent words of each of SEQUENCES."""
    from roughmaw.compute.threads import thread_map
    from roughmaw.io.files import atomic_path
    from roughmaw.io.outputs import begins_like, check_output
    from roughmaw.io.reads.record import Record
    from roughmaw.io.reads.sequences import read_sequences
    from roughmaw.io.tsv import tsv_field
    from roughmaw.progress import progress
    from roughmaw.words.spelling import spell_maws

    def rows(record: Record) -> memoryview:
        return spell_maws(record.sequence, ambiguous, f"{tsv_field(record.id)}\t".encode())

    check_output(output, begins_like(_HEADER), [sequences])
    with atomic_path(output) as draft, draft.open("wb") as out:
        out.write(_HEADER)
        out.writelines(progress(thread_map(rows, read_sequences(sequences), threads), unit="seq"))
