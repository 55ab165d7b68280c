"""Copies of an HDF5 file, each with one damaged byte."""

import re

import h5py

_HEADER_BYTES = 26  # a header's own fields, and the start of its first message


def damaged_copies(path):
    """The damage is in the objects' headers and the structures' signatures.

    Elsewhere, a few bytes in a thousand make the HDF5 library itself crash or hang.
    """
    whole, starts = path.read_bytes(), []
    with h5py.File(path) as file:
        file.visititems(lambda _, item: starts.append(h5py.h5o.get_info(item.id).addr))
    places = [place for start in starts for place in range(start, start + _HEADER_BYTES)]
    places += [match.start() for match in re.finditer(b"TREE|HEAP|SNOD|GCOL", whole)]
    for place in places:
        copy = path.with_name(f"damaged{path.suffix}")
        copy.write_bytes(whole[:place] + bytes([whole[place] ^ 0xFF]) + whole[place + 1 :])
        yield copy
