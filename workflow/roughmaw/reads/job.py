"""From files of reads to the taxonomy table and the count tables, in one call."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from roughmaw.errors import InputError, logger
from roughmaw.io.files import Drafts, PathLike
from roughmaw.io.outputs import check_output, is_among
from roughmaw.io.reads.file_names import ENDINGS
from roughmaw.io.reads.mates import first_reads
from roughmaw.io.reads.samples import find_samples
from roughmaw.io.reads.sequences import first_character
from roughmaw.reads.abundance import Abundances
from roughmaw.reads.classify import DEFAULT_CONFIDENCE
from roughmaw.reads.fit import warn_of_poor_fit
from roughmaw.reads.index import Index, open_index
from roughmaw.reads.isolates import (
    are_isolates,
    are_strains,
    has_traces,
    isolate_files,
    write_isolates,
)
from roughmaw.reads.rank_tables import check_rank_tables, write_rank_tables
from roughmaw.reads.table import is_taxonomy_table, write_features, write_reads

if TYPE_CHECKING:
    from roughmaw.io.reads.counts import Features
    from roughmaw.reads.species import SpeciesIndex

NO_SPECIES = "none"


def classify_files(
    reads: Sequence[PathLike],
    output: PathLike,
    reference: Index | PathLike = "rdp19",
    *,
    taxonomy: PathLike | None = None,
    species: "SpeciesIndex | PathLike | None" = None,
    counts: PathLike | None = None,
    confidence: float = DEFAULT_CONFIDENCE,
    exclude: Sequence[str] = (),
    paired: bool | None = None,
    threads: int | None = None,
) -> Abundances:
    """Assign taxonomy to files of 16S reads and count them by taxon, as `roughmaw classify` does.

    Parameters
    ----------
    reads : sequence of paths
        Files or folders. Mates, lanes and barcode folders are joined into samples, and Sanger
        traces into isolates. With `counts`, the one FASTA file of its features.
    output : path
        The taxonomy table. For NAME.tsv, a count table for each rank goes to NAME_counts/.
    reference : Index, path, "rdp19" or "gold"
        An index from `open_index`, a saved one, or what `read_reference` reads.
    taxonomy : path, optional
        The reference's lineages, if its headers lack them.
    species : SpeciesIndex, path, "refseq" or "none", optional
        The strains by which species are named. By default the reference's own, if it has that rank.
    counts : path, optional
        A table of each feature's count in each sample: text, BIOM, .qza, mothur's or DADA2's.
    confidence : float
        Each lineage is cut where the chance that it is right falls below this.
    exclude : sequence of str
        Taxa, such as "chloroplast", to leave out of the counts.
    paired : bool, optional
        Take the files two by two as R1 and R2, or each alone. By default told from names and ids.
    threads : int, optional
        All cores by default.

    Returns
    -------
    Abundances
        Each sample's reads by taxon, without those of `exclude`.

    Raises
    ------
    InputError
        If an input cannot be used, or an output would replace a file that roughmaw did not write.

    Examples
    --------
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from roughmaw import read_reference
    >>> gene = read_reference("gold").sequences[0]
    >>> with TemporaryDirectory() as folder:
    ...     reads = Path(folder, "gut.fasta")
    ...     _ = reads.write_bytes(b">read1\\n" + gene[500:750])
    ...     abundances = classify_files([reads], Path(folder, "taxonomy.tsv"), "gold")
    >>> list(abundances.samples), abundances.reads_of("Acidothermus")
    (['gut'], 1)
    """
    inputs = [*reads, taxonomy, counts]
    inputs += [source for source in (reference, species) if isinstance(source, str | os.PathLike)]
    check_output(output, is_taxonomy_table, inputs)
    features = _features(reads, counts)
    samples = [] if features else find_samples(reads, paired)
    sequences, strains = isolate_files(output)
    earlier_isolates = []
    for path, is_ours in ((sequences, are_isolates), (strains, are_strains)):
        if has_traces(samples):
            check_output(path, is_ours, inputs)
        if path.is_file() and is_ours(path) and not is_among(path, inputs):
            earlier_isolates.append(path)
    # A wrong file is refused before the reference is indexed. An empty control is a result.
    if samples and not sum(bool(first_reads(file)) for sample in samples for file in sample.files):
        others = ", nor does any other file" * (len(samples) > 1)
        raise InputError(f"{samples[0].files[0]}: it holds no sequences{others}")

    index = reference if isinstance(reference, Index) else open_index(reference, taxonomy, threads)
    earlier_tables = check_rank_tables(counts_folder(output), index.ranks, inputs)
    named = choose_species(index, species, threads)
    with Drafts() as drafts:
        options = drafts.of(output), confidence, threads, named
        if features:
            abundances = write_features(index, features, *options)
        else:
            abundances = write_reads(index, samples, *options)
        for path in earlier_isolates:
            drafts.of(path)
        if has_traces(samples):
            write_isolates(
                samples, named, drafts.of(sequences), drafts.of(strains) if named else None
            )
        warn_of_poor_fit(abundances)
        abundances = abundances.without(exclude)
        write_rank_tables(abundances, counts_folder(output), drafts, earlier_tables)
    if has_traces(samples):
        nearest = f"their nearest strains in {strains}" if named else "--species would name strains"
        logger.info("The isolates' sequences are in %s, and %s", sequences, nearest)
    return abundances


def choose_species(
    index: Index,
    species: "SpeciesIndex | PathLike | None" = None,
    threads: int | None = None,
    mirror: PathLike | None = None,
) -> "SpeciesIndex | None":
    """The species to name: those asked for, or else the reference's own, if it has that rank."""
    if species == NO_SPECIES or (species is None and "species" not in index.ranks):
        return None
    from roughmaw.reads.species import SpeciesIndex, open_species

    if species is None:
        return SpeciesIndex.of_reference(index)
    named = species if isinstance(species, SpeciesIndex) else open_species(species, threads, mirror)
    logger.info("Species are named from %s", named.description)
    return named


def counts_folder(output: PathLike) -> Path:
    return Path(output).with_name(f"{Path(output).stem}_counts")


def _features(reads: Sequence[PathLike], counts: PathLike | None) -> "Features | None":
    """The features, if a count table was given: with its FASTA, alone, or in place of reads."""
    if counts is None and not (len(reads) == 1 and _is_table(Path(reads[0]))):
        return None
    from roughmaw.io.reads.counts import read_features

    return read_features(counts or reads[0], *reads)


def _is_table(path: Path) -> bool:
    """Whether it is neither named as sequences nor begins as they do."""
    return not (path.is_dir() or ENDINGS.search(path.name) or first_character(path) in b">@<")
