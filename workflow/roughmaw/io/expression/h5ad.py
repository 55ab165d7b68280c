"""AnnData's h5ad files, in the layout of anndata 0.7 and later."""

import io
import re
from typing import Any

import numpy as np

from roughmaw.errors import InputError, logger
from roughmaw.io.expression.number_grid import check_size
from roughmaw.io.expression.sources import Measurements
from roughmaw.io.expression.vocabulary import SYMBOL
from roughmaw.io.files import PathLike, open_input
from roughmaw.io.grid import tidy
from roughmaw.io.hdf5 import HDF5_MAGIC, open_hdf5, read_sparse
from roughmaw.wording import listing

_OTHER_ID = re.compile(r"(gene|ensembl|entrez|feature)(_gene)?_?ids?", re.IGNORECASE)


def is_hdf5(path: PathLike) -> bool:
    with open_input(path) as stream:
        return stream.read(len(HDF5_MAGIC)) == HDF5_MAGIC


def read_h5ad(path: PathLike) -> Measurements:
    """`X` holds the values, `obs` what is known of the samples, and `var` the genes' names."""
    import h5py

    with open_input(path) as stream:
        source = path if h5py.is_hdf5(path) else io.BytesIO(stream.read())  # GEO's are compressed
    with open_hdf5(source, path, "h5ad") as file:
        if not all(isinstance(file.get(frame), h5py.Group) for frame in ("obs", "var")):
            raise InputError(f"{path}: this HDF5 file is no h5ad of anndata 0.7 or later")
        return _measurements(file, path)


def _measurements(file: Any, path: PathLike) -> Measurements:
    others = [f"layers/{name}" for name in file.get("layers", ())] + ["raw/X"] * ("raw/X" in file)
    if "X" not in file:
        advice = f"; copy one of {listing(others)} to it" * bool(others)
        raise InputError(f"{path}: it has no values in X{advice}")
    if others:
        logger.info("The values are those of X, not of %s", listing(others))
    obs, var = file["obs"], file["var"]
    samples, genes = (_column(frame, frame.attrs["_index"]) for frame in (obs, var))
    check_size(path, len(samples), len(genes))
    values = _dense(file["X"])
    if values.shape != (len(samples), len(genes)) or not values.size:
        raise InputError(
            f"{path}: X has the shape {values.shape}, for {len(samples):,} samples and "
            f"{len(genes):,} genes"
        )
    for sample, gene in np.argwhere(np.isinf(values))[:1]:
        raise InputError(
            f"{path}: the value of {genes[gene]!r} in {samples[sample]!r} is infinite; if it is "
            "the logarithm of 0, give the values before the logarithm"
        )
    names = [n for n in var.attrs["column-order"] if SYMBOL.fullmatch(n) or _OTHER_ID.fullmatch(n)]
    gene_names = {"": genes} | {name: _column(var, name) for name in names}
    about = {tidy(name): _column(obs, name) for name in obs.attrs["column-order"]}
    return Measurements(values, samples, gene_names, about)


def _dense(matrix: Any) -> np.ndarray:
    if "shape" not in matrix.attrs:
        return matrix.astype(np.float32)[()]
    from scipy.sparse import csc_array, csr_array

    kind = {"csr_matrix": csr_array, "csc_matrix": csc_array}[matrix.attrs["encoding-type"]]
    return read_sparse(matrix, kind, tuple(matrix.attrs["shape"]), np.float32).toarray()


def _column(frame: Any, name: str) -> list[str]:
    """A column of a data frame as text, with "" where it has no value."""
    column = frame[name]
    kind = column.attrs.get("encoding-type", "")
    if kind == "categorical":
        return _decoded(column["codes"], _column(column, "categories"))
    if "categories" in column.attrs:  # anndata 0.7 keeps them elsewhere in the file
        return _decoded(column, _texts(frame[column.attrs["categories"]]))
    if kind.startswith("nullable"):
        cells = zip(_texts(column["values"]), column["mask"][()], strict=True)
        return ["" if is_missing else text for text, is_missing in cells]
    return _texts(column)


def _decoded(codes: Any, categories: list[str]) -> list[str]:
    return [categories[code] if code >= 0 else "" for code in codes[()].tolist()]


def _texts(array: Any) -> list[str]:
    if array.dtype.kind in "OS":
        return list(map(tidy, array.asstr("utf-8")[()]))
    # pandas makes floats of whole numbers, such as the labels 0 and 1, if one is missing.
    return ["" if value != value else str(value).removesuffix(".0") for value in array[()]]
