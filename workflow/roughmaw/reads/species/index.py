"""Sequences of named species, ready for searching, and their file."""

import hashlib
import logging
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from roughmaw.errors import DamagedFileError, InputError, logger
from roughmaw.io.array_file import is_array_file, load_arrays, save_arrays
from roughmaw.io.download import obtain
from roughmaw.io.files import PathLike
from roughmaw.io.references.reader import within_limits
from roughmaw.io.registry import registry
from roughmaw.reads.abundance import OR
from roughmaw.reads.confidence.calibration import gold_calibration
from roughmaw.reads.index import Index
from roughmaw.reads.reference_cache import Contents, cached_arrays
from roughmaw.reads.search.alignment import spell_planes
from roughmaw.reads.search.conservation import reversed_records
from roughmaw.reads.search.library import Library
from roughmaw.reads.species.names import species_in, species_of
from roughmaw.words.alphabet import encode
from roughmaw.words.iupac import Masks, to_masks
from roughmaw.words.strands import reverse_complement

FORMAT = "species-1"
REFSEQ = "refseq"
_NEARLY_ALL = 0.99  # of the records; a few odd names are not worth a warning on every run


class Strain(NamedTuple):
    species: str
    sequence: bytes
    title: str  # its record's header


@dataclass(frozen=True)
class SpeciesIndex:
    """Each sequence once for each species that has it, in the order of the species."""

    description: str  # the source's name, date and digest, for a methods text
    species: list[str]  # of each sequence; in a reference, none or several joined by `OR`
    titles: list[str]
    records: NDArray[np.int32]  # how many the source has of that sequence's species
    masks: Masks  # sequence i is `masks[offsets[i]:offsets[i + 1]]`
    offsets: NDArray[np.int64]
    library: Library

    @classmethod
    def build(cls, strains: Iterable[Strain], description: str, threads: int | None = None) -> Self:
        species, sequences, titles = zip(*strains, strict=True)
        _, words = gold_calibration()
        turned = reversed_records(encode(sequences), words[0])
        title_of: dict[tuple[str, bytes], str] = {}
        for name, sequence, title, turn in zip(species, sequences, titles, turned, strict=True):
            title_of.setdefault((name, reverse_complement(sequence) if turn else sequence), title)
        distinct, records = sorted(title_of), Counter(species)
        genes = [sequence for _, sequence in distinct]
        encoded = encode(genes)
        encoded.offsets.flags.writeable = False  # as when mapped from a file
        return cls(
            description,
            [name for name, _ in distinct],
            [title_of[key] for key in distinct],
            np.array([records[name] for name, _ in distinct], np.int32),
            to_masks(b"".join(genes)),
            encoded.offsets,
            Library.build(encoded, shared=words, threads=threads),
        )

    @classmethod
    def of_reference(cls, index: Index) -> Self | None:
        """The species in a reference's lineages, if it has any. Its IUPAC codes count as N."""
        of_lineage = [species_of(lineage, index.ranks) for lineage in index.lineages]
        species = [of_lineage[number] for number in index.lineage_numbers.tolist()]
        for row, lineages in index.dissent.items():
            names = {species[row], *(species_of(lineage, index.ranks) for lineage in lineages)}
            species[row] = OR.join(sorted(names - {""}))
        if not any(species):
            return None
        library = index.library
        offsets = np.r_[0, np.cumsum(library.lengths * np.array(species, bool))]
        masks = np.empty(offsets[-1], np.uint8)
        spell_planes(library.planes, library.blocks, to_masks(b"ACGTN"), offsets, masks)
        masks.flags.writeable = offsets.flags.writeable = False
        records = Counter(species)
        counts = np.array([records[name] for name in species], np.int32)
        return cls(
            "the reference's own species", species, index.ids, counts, masks, offsets, library
        )

    def save(self, path: PathLike) -> None:
        save_arrays(path, *self.contents())

    def contents(self) -> Contents:
        header = {"format": FORMAT, "description": self.description}
        arrays: dict[str, NDArray] = {
            "records": self.records,
            "masks": self.masks,
            "offsets": self.offsets,
        }
        names = {"species": self.species, "titles": self.titles}
        return header | names, arrays | self.library._asdict()

    @classmethod
    def from_contents(cls, header: dict[str, Any], arrays: dict[str, NDArray]) -> Self:
        return cls(
            header["description"],
            header["species"],
            header["titles"],
            arrays["records"],
            arrays["masks"],
            arrays["offsets"],
            Library(*(arrays[name] for name in Library._fields)),
        )


def open_species(
    source: PathLike, threads: int | None = None, mirror: PathLike | None = None
) -> SpeciesIndex:
    """Open "refseq", a FASTA file with binomials in its headers, or a saved `SpeciesIndex`."""
    path, name = Path(source), Path(source).name
    if is_array_file(path):
        return _load(path)
    if str(source) == REFSEQ and not path.is_file():
        (path,), name = obtain(REFSEQ, mirror).values(), registry()[REFSEQ].description
    elif not path.is_file():
        raise InputError(f"{source} is no file; for species, give a FASTA file or {REFSEQ}")

    def build() -> Contents:
        with path.open("rb") as stream:
            digest = hashlib.file_digest(stream, "sha256").hexdigest()
        return SpeciesIndex.build(read_strains(path), f"SHA-256 {digest}", threads).contents()

    index = SpeciesIndex.from_contents(*cached_arrays(FORMAT, [path], __file__, build))
    date = datetime.fromtimestamp(path.stat().st_mtime, UTC).date()
    return replace(index, description=f"{name} (copy of {date}, {index.description})")


def _load(path: Path) -> SpeciesIndex:
    try:
        header, arrays = load_arrays(path)
    except DamagedFileError:
        raise InputError(f"{path}: the index is cut short or damaged; build it again") from None
    if header.get("format") != FORMAT:
        raise InputError(f"{path} is no index of species; give a FASTA file or {REFSEQ}")
    return SpeciesIndex.from_contents(header, arrays)


def read_strains(path: Path) -> list[Strain]:
    strains = [Strain(species_in(r.header), r.sequence, r.header) for r in within_limits(path)]
    named = [strain for strain in strains if strain.species and strain.sequence]
    if not named:
        raise InputError(
            f"{path}: no record names a species, as in '>NR_024570.1 Escherichia coli'"
        )
    if len(named) < len(strains):
        logger.log(
            logging.INFO if len(named) > _NEARLY_ALL * len(strains) else logging.WARNING,
            "%s: left out %d of %d sequences for want of a binomial or bases",
            *(path, len(strains) - len(named), len(strains)),
        )
    return named
