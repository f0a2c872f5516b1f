"""Costs that choose the thresholds. A cost maps `Candidates` to one number for each tree."""

from collections.abc import Callable

import numpy as np

from hierarchy.replay import Candidates

Cost = Callable[[Candidates], np.ndarray]


def paper_cost(candidates: Candidates) -> np.ndarray:
    """Eq. 7, summed over a tree's nodes: Mahalanobis distance over size.

    Every node adds cost, so the minimum is one root over all the leaves.
    """
    return (candidates.mahalanobis / candidates.sizes) @ candidates.kept


def fit_cost(candidates: Candidates, penalty: float = 1.0) -> np.ndarray:
    """n log(squared error) + `penalty` for each inner node, over n leaves.

    A tree predicts the distance between two leaves by the mean distance of all pairs that meet
    at the same node. More nodes predict better and cost more, so neither extreme wins by default.
    """
    binary, n = candidates.binary, candidates.binary.n_leaves
    error = np.full(len(candidates), candidates.scatter)
    rising: dict[int, np.ndarray] = {}  # the pairs that a left-out node hands to its parent
    for node in range(n, len(binary.parents)):
        children, height = binary.children[node], binary.heights[node]
        own = candidates.sizes[children].prod() * np.array([[1], [height], [height**2]])
        moments = own + sum(rising.pop(child, 0) for child in children)
        pairs, total, squares = moments
        error += np.where(candidates.kept[node], squares - total**2 / pairs, 0)
        rising[node] = np.where(candidates.kept[node], 0, moments)
    exact = 1e-9 * (n * binary.heights[-1]) ** 2 + np.finfo(float).tiny  # below this is rounding
    return n * np.log(np.maximum(error, exact)) + penalty * candidates.kept[n:].sum(axis=0)


def readable_cost(candidates: Candidates, fewest: int = 3, most: int = 6) -> np.ndarray:
    """`fit_cost`, among the trees whose root has from `fewest` to `most` children.

    Such a top level is neither a bare fork nor a long list. If no tree has one, the nearest win.
    """
    parents = candidates.binary.parents
    reaches_root = np.ones(candidates.kept.shape, bool)  # no kept node lies between
    for node in reversed(range(len(parents) - 1)):
        if parents[node] != len(parents) - 1:
            reaches_root[node] = reaches_root[parents[node]] & ~candidates.kept[parents[node]]
    width = (reaches_root & candidates.kept)[:-1].sum(axis=0)
    return fit_cost(candidates) + 1e6 * np.abs(width - np.clip(width, fewest, most))
