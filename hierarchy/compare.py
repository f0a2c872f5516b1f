"""The paper's measure: how alike two trees place the same leaves."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.spatial.distance import squareform

from hierarchy.tree import Tree


def lca_distances(tree: Tree) -> np.ndarray:
    """[leaves, leaves] edges from each of two leaves up to their lowest common ancestor, summed."""
    order, walk = tree.leaves(), list(tree.walk())
    # In a walk, the node after a leaf is a child of where that leaf and the next one meet.
    after = [node for before, node in pairwise(walk) if before < tree.n_leaves]
    meeting, depths = tree.depths[after] - 1, tree.depths[order]
    upper = np.zeros((len(order), len(order)), int)
    for i in range(len(order) - 1):
        upper[i, i + 1 :] = depths[i] + depths[i + 1 :] - 2 * np.minimum.accumulate(meeting[i:])
    place = np.argsort(order)
    return (upper + upper.T)[np.ix_(place, place)]


def spearman(a: Tree, b: Tree) -> float:
    """Spearman's ρ between two trees' LCA distances, with leaves matched by name.

    It is 0 where a tree puts all leaves equally far apart, and so ranks nothing.
    """
    from scipy.stats import spearmanr  # takes most of a second to import

    ours, theirs = a.names[: a.n_leaves], b.names[: b.n_leaves]
    if sorted(ours) != sorted(theirs) or len(set(ours)) < len(ours):
        odd = sorted(set(ours) ^ set(theirs))[:5]
        raise ValueError(f"Both trees need the same leaves, each named once. In one only: {odd}.")
    place = {name: leaf for leaf, name in enumerate(theirs)}
    order = [place[name] for name in ours]
    x, y = squareform(lca_distances(a)), squareform(lca_distances(b)[np.ix_(order, order)])
    if len(np.unique(x)) < 2 or len(np.unique(y)) < 2:
        return 0.0
    return float(spearmanr(x, y).statistic)


def agreement(trees: Sequence[Tree], references: Sequence[Tree] | None = None) -> np.ndarray:
    """[trees, references] ρ, as in the paper's Table 2. Without references, among the trees."""
    return np.array([[spearman(a, b) for b in references or trees] for a in trees])
