"""Reads counted by taxon and sample."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Self

from roughmaw.errors import InputError, logger
from roughmaw.io.files import PathLike, write_text
from roughmaw.io.references.lineages import UNASSIGNED, spell, unspell

if TYPE_CHECKING:
    from scipy.sparse import csc_array

Outcome = tuple[str, str]  # a taxon, spelt as in the taxonomy table, and the note on it
OR = "|"  # between species that a sequence cannot tell apart


def names_for(taxon: str, note: str) -> set[str]:
    """What an outcome may be excluded as, in lower case."""
    return {note, *taxon.casefold().split(";"), *unspell(taxon.casefold())}


@dataclass
class Abundances:
    ranks: tuple[str, ...]
    samples: dict[str, Counter[Outcome]] = field(default_factory=dict)
    species: Counter[str] = field(default_factory=Counter)  # all samples' reads by `Species`, or ""
    species_source: str = ""

    @classmethod
    def of_features(
        cls,
        ranks: tuple[str, ...],
        names: Sequence[str],
        counts: "csc_array",
        outcomes: Sequence[Outcome],
    ) -> Self:
        """`counts` has a row for each of the `outcomes`, and a column for each sample's name."""
        samples = {}
        for sample, (start, stop) in zip(names, pairwise(counts.indptr), strict=True):
            tally = samples[sample] = Counter[Outcome]()
            rows, reads = counts.indices[start:stop].tolist(), counts.data[start:stop].tolist()
            for row, count in zip(rows, reads, strict=True):
                tally[outcomes[row]] += count
        return cls(ranks, samples)

    def total(self) -> int:
        return sum(tally.total() for tally in self.samples.values())

    def reads_of(self, name: str) -> int:
        """How many reads have `name` as their note or anywhere in their taxon."""
        return self.total() - self._without({name}).total()

    def without(self, names: Sequence[str]) -> Self:
        """Leave out the reads of `names`, and say how many each had."""
        for name in names:
            if reads := self.reads_of(name):
                logger.info("Reads of %s left out of the counts: %s", name, f"{reads:,}")
            else:
                logger.warning("No read was named %r, so none was left out for it", name)
        return self._without(set(names))

    def species_groups(self) -> Counter[str]:
        """Lists of the same species are one group, in the order that most of their reads have."""
        groups, spelling = Counter[str](), dict[frozenset[str], str]()
        for names, reads in self.species.most_common():
            groups[spelling.setdefault(frozenset(names.split(OR)), names)] += reads
        return groups

    def at_depth(self, depth: int) -> dict[str, list[int]]:
        """Counts by lineage, then sample. A call that stops short is padded with bare prefixes."""
        blanks = [blank or "__" for blank in spell(("",) * depth, self.ranks)]
        table: dict[str, list[int]] = defaultdict(lambda: [0] * len(self.samples))
        for column, tally in enumerate(self.samples.values()):
            for (taxon, _), count in tally.items():
                names = taxon.split(";")[:depth]
                label = taxon if taxon == UNASSIGNED else ";".join(names + blanks[len(names) :])
                table[label][column] += count
        return dict(sorted(table.items()))

    def save(self, path: PathLike) -> None:
        samples = {name: sorted(tally.items()) for name, tally in self.samples.items()}
        write_text(json.dumps(vars(self) | {"samples": samples}), path)

    @classmethod
    def load(cls, *paths: PathLike) -> Self:
        """Saved tallies that used one reference."""
        saved = [json.loads(Path(path).read_text(encoding="utf-8")) for path in paths]
        joined = cls(tuple(saved[0]["ranks"]), species_source=saved[0]["species_source"])
        for part in saved:
            joined.species.update(part["species"])
        for sample, tally in (entry for part in saved for entry in part["samples"].items()):
            if sample in joined.samples:
                raise InputError(f"two samples are named {sample!r}; rename one")
            joined.samples[sample] = Counter({tuple(outcome): count for outcome, count in tally})
        return joined

    def _without(self, names: set[str]) -> Self:
        unwanted = {name.strip().casefold() for name in names}
        kept = {
            (taxon, note)
            for taxon, note in set().union(*self.samples.values())
            if unwanted.isdisjoint(names_for(taxon, note))
        }
        samples = {
            sample: Counter({key: count for key, count in tally.items() if key in kept})
            for sample, tally in self.samples.items()
        }
        return replace(self, samples=samples)
