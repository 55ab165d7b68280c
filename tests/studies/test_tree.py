import numpy as np
import pytest
from skbio import TreeNode

from roughmaw.studies import tree
from roughmaw.studies.tree import build_tree
from simulated_studies import table_of


def mutated(rng, bases, changes):
    bases = bases.copy()
    bases[rng.choice(len(bases), changes, replace=False)] += rng.integers(1, 4, changes)
    return bases % 4


@pytest.fixture(scope="module")
def families():
    """Four families of five sequences, with one of each among the commonest."""
    rng = np.random.default_rng(0)
    root = rng.integers(0, 4, 120)
    founders = [mutated(rng, root, 20) for _ in range(4)]
    sequences = ["".join("ACGT"[b] for b in mutated(rng, founders[n % 4], 2)) for n in range(20)]
    return table_of(np.arange(20, 0, -1)[:, None], sequences=sequences)


@pytest.mark.parametrize("most_joined", [20, 4])
def test_families_are_clades_of_a_rooted_tree(families, monkeypatch, most_joined):
    whole = TreeNode.read([build_tree(families)]).cophenet(families.ids)
    monkeypatch.setattr(tree, "MOST_JOINED", most_joined)
    found = TreeNode.read([build_tree(families)])
    assert sorted(tip.name for tip in found.tips()) == sorted(families.ids)
    assert {len(node.children) for node in found.traverse()} == {0, 2}
    assert min(node.length for node in found.traverse(include_self=False)) >= 0
    assert {frozenset(families.ids[n::4]) for n in range(4)} <= found.subsets()
    paths = found.cophenet(families.ids).condensed_form()
    assert np.corrcoef(paths, whole.condensed_form())[0, 1] > 0.95


@pytest.mark.parametrize("size", [1, 2, 3, 9])
def test_few_or_equal_sequences(monkeypatch, size):
    monkeypatch.setattr(tree, "MOST_JOINED", 4)
    table = table_of(np.ones((size, 1)), sequences=["ACGTTGCA"] * size)
    assert sorted(tip.name for tip in TreeNode.read([build_tree(table)]).tips()) == table.ids


def test_no_features():
    assert build_tree(table_of(np.ones((0, 2)))).strip() == ";"


def test_ids_are_quoted_as_newick_asks():
    ids = ["it's", "'a", "b'", "a b", "a_b", "(x:1,y);", "[z]", "ASV1"]
    table = table_of(np.ones((8, 1)), sequences=["ACGTTGCA"] * 8)._replace(ids=ids)
    newick = build_tree(table)
    assert all(label in newick for label in ("'it''s':", "'a b':", "ASV1:"))
    assert sorted(tip.name for tip in TreeNode.read([newick]).tips()) == sorted(ids)
