import numpy as np
import pytest
from Bio.Data.IUPACData import ambiguous_dna_values as BASES_OF

from roughmaw.reads.species.distance import NOT_COMPARED, align_exactly
from roughmaw.words.iupac import to_masks


def brute_force(read, gene, least_overlap=60):
    """The fewest edits of an overlap, by the textbook's table."""
    table = np.zeros((len(read) + 1, len(gene) + 1), int)
    table[-least_overlap:, 0] = table[0, -least_overlap:] = len(read)
    for i, ours in enumerate(read, start=1):
        for j, theirs in enumerate(gene, start=1):
            differ = set(BASES_OF[ours]).isdisjoint(BASES_OF[theirs])
            table[i, j] = min(
                table[i - 1, j - 1] + differ, table[i - 1, j] + 1, table[i, j - 1] + 1
            )
    return min(table[-1, least_overlap:].min(), table[least_overlap:, -1].min())


def align(read, gene, limit=40):
    offsets = np.array([0, len(gene)])
    found = align_exactly(to_masks(read.encode()), to_masks(gene.encode()), offsets, [0], limit)
    return found.edits[0], found.deletions[0]


def dna(rng, length):
    return "".join(rng.choice(list("ACGT"), length))


def damaged(rng, text, changes):
    letters = list(text)
    for place in rng.choice(len(text), changes):
        letters[place] = rng.choice(["", dna(rng, 1), dna(rng, 2), rng.choice(list("RYSWKMBDHVN"))])
    return "".join(letters)


@pytest.mark.parametrize("seed", range(40))
def test_edits_are_those_of_brute_force(seed):
    rng = np.random.default_rng(seed)
    whole = dna(rng, 200)
    read, gene = (
        damaged(rng, whole[rng.integers(50) : 200 - rng.integers(50)], rng.integers(7))
        for _ in range(2)
    )
    edits, _ = align(read, gene)
    assert (edits != NOT_COMPARED).sum() > 80
    assert edits.clip(min=0).sum() == brute_force(read, gene)


@pytest.mark.parametrize("code", "ACGTRYSWKMBDHV")
@pytest.mark.parametrize("base", "ACGT")
def test_a_code_matches_only_the_bases_that_it_allows(code, base):
    flank = dna(np.random.default_rng(0), 100)
    edits, _ = align(flank[:50] + base + flank[50:], flank[:50] + code + flank[50:])
    assert edits.sum() == edits[50] == (base not in BASES_OF[code])


def test_overhangs_and_ns_are_not_compared_and_deletions_are_counted():
    whole = dna(np.random.default_rng(1), 200)
    edits, deletions = align(whole[:100] + whole[103:], whole[20:60] + "N" + whole[61:])
    assert np.flatnonzero(edits == NOT_COMPARED).tolist() == [*range(20), 60]
    assert edits.clip(min=0).sum() == deletions == 3


def test_a_gene_beyond_the_limit_is_not_compared():
    whole = dna(np.random.default_rng(2), 200)
    read = whole[:100] + whole[110:]
    assert align(read, whole, limit=10)[0].sum() == 10
    assert (align(read, whole, limit=9)[0] == NOT_COMPARED).all()
