"""What a study found in its samples, before any metadata is used."""

from collections.abc import Mapping
from itertools import takewhile
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csc_array

from roughmaw.decisions import Decision
from roughmaw.io.array_file import load_arrays, save_arrays
from roughmaw.io.files import PathLike
from roughmaw.io.references.lineages import UNASSIGNED, Lineage, spell
from roughmaw.reads.abundance import Outcome

_SPARSE_PARTS = ("data", "indices", "indptr")


class FeatureTable(NamedTuple):
    """ASVs, or the pooled organisms of noisy reads, and their counts."""

    kind: str  # "ASV" or "organism"
    ids: list[str]
    sequences: list[str]
    samples: list[str]
    counts: csc_array  # features × samples
    steps: dict[str, list[int]]  # each sample's `reads` as given, then those left after each step
    methods: str  # sentences on how these were found, true of this run
    decisions: tuple[Decision, ...] = ()

    @classmethod
    def numbered(
        cls,
        prefix: str,
        sequences: list[bytes],
        counts: csc_array,
        steps: Mapping[str, ArrayLike],
        **others: Any,
    ) -> Self:
        """Of sequences that come commonest first, and have no ids yet."""
        return cls(
            ids=[f"{prefix}{number}" for number in range(1, len(sequences) + 1)],
            sequences=[sequence.decode() for sequence in sequences],
            counts=counts,
            steps={step: np.asarray(reads).tolist() for step, reads in steps.items()},
            **others,
        )

    def save(self, path: PathLike) -> None:
        arrays = {part: getattr(self.counts, part) for part in _SPARSE_PARTS}
        save_arrays(path, self._replace(counts=None)._asdict(), arrays)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        header, arrays = load_arrays(path)
        shape = len(header["ids"]), len(header["samples"])
        header["decisions"] = tuple(map(Decision._make, header["decisions"]))
        return cls(**header | {"counts": _sparse(arrays, shape)})


class Names(NamedTuple):
    """Each feature's taxonomy."""

    ranks: tuple[str, ...]
    taxa: list[Lineage]  # as far as the confidence reaches; empty if unassigned
    notes: list[str]  # "chloroplast", "mitochondria", why it is unassigned, or ""
    species: list[str]  # one binomial, several joined by "|", or ""
    methods: str  # sentences on how they were named, true of this run
    remarks: list[str]  # what a reader should know, such as that the reference fits poorly
    datasets: list[str]  # the built-in references used, for citing

    def ranked_lineages(self) -> tuple[tuple[str, ...], list[Lineage]]:
        """The ranks and the taxa, with the species that were named as the last rank."""
        if not any(self.species):
            return self.ranks, self.taxa
        ranks = down_to_species(self.ranks)
        depth = len(ranks) - 1
        first: dict[frozenset[str], str] = {}  # features list one group in their own orders
        groups = [first.setdefault(frozenset(name.split("|")), name) for name in self.species]
        return ranks, [
            (*(*taxon, *[""] * depth)[:depth], species) if species else taxon[: depth + 1]
            for taxon, species in zip(self.taxa, groups, strict=True)
        ]

    def outcomes(self) -> list[Outcome]:
        """Those lineages as the count tables spell them, each with its note."""
        ranks, lineages = self.ranked_lineages()
        spelt = (";".join(spell(lineage, ranks)) or UNASSIGNED for lineage in lineages)
        return list(zip(spelt, self.notes, strict=True))

    def save(self, path: PathLike) -> None:
        save_arrays(path, self._asdict(), {})

    @classmethod
    def load(cls, path: PathLike) -> Self:
        names = cls(**load_arrays(path)[0])
        return names._replace(ranks=tuple(names.ranks), taxa=list(map(tuple, names.taxa)))


class Tree(NamedTuple):
    newick: str

    def save(self, path: PathLike) -> None:
        save_arrays(path, self._asdict(), {})

    @classmethod
    def load(cls, path: PathLike) -> Self:
        return cls(**load_arrays(path)[0])


def down_to_species(ranks: tuple[str, ...]) -> tuple[str, ...]:
    return (*takewhile("species".__ne__, ranks), "species")


def _sparse(arrays: Mapping[str, NDArray], shape: tuple[int, int]) -> csc_array:
    return csc_array(tuple(np.array(arrays[part]) for part in _SPARSE_PARTS), shape)
