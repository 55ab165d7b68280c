"""A tree of the features with no alignment: neighbour joining on the squared sMAW distance.

The distance grows about as the root of the number of substitutions, so its square adds up along
branches, as neighbour joining assumes.
"""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from skbio import DistanceMatrix, TreeNode
from skbio.tree import nj

from roughmaw.compute.threads import spans
from roughmaw.studies.community import FeatureTable
from roughmaw.words.smaw import SmawIndex, smaw_distances

MOST_JOINED = 2000  # neighbour joining takes cubic time, and a few seconds for these
_PLACED_AT_ONCE = 8000
_NEEDS_QUOTES = re.compile(r"[\s_'()\[\]:;,]")  # in Newick, a bare _ stands for a space


def build_tree(table: FeatureTable, threads: int | None = None) -> str:
    """Newick text of a tree of all features, rooted at its midpoint.

    Above `MOST_JOINED` features the commonest make a backbone. Each of its tips is then replaced
    by a tree of the features that are nearest to it.
    """
    if len(table.ids) < 2:
        tips = [TreeNode(name, 0.0) for name in table.ids]
        return _newick(TreeNode(children=tips))
    order = np.argsort(-table.counts.sum(axis=1), kind="stable")
    tree = _join([table.ids[i] for i in order], [table.sequences[i] for i in order], threads)
    if len(order) > 2:
        tree = tree.root_at_midpoint(inplace=True)
    if len(tree.children) > 2:  # the midpoint fell on a node, and R would call that unrooted
        tree.append(TreeNode(length=0.0, children=tree.children[1:]))
    for node in tree.traverse(include_self=False):
        node.length = float(f"{node.length or 0:.6g}")
    return _newick(tree)


def tree_methods(features: int) -> str:
    backbone = (
        f", first of the {MOST_JOINED:,} commonest and then of the others around the nearest of "
        "those"
    )
    return (
        "A tree of the sequences was built by neighbour joining on the squared distance between "
        "their minimal absent words (Chairungsee and Crochemore 2012)"
        f"{backbone * (features > MOST_JOINED)}, and rooted at its midpoint."
    )


def _newick(tree: TreeNode) -> str:
    """scikit-bio's writer leaves a name with an apostrophe unquoted."""
    text_of: dict[int, str] = {}
    for node in tree.postorder():
        children = ",".join(text_of.pop(id(child)) for child in node.children)
        name = node.name or ""
        label = "'" + name.replace("'", "''") + "'" if _NEEDS_QUOTES.search(name) else name
        length = "" if node.length is None else f":{node.length}"
        text_of[id(node)] = (children and f"({children})") + label + length
    return text_of[id(tree)] + ";\n"


def _join(ids: Sequence[str], sequences: Sequence[str], threads: int | None) -> TreeNode:
    backbone = sequences[:MOST_JOINED]
    distances = smaw_distances(backbone, threads=threads) ** 2
    if len(ids) == 2:
        return TreeNode(children=[TreeNode(name, distances[0, 1] / 2) for name in ids])
    tree = nj(DistanceMatrix(distances, ids[:MOST_JOINED], validate=False))
    if len(ids) > MOST_JOINED:
        tips = {tip.name: tip for tip in tree.tips()}
        nearest = _nearest(backbone, sequences[MOST_JOINED:], threads)
        np.fill_diagonal(distances, np.inf)
        for host in np.unique(nearest):
            outgroup = distances[host].argmin()
            members = [outgroup, host, *MOST_JOINED + np.flatnonzero(nearest == host)]
            clade = _join([ids[i] for i in members], [sequences[i] for i in members], threads)
            _graft(clade, tips[ids[host]], ids[outgroup])
        tree.clear_caches()
    return tree


def _nearest(
    backbone: Sequence[str], others: Sequence[str], threads: int | None
) -> NDArray[np.int64]:
    size, found = len(backbone), []
    for start, stop in spans(0, len(others), _PLACED_AT_ONCE):
        index = SmawIndex.build([*backbone, *others[start:stop]], threads=threads)
        found.append(index.rows(0, size, threads)[:, size:].argmin(axis=0))
    return np.concatenate(found)


def _graft(clade: TreeNode, tip: TreeNode, outgroup: str) -> None:
    """Put `clade`, rooted by its outgroup, in the place of `tip`, which keeps its depth."""
    clade = clade.root_at(clade.find(outgroup).parent, reset=True, inplace=True)
    clade.remove(clade.find(outgroup))
    clade.length = max(tip.length - clade.find(tip.name).depth(), 0.0)
    parent = tip.parent
    parent.remove(tip, uncache=False)
    clade.clear_caches()
    parent.append(clade, uncache=False)
