"""Simulated long reads of known members."""

import re

import numpy as np
import pytest
from Bio.Align import PairwiseAligner

from long_read_fixtures import FORWARD, REVERSE, Run, mutated, random_bases, write_long_reads
from roughmaw.studies.pools import table
from roughmaw.studies.pools.table import PoolFinder
from study_fixtures import run_of

EDITS = PairwiseAligner(match_score=0, mismatch_score=-1, gap_score=-1)


@pytest.fixture(scope="module")
def genes(gold):
    """Of organisms far apart, between 27F and 1492R."""
    matches = map(re.compile(b"TGGCTCAG([ACGT]{1300,1550})AAGTCGTAAC").search, gold.sequences)
    found = sorted({match[1] for match in matches if match})
    return found[:: len(found) // 12][:12]


@pytest.fixture
def simulate(tmp_path):
    """A folder of reads, from a row of counts for each sample."""

    def simulate(genes, counts, run, beyond=b""):
        rng = np.random.default_rng(0)
        amplicons = [FORWARD + gene + REVERSE + beyond for gene in genes]
        for number, row in enumerate(counts):
            write_long_reads(tmp_path / f"s{number}.fastq", amplicons, row, run, rng)
        return tmp_path

    return simulate


def find_pools(folder, threads, order=1):
    pools = PoolFinder(run_of([folder], folder / "store", threads, order)).find()
    return pools._replace(sequences=[sequence.encode() for sequence in pools.sequences])


def edits(genes, pools):
    return [-EDITS.score(gene, pool) for gene, pool in zip(genes, pools.sequences, strict=True)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("run", "beyond", "most_edits"),
    [
        (Run(0.10, chimeras=0.03, junk=0.05), 0, 8),
        (Run(0.012, chimeras=0.1, fragments=0.1, junk=0.05), 0, 0),
        (Run(0.001, adapter=0), 0, 0),
        (Run(0.03), 3000, 1),
    ],
    ids=["old Nanopore", "new Nanopore", "HiFi", "whole operons"],
)
def test_each_member_is_one_pool(run, beyond, most_edits, genes, simulate):
    counts, members = [200, 120, 70, 45, 25], genes[:5]
    rest = random_bases(beyond, np.random.default_rng(1))
    pools = find_pools(simulate(members, [counts], run, rest), 1)
    assert max(edits(members, pools)) <= most_edits
    np.testing.assert_allclose(pools.counts.toarray()[:, 0], counts, rtol=0.05 + 2 * run.chimeras)


@pytest.mark.slow
def test_fragments_with_adapters_join_their_organism(genes, simulate):
    pools = find_pools(simulate(genes[:2], [[200, 100]], Run(0.04, fragments=1)), 1)
    np.testing.assert_allclose(pools.counts.toarray()[:, 0], [200, 100], rtol=0.02)


@pytest.mark.slow
def test_species_are_split_and_gene_copies_are_not(genes, simulate):
    rng = np.random.default_rng(0)
    copy, relative = mutated(genes[0], 7, rng), mutated(genes[0], 25, rng)
    pools = find_pools(simulate([genes[0], copy, relative], [[150, 50, 30]], Run(0.05)), 1)
    assert max(edits([genes[0], relative], pools)) <= 1
    np.testing.assert_allclose(pools.counts.toarray()[:, 0], [200, 30], atol=2)


@pytest.mark.slow
def test_a_chimera_is_removed_and_counted(genes, simulate):
    site = b"GCCGCGGTAA"
    chimera = genes[0][: genes[0].index(site)] + genes[1][genes[1].index(site) :]
    pools = find_pools(simulate([*genes[:2], chimera], [[90, 70, 12]], Run(0.02)), 1)
    assert edits(genes[:2], pools) == [0, 0]
    assert (pools.steps["pooled"], pools.steps["non_chimeric"]) == ([172], [160])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("errors", "common", "expected"), [(0.05, 20, 12), (0.05, 400, 1), (0.0005, 400, 12)]
)
def test_single_reads_are_kept_if_accurate_or_many(errors, common, expected, genes, simulate):
    pools = find_pools(simulate(genes, [[common] + [1] * 11], Run(errors)), 1)
    assert list(pools.counts.toarray()[:, 0]) == [common] + [1] * (expected - 1)


@pytest.mark.slow
def test_later_rounds_find_the_rare_members(genes, simulate, monkeypatch):
    monkeypatch.setattr(table, "ROUNDS", (40, 60, 60, 60))
    counts = [[400, 20, 0], [300, 0, 15]]
    folder = simulate(genes[:3], counts, Run(0.03))
    one, other = find_pools(folder, 1), find_pools(folder, 3, order=-1)
    assert one.sequences == other.sequences
    np.testing.assert_array_equal(one.counts.toarray().T, counts)
    np.testing.assert_array_equal(other.counts.toarray().T, counts[::-1])


@pytest.mark.slow
@pytest.mark.parametrize(("other_reads", "expected"), [(15, [30]), (45, [45, 30])])
def test_other_dna_is_removed_unless_it_is_the_target(other_reads, expected, genes, simulate):
    other = random_bases(1500, np.random.default_rng(1))
    pools = find_pools(simulate([genes[0], other], [[30, other_reads]], Run(0.02)), 1)
    assert list(pools.counts.toarray()[:, 0]) == expected


def test_short_noisy_reads_in_several_samples(genes, simulate):
    members = [gene[:260] for gene in genes[:9:4]]
    counts = [[9, 0, 0], [0, 0, 0], [4, 7, 2]]
    pools = find_pools(simulate(members, counts, Run(0.02, adapter=0)), 1)
    np.testing.assert_array_equal(pools.counts.toarray().T, counts)
    assert edits(members, pools)[:2] == [0, 0]
    assert "one read: 1." in pools.methods


@pytest.mark.parametrize("reads", [0, 3])
def test_a_study_without_long_reads_has_no_pools(reads, genes, simulate):
    pools = find_pools(simulate([genes[0][:80]], [[reads]], Run(0.02, adapter=0)), 1)
    assert (pools.sequences, pools.counts.shape) == ([], (0, 1))
    assert list(pools.steps["sized"]) == [0]
