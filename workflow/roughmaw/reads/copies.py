"""Each sequence of a reference once, with the lineage that its copies vote for."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughmaw.errors import logger
from roughmaw.io.references.lineages import LabelledSequences, Lineage, trimmed
from roughmaw.reads.search.conservation import reversed_records
from roughmaw.words.alphabet import encode
from roughmaw.words.strands import reverse_complement


class Distinct(NamedTuple):
    """One sequence, for all its copies."""

    lineage: Lineage
    sequence: bytes
    id: str  # of a copy with that lineage
    copies: int
    agreement: list[float]  # as `consensus` gives it; empty if no copy disagrees
    dissent: list[Lineage]  # the copies' other lineages


def distinct_sequences(
    reference: LabelledSequences, sense_words: NDArray[np.int64]
) -> list[Distinct]:
    """All on one strand, and sorted by lineage."""
    turned = reversed_records(encode(reference.sequences), sense_words)
    if turned.any():
        logger.info("Turned %d reference sequences from the reverse strand", turned.sum())
    rows_of = defaultdict(list)
    for row, (sequence, turn) in enumerate(zip(reference.sequences, turned, strict=True)):
        rows_of[reverse_complement(sequence) if turn else sequence].append(row)
    distinct = []
    for sequence, rows in rows_of.items():
        lineages = [reference.lineages[row] for row in rows]
        lineage, agreement = consensus(lineages) if len(set(lineages)) > 1 else (lineages[0], [])
        row = next(row for row in rows if reference.lineages[row][: len(lineage)] == lineage)
        others = sorted(set(lineages) - {lineage})
        distinct.append(
            Distinct(lineage, sequence, reference.ids[row], len(rows), agreement, others)
        )
    return sorted(distinct)


def consensus(lineages: list[Lineage]) -> tuple[Lineage, list[float]]:
    """The lineage as far as most copies agree, and at each rank the share that does.

    A copy whose lineage ends early has no say below its end. Where no name has more than half
    of the votes, the lineage ends, and the shares end with a 0.

    >>> consensus([("B", "x", "1"), ("B", "x", "2"), ("B", "x"), ("B", "y")])
    (('B', 'x'), [1.0, 0.75, 0.0])
    """
    names: list[str] = []
    shares: list[float] = []
    while votes := Counter(its[len(names)] for its in lineages if len(its) > len(names)):
        ((name, count),) = votes.most_common(1)
        if 2 * count <= votes.total():
            shares.append(0.0)
            break
        lineages = [its for its in lineages if its[len(names) :][:1] == (name,)]
        names.append(name)
        shares.append(round(count / votes.total(), 4))
    return trimmed(names), shares
