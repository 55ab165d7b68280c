"""From features to their tree."""

from roughmaw.io.cache import Cache
from roughmaw.studies.community import FeatureTable, Tree
from roughmaw.studies.files import TREE
from roughmaw.studies.steps.work import Work
from roughmaw.studies.tree import build_tree


def grow_tree(work: Work) -> None:
    table, cache = work.take(FeatureTable), Cache(Tree, work.intermediate, ".tree", __file__)
    entry = cache.entry(table.ids, table.sequences, table.counts.sum(axis=1).tolist())
    tree = cache.fetch_only(entry, lambda: Tree(build_tree(table, work.threads)))
    work.draft(TREE).write_text(tree.newick, encoding="utf-8")
    work.hand_on(tree)
