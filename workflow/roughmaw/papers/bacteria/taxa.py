"""A labelled set of sequences, as the workflow's rules hand it on."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from roughmaw.errors import InputError, logger
from roughmaw.io.files import PathLike, atomic_path
from roughmaw.io.reads.record import Record
from roughmaw.io.reads.sequences import write_fasta

_FEWEST = 20


class Taxa(NamedTuple):
    """`classes[r, i]` numbers the taxon of sequence i at `ranks[r]`, by its whole path."""

    ranks: NDArray[np.str_]
    classes: NDArray[np.int64]
    top_names: NDArray[np.str_]

    @property
    def size(self) -> int:
        return self.classes.shape[1]

    @classmethod
    def load(cls, path: PathLike) -> Self:
        with np.load(path) as arrays:
            return cls(**arrays)


def number_taxa(lineages: Sequence[tuple[str, ...]], depth: int) -> NDArray[np.int64]:
    """Number the distinct paths of `depth` names, in alphabetical order."""
    paths = [lineage[:depth] for lineage in lineages]
    number_of = {path: number for number, path in enumerate(sorted(set(paths)))}
    return np.array([number_of[path] for path in paths])


def genus_depth(ranks: Sequence[str]) -> int:
    """How many names reach the genus or, if no rank is called that, the lowest rank."""
    return ranks.index("genus") + 1 if "genus" in ranks else len(ranks)


def number_genera(lineages: Sequence[tuple[str, ...]], ranks: Sequence[str]) -> NDArray[np.int64]:
    """A lineage with no name there, as SILVA's eukaryotes have none, counts whole."""
    depth = genus_depth(ranks)
    genera = [its[:depth] if any(its[depth - 1 : depth]) else its for its in lineages]
    return number_taxa(genera, len(ranks))


def write_labelled_set(
    ids: Sequence[str],
    sequences: Sequence[bytes],
    lineages: Sequence[tuple[str, ...]],
    ranks: Sequence[str],
    fasta_path: PathLike,
    taxa_path: PathLike,
) -> None:
    """Keep the sequences that are named down to the genus, and the ranks below the domain."""
    depth = genus_depth(ranks)
    kept = [i for i, lineage in enumerate(lineages) if any(lineage[depth - 1 : depth])]
    if len(kept) < _FEWEST:
        raise InputError(
            f"cross-validation needs {_FEWEST} sequences with a name at the rank "
            f"{ranks[depth - 1]}, and there are {len(kept)}"
        )
    if len(kept) < len(ids):
        logger.info("Left out %d sequences with no %s", len(ids) - len(kept), ranks[depth - 1])
    named = [lineages[i] for i in kept]
    top = int(depth > 1 and ranks[0] in ("domain", "kingdom"))
    taxa = Taxa(
        np.array(ranks[top:depth]),
        np.array([number_taxa(named, level + 1) for level in range(top, depth)]),
        np.array([path[-1] for path in sorted({lineage[: top + 1] for lineage in named})]),
    )
    write_fasta((Record(ids[i], sequences[i]) for i in kept), fasta_path)
    with atomic_path(taxa_path) as draft, draft.open("wb") as out:
        np.savez(out, **taxa._asdict())
