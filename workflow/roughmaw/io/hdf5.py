"""What h5ad and BIOM files share: HDF5 with sparse matrices, and its many ways to fail."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from roughmaw.errors import InputError
from roughmaw.io.files import PathLike

HDF5_MAGIC = b"\x89HDF\r\n\x1a\n"
# h5py has no error of its own. A damaged size may ask for any amount of memory, and a damaged
# header may turn an array into an object of another type.
_DAMAGE = (
    *(OSError, LookupError, RuntimeError, TypeError, ValueError),
    *(ArithmeticError, MemoryError, AttributeError),
)


@contextmanager
def open_hdf5(source: Any, path: PathLike, kind: str) -> Iterator[Any]:
    """`source` is `path`, or its content as a stream. Damage met while reading is an InputError."""
    import h5py

    try:
        with h5py.File(source) as file:
            yield file
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"{path}: the {kind} file is cut short or damaged ({error})") from error


def read_sparse(group: Any, kind: type, shape: tuple[int, ...], dtype: type) -> Any:
    """The matrix in a group's `data`, `indices` and `indptr`, as SciPy's CSR or CSC `kind`."""
    parts = group["data"].astype(dtype)[()], group["indices"][()], group["indptr"][()]
    matrix = kind(parts, shape)
    matrix.check_format()  # SciPy would follow a wrong index out of its array
    return matrix
