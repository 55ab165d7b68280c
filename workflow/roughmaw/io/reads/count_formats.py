"""Count tables in the formats of other programs: BIOM, QIIME 2, mothur's compressed one and R's."""

import io
import json
import re
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csc_array

from roughmaw.errors import InputError
from roughmaw.io.files import PathLike, open_input
from roughmaw.io.grid import read_lines
from roughmaw.io.hdf5 import HDF5_MAGIC, open_hdf5, read_sparse
from roughmaw.io.reads.count_cells import SparseCounts
from roughmaw.io.reads.count_table import CountTable, check_samples
from roughmaw.io.reads.sequences import artifact_member

_ZIP, _MOTHUR = b"PK\x03\x04", b"#Compressed Format"
_JSON = re.compile(rb'\s*\{\s*"')
_MOTHUR_CELL = re.compile(r"(\d{1,9}),(\d{1,15})")


def read_special_format(path: PathLike, most_samples: float) -> CountTable | None:
    """None for a table that is plain delimited text, or a workbook."""
    suffix = Path(path).suffix.lower()
    with open_input(path) as stream:
        start = stream.read(64)
        is_biom = start.startswith(HDF5_MAGIC) or _JSON.match(start)
        content = start + stream.read() if is_biom else None
    if suffix == ".qza" and start.startswith(_ZIP):
        content = artifact_member(path, "feature-table.biom", "FeatureTable[Frequency]")
    if content:
        read = _read_biom_hdf5 if content.startswith(HDF5_MAGIC) else _read_biom_json
        return read(path, content, most_samples)
    if suffix == ".rds":
        return _read_dada2_matrix(path)
    return _read_mothur_compressed(path, most_samples) if start.startswith(_MOTHUR) else None


def _read_biom_hdf5(path: PathLike, content: bytes, most_samples: float) -> CountTable:
    """biom-format's own reader does not check the matrix, and crashes on a damaged index."""
    with open_hdf5(io.BytesIO(content), path, "BIOM") as file:
        if "sample" not in file and "observation" not in file:
            raise InputError(f"{path}: not a BIOM table, but another kind of HDF5 file")
        check_samples(path, len(file["sample/ids"]), most_samples)
        features, samples = (
            [name.decode() for name in file[axis]["ids"][()]] for axis in ("observation", "sample")
        )
        counts = read_sparse(file["sample/matrix"], csc_array, (len(features), len(samples)), float)
    return _whole_counts(path, features, samples, counts)


def _read_biom_json(path: PathLike, content: bytes, most_samples: float) -> CountTable:
    import biom
    from biom.exception import BiomException

    try:
        fields = json.loads(content)
        check_samples(path, len(fields["columns"]), most_samples)
        table = biom.Table.from_json(fields)
    except InputError:
        raise
    except (BiomException, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{path}: not a BIOM table that can be read ({error})") from error
    return _whole_counts(path, table.ids("observation"), table.ids("sample"), table.matrix_data)


def _read_dada2_matrix(path: PathLike) -> CountTable:
    import rdata

    try:
        with warnings.catch_warnings(action="ignore"):
            matrix = rdata.read_rds(path)
        samples, features = (matrix[axis].values for axis in matrix.dims)
    except Exception as error:  # rdata has no error of its own, and the file may hold any object
        raise InputError(f"{path}: not DADA2's sequence table, as saveRDS writes it") from error
    return _whole_counts(path, features, samples, matrix.values.T)


def _whole_counts(path: PathLike, features: Any, samples: Any, values: Any) -> CountTable:
    counts = csc_array(values)
    for entry in np.flatnonzero((counts.data < 0) | (counts.data % 1 != 0))[:1]:
        sample = samples[counts.indptr.searchsorted(entry, "right") - 1]
        raise InputError(
            f"{path}: sample {str(sample)!r} has {counts.data[entry]:g}, which is not a count; "
            "give the table before it was normalised"
        )
    return CountTable(list(map(str, features)), list(map(str, samples)), counts.astype(np.int64))


def _read_mothur_compressed(path: PathLike, most_samples: float) -> CountTable:
    """After two comments and the header, each line has a name, its total, and `group,count`s."""
    lines = ((number, line.split()) for number, line in enumerate(read_lines(path), start=1))
    rows = ((number, cells) for number, cells in lines if cells and not cells[0].startswith("#"))
    samples = next(rows, (0, []))[1][2:]
    check_samples(path, len(samples), most_samples)
    features: list[str] = []
    counts = SparseCounts()
    for number, (name, *cells) in rows:
        matches = filter(None, map(_MOTHUR_CELL.fullmatch, cells[1:]))
        found = {int(m[1]) - 1: int(m[2]) for m in matches if 1 <= int(m[1]) <= len(samples)}
        if len(found) != len(cells) - 1 or str(sum(found.values())) != cells[0]:
            raise InputError(
                f"{path}, line {number}: the groups' counts do not add up to the total"
            )
        features.append(name)
        row = np.zeros(len(samples), np.int64)
        row[list(found)] = list(found.values())
        counts.add_row(row)
    return CountTable(features, samples, counts.matrix(len(samples)))
