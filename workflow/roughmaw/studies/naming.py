"""Taxonomy and species for a study's features, and its counts at each rank."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from roughmaw.errors import InputError, logger
from roughmaw.io.files import Drafts, PathLike
from roughmaw.io.references.reader import BUILT_IN
from roughmaw.reads.abundance import OR, Abundances
from roughmaw.reads.classify import DEFAULT_CONFIDENCE
from roughmaw.reads.fit import describe_fit, warn_of_poor_fit
from roughmaw.reads.index import Index, open_index
from roughmaw.reads.job import choose_species
from roughmaw.reads.rank_tables import write_rank_tables
from roughmaw.reads.species.index import REFSEQ, SpeciesIndex
from roughmaw.reads.table import write_taxonomy
from roughmaw.studies.community import FeatureTable, Names, down_to_species
from roughmaw.studies.files import RANK_TABLES, TAXONOMY


@dataclass(frozen=True)
class References:
    name: str
    index: Index
    species: SpeciesIndex | None
    remarks: list[str]
    datasets: list[str]  # the built-in ones among them

    @property
    def ranks(self) -> tuple[str, ...]:
        """Those that get a count table."""
        return down_to_species(self.index.ranks) if self.species else self.index.ranks


def open_references(
    reference: PathLike, taxonomy: PathLike | None, species: PathLike | None, threads: int | None
) -> References:
    """By default species are the reference's own or else RefSeq's, and none if that is offline."""
    index = open_index(reference, taxonomy, threads)
    named, remarks = choose_species(index, species, threads), []
    if species is None and named is None:
        try:
            named = choose_species(index, species := REFSEQ, threads)
        except InputError as error:
            species, remarks = None, [f"No species were named, because {error}."]
            logger.warning(remarks[0])
    datasets = [str(source) for source in (reference, species) if source in (*BUILT_IN, REFSEQ)]
    return References(Path(reference).name, index, named, remarks, datasets)


def name_features(
    table: FeatureTable,
    references: References,
    exclude: Sequence[str],
    folder: Path,
    drafts: Drafts,
    threads: int | None = None,
) -> Names:
    """Write the taxonomy table, and each rank's counts without the taxa to `exclude`."""
    index, species = references.index, references.species
    sequences = [sequence.encode() for sequence in table.sequences]
    totals, path = table.counts.sum(axis=1).tolist(), drafts.of(folder / TAXONOMY)
    called = write_taxonomy(index, species, table.ids, sequences, totals, path, threads=threads)
    names = Names(
        index.ranks,
        [call.taxon for call in called.calls],
        [call.note for call in called.calls],
        [OR.join(call.names) for call in called.species] or [""] * len(sequences),
        _methods(references),
        references.remarks,
        references.datasets,
    )
    as_called = Abundances.of_features(index.ranks, table.samples, table.counts, called.outcomes)
    warn_of_poor_fit(as_called)
    abundances = Abundances.of_features(
        references.ranks, table.samples, table.counts, names.outcomes()
    )
    write_rank_tables(abundances.without(exclude), folder / RANK_TABLES, drafts)
    return names._replace(remarks=[*names.remarks, *describe_fit(as_called)])


def _methods(references: References) -> str:
    taxonomy = (
        f"Taxonomy was assigned against {references.name} by minimal absent words and alignment, "
        f"down to the last rank with a calibrated confidence of {DEFAULT_CONFIDENCE:g}."
    )
    if references.species is None:
        return taxonomy
    return (
        f"{taxonomy} Species were named from {references.species.description}, as a group "
        "wherever the sequence could not tell them apart."
    )
