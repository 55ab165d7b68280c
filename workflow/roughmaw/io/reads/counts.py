"""Features, such as ASVs, with their counts in each sample."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array, eye_array

from roughmaw.errors import InputError, logger
from roughmaw.io.files import PathLike
from roughmaw.io.reads.count_formats import read_special_format
from roughmaw.io.reads.count_table import CountTable, IsFeature, check_samples, read_text_table
from roughmaw.io.reads.record import Record, without_size
from roughmaw.io.reads.sequences import read_sequences
from roughmaw.wording import listing

_DNA = re.compile(r"[ACGTNacgtn]{30,}")
_MOTHUR_OTU = re.compile(r"\S+\s+((?:Otu|ASV|Phylo)\d+)\|\d+")  # as get.oturep writes a header


class Features(NamedTuple):
    records: list[Record]
    samples: list[str]
    counts: csc_array  # records × samples


def read_features(table: PathLike, *files: PathLike, most_samples: float = math.inf) -> Features:
    """Join a table to one file of sequences, by id or by sequence. DADA2's needs no such file.

    A table with more than `most_samples` is refused as soon as that shows.
    """
    if len(files) > 1:
        raise InputError(f"{table} goes with one file of features, not {len(files)}")
    if not files or files[0] == table:
        return _from_table_alone(table, most_samples)
    (sequences,) = files
    records = list(read_sequences(sequences))
    _refuse_repeats([record.id for record in records], sequences, "id")
    otus = {m[1]: i for i, record in enumerate(records) if (m := _MOTHUR_OTU.match(record.header))}
    place_of = {record.sequence.decode(): i for i, record in enumerate(records)} | otus
    place_of |= {record.id: i for i, record in enumerate(records)}

    wanted = f"an id of {sequences}, such as {records[0].id!r}"
    features, samples, counts, _ = _read(
        table, lambda name: without_size(name) in place_of, wanted, most_samples
    )
    features = list(map(without_size, features))
    if unknown := [name for name in features if name not in place_of]:
        raise InputError(f"{table}: {sequences} has no sequence for {listing(unknown)}")
    if lacking := len(records) - len({place_of[name] for name in features}):
        logger.info("%s: %d sequences have no row, and count as 0", table, lacking)
    for name in otus.keys() & set(features):  # the name that joins to the user's table
        records[otus[name]] = records[otus[name]]._replace(header=name)
    join = eye_array(len(records), dtype=counts.dtype, format="csc")
    counts = counts.tocsc()  # step by step, so that no more than two copies are held
    counts = join[:, [place_of[name] for name in features]] @ counts
    return Features(records, samples, _in_64_bits(counts))


def _from_table_alone(table: PathLike, most_samples: float) -> Features:
    wanted = "sequences for names; give the features' FASTA too"
    features, samples, counts, ids = _read(
        table, lambda name: bool(_DNA.fullmatch(name)), wanted, most_samples
    )
    if not all(map(_DNA.fullmatch, features)):
        raise InputError(f"{table}: not every feature has {wanted}")
    names = zip(ids or features, features, strict=True)
    records = [Record(name, dna.upper().encode()) for name, dna in names]
    return Features(records, samples, _in_64_bits(counts.tocsc()))


def _in_64_bits(counts: csc_array) -> csc_array:
    """So that no sum overflows."""
    counts.sort_indices()
    counts.data = counts.data.astype(np.int64, copy=False)
    return counts


def _read(path: PathLike, is_feature: IsFeature, wanted: str, most_samples: float) -> CountTable:
    table = read_special_format(path, most_samples)
    table = table or read_text_table(path, is_feature, wanted, most_samples)
    check_samples(path, len(table.samples), most_samples)
    if not table.features or not table.samples:
        raise InputError(f"{path}: the table has no counts")
    if "" in table.samples:
        raise InputError(f"{path}: sample {table.samples.index('') + 1} has no name")
    _refuse_repeats(list(map(without_size, table.features)), path, "feature")
    _refuse_repeats(table.samples, path, "sample")
    return table


def _refuse_repeats(names: Sequence[str], path: PathLike, kind: str) -> None:
    if repeated := [name for name, uses in Counter(names).items() if uses > 1]:
        raise InputError(
            f"{path}: the {kind} {repeated[0]!r} is repeated, so its counts are ambiguous"
        )
