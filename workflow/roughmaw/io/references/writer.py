"""Writing a reference as FASTA that `read_reference` reads back."""

from collections.abc import Iterable

from roughmaw.io.files import PathLike
from roughmaw.io.reads.record import Record
from roughmaw.io.reads.sequences import write_fasta
from roughmaw.io.references.lineages import LabelledSequences, spell


def write_reference(reference: LabelledSequences, rows: Iterable[int], path: PathLike) -> None:
    def record(row: int) -> Record:
        lineage = ";".join(spell(reference.lineages[row], reference.ranks))
        return Record(f"{reference.ids[row]} {lineage};", reference.sequences[row])

    write_fasta(map(record, rows), path)
