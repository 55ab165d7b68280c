"""What is kept of Sanger isolates beside their rows: the sequences, and the nearest strains."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from roughmaw.errors import logger
from roughmaw.io.files import PathLike, write_text
from roughmaw.io.outputs import begins_like
from roughmaw.io.reads.record import Record
from roughmaw.io.reads.samples import Sample
from roughmaw.io.reads.sequences import write_fasta
from roughmaw.io.tsv import tsv_field

if TYPE_CHECKING:
    from roughmaw.reads.species import SpeciesIndex

STRAIN_COLUMNS = ("Feature ID", "Sample", "Species", "Identity", "Differences", "Aligned", "Strain")
_STRAINS_SAVED = 10
_STRAINS_SHOWN = 5  # in all, but at least one for each isolate
_REACH = 0.03  # enough to show the runners-up of an exact match

are_isolates = begins_like(rb">\S+ roughmaw_isolate ")
are_strains = begins_like("\t".join(STRAIN_COLUMNS).encode() + b"\n")


def has_traces(samples: Sequence[Sample]) -> bool:
    return any(lane.are_traces for sample in samples for lane in sample.lanes)


def isolate_files(output: PathLike) -> tuple[Path, Path]:
    """Where the sequences and the strains go, beside the taxonomy table `output`."""
    table = Path(output)
    return table.with_name(f"{table.stem}_isolates.fasta"), table.with_name(
        f"{table.stem}_strains.tsv"
    )


def write_isolates(
    samples: Sequence[Sample],
    species: "SpeciesIndex | None",
    fasta: PathLike,
    strains: PathLike | None,
) -> None:
    """Save the samples' isolates and, if `species` are given, their nearest strains."""
    from roughmaw.io.reads.isolates import assemble

    isolates = []
    for sample in samples:
        for lane in (lane for lane in sample.lanes if lane.are_traces):
            records, remarks = assemble(lane.isolate, lane.files)
            isolates += [(sample.name, record) for record in records]
            for remark in remarks:
                logger.warning("Isolate %s: %s", lane.isolate or sample.name, remark)
    write_fasta(
        (
            Record(f"{r.id} roughmaw_isolate length={len(r.sequence)}", r.sequence)
            for _, r in isolates
        ),
        fasta,
    )
    if species and strains:
        _write_strains(isolates, species, strains)


def _write_strains(
    isolates: list[tuple[str, Record]], species: "SpeciesIndex", path: PathLike
) -> None:
    from roughmaw.reads.species.neighbours import find_neighbours

    lines, shown = [STRAIN_COLUMNS], max(_STRAINS_SHOWN // len(isolates), 1)
    for sample, record in isolates:
        (near,) = find_neighbours(species, [record.sequence], _REACH)
        logger.info("%s, %d bases, is nearest to:", record.id, len(record.sequence))
        if near is None:
            logger.info("  no named strain")
            continue
        for place, row in enumerate(near.rows[:_STRAINS_SAVED].tolist()):
            identity, title = f"{near.identities[place]:.2f}", species.titles[row]
            counts = str(near.own_edits[place]), str(near.columns[place])
            lines.append((record.id, sample, species.species[row], identity, *counts, title))
            if place < shown:
                name = "" if species.species[row] in title else f" {species.species[row]}"
                logger.info("  %6s%%  %s%s", identity, title, name)
    write_text("".join("\t".join(map(tsv_field, line)) + "\n" for line in lines), path)
