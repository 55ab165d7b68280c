"""Reference sequences with their lineages, from headers of any usual kind or from a table."""

from collections.abc import Iterator
from pathlib import Path

from roughmaw.errors import InputError, logger
from roughmaw.io.files import PathLike
from roughmaw.io.reads.record import Record
from roughmaw.io.reads.sequences import read_sequences
from roughmaw.io.references.headers import are_silva_ids, end_in_organisms, split_headers
from roughmaw.io.references.lineage_text import parse_lineages
from roughmaw.io.references.lineages import LabelledSequences

BUILT_IN = ("rdp19", "gold")
MAX_SEQUENCES = 2_000_000
MAX_BASES = 2_000_000_000
MAX_LENGTH = 30_000


def read_reference(
    source: PathLike, taxonomy: PathLike | None = None, mirror: PathLike | None = None
) -> LabelledSequences:
    """Read reference sequences with their lineages. Those without one are left out and counted.

    Parameters
    ----------
    source : path, "rdp19" or "gold"
        A FASTA or .qza file, or a built-in reference. The style of its headers is told from them:
        DADA2, SINTAX, RDP, SILVA, GTDB, Greengenes, UNITE or PR2.
    taxonomy : path, optional
        A table of lineages by id, from mothur, QIIME 2 or Emu. By default the headers have them.
    mirror : path, optional
        A folder that holds the download of "rdp19". By default `ROUGHMAW_MIRROR`, or the network.

    Returns
    -------
    LabelledSequences
        `ids`, `sequences` as bytes, `lineages` and `ranks`. A lineage is a tuple with a name for
        each rank down to its last, and "" where a rank has none.

    Raises
    ------
    InputError
        If a file cannot be read, is over a limit, or gives no sequence a lineage.

    Examples
    --------
    >>> gold = read_reference("gold")
    >>> dict(zip(gold.ranks, gold.lineages[0]))["genus"]
    'Acidothermus'
    """
    if str(source) in BUILT_IN and not Path(source).is_file():
        if taxonomy is not None:
            raise InputError(f"{source} has its own lineages; leave out the table {taxonomy}")
        from roughmaw.io.references.builtin import load_gold, load_rdp19

        return load_gold() if str(source) == "gold" else load_rdp19(mirror)

    records = list(within_limits(source))
    if not records:
        raise InputError(f"{source}: it holds no sequences")
    spare = 0
    if taxonomy is None:
        ids, texts, style = split_headers(record.header for record in records)
    else:
        from roughmaw.io.references.taxonomy_table import look_up_lineages

        ids = [record.id for record in records]
        texts, spare = look_up_lineages(ids, source, taxonomy)
        style = "organism" if are_silva_ids(ids) and end_in_organisms(texts) else "positional"
    try:
        lineage_of, ranks = parse_lineages(texts, style)
    except InputError as error:
        raise InputError(f"{taxonomy or source}: {error}") from None
    kept = [i for i, text in enumerate(texts) if lineage_of[text] and records[i].sequence]
    lacking = sum(not lineage_of[text] for text in texts)
    if lacking == len(records):
        hint = "give them as a taxonomy table" if taxonomy is None else f"{taxonomy} names no taxon"
        raise InputError(f"{source}: no sequence has a lineage; {hint}")
    if not kept:
        raise InputError(f"{source}: every sequence with a lineage is empty")
    if len(kept) < len(records) or spare:
        logger.warning(
            "%s: left out %d of %d sequences for want of a lineage or bases%s",
            *(source, len(records) - len(kept), len(records)),
            f"; {spare} rows of {taxonomy} match no sequence" if spare else "",
        )
    return LabelledSequences(
        [ids[i] for i in kept],
        [records[i].sequence for i in kept],
        [lineage_of[texts[i]] for i in kept],
        ranks,
    )


def within_limits(source: PathLike) -> Iterator[Record]:
    bases = 0
    for count, record in enumerate(read_sequences(source), start=1):
        bases += len(record.sequence)
        if len(record.sequence) > MAX_LENGTH:
            raise InputError(
                f"{source}: record {record.id!r} has {len(record.sequence):,} bases; "
                f"a reference holds genes of at most {MAX_LENGTH:,}"
            )
        if count > MAX_SEQUENCES or bases > MAX_BASES:
            raise InputError(
                f"{source}: a reference may have at most {MAX_SEQUENCES:,} sequences "
                f"and {MAX_BASES:,} bases"
            )
        yield record
