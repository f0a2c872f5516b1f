"""Table 1 of the paper, for a whole grid of thresholds at once.

Under average linkage, which leaves come together at each step does not depend on the thresholds.
They only decide whether the two clusters stay as nodes or hand their children to the new one:

    merge: both stay        level-down join: the shorter stays        level-up join: neither

So every candidate is the one binary tree with some inner nodes left out.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from hierarchy.distances import weight, whiten
from hierarchy.tree import Tree


@dataclass(frozen=True, eq=False)
class Candidates:
    """The trees of all threshold pairs. Nodes are numbered as in `binary`."""

    binary: Tree  # average linkage; an inner node's height is the ACD of its two children
    sizes: np.ndarray  # [nodes] leaves below
    mahalanobis: np.ndarray  # [nodes] from the mean of those leaves to all the vectors
    scatter: float  # the squared error of `binary`'s heights against the leaf distances
    alphas: np.ndarray  # [candidates]
    betas: np.ndarray  # [candidates]
    kept: np.ndarray  # [nodes, candidates] whether the node is in that tree
    heights: np.ndarray  # [nodes, candidates] adjusted by Eq. 6

    def __len__(self) -> int:
        return len(self.alphas)

    def tree(self, index: int) -> Tree:
        """One candidate as a tree."""
        full = replace(self.binary, heights=self.heights[:, index])
        return full.contract(self.kept[:, index])


class _Children(NamedTuple):
    """Sums over the children of a cluster, each of shape [candidates]."""

    number: np.ndarray
    tcd: np.ndarray
    weights: np.ndarray
    weighted_heights: np.ndarray


def average_linkage(condensed: np.ndarray, names: tuple[str, ...]) -> Tree:
    """SciPy's binary tree over leaves with these names and pairwise distances."""
    n = len(names)
    steps = linkage(condensed, "average") if n > 1 else np.zeros((0, 4))
    parents = np.full(2 * n - 1, -1)
    parents[steps[:, :2].astype(int)] = np.arange(n, 2 * n - 1)[:, None]
    return Tree(parents, n, names + ("",) * (n - 1), np.append(np.zeros(n), steps[:, 2]))


def replay(
    binary: Tree, vectors: np.ndarray, condensed: np.ndarray, alphas: np.ndarray, betas: np.ndarray
) -> Candidates:
    """Run Table 1 for each pair `alphas[i]`, `betas[i]`."""
    n, grid = binary.n_leaves, len(alphas)
    sizes = binary.totals(np.ones(n, int))
    mahalanobis = np.linalg.norm(binary.totals(whiten(vectors)), axis=1) / sizes
    weights = weight(mahalanobis)
    order = binary.leaves()  # in this order, every cluster is a slice
    distances = squareform(condensed)[np.ix_(order, order)]
    spans = {leaf: slice(at, at + 1) for at, leaf in enumerate(order)}
    kept, heights = np.ones((2 * n - 1, grid), bool), np.zeros((2 * n - 1, grid))
    # 1 / the size of the child that holds each leaf: it turns sums of ACD into a matrix product.
    shares = np.ones((grid, n))
    childless = _Children(*np.zeros((4, grid)))
    below: dict[int, _Children] = {}
    scatter = 0.0

    for node in range(n, 2 * n - 1):
        x, y = pair = binary.children[node]
        acd = binary.heights[node]
        sides = [below.pop(side, childless) for side in pair]
        kept[x], kept[y] = _stay(acd, sides, heights[pair], sizes[pair], alphas, betas)
        total = np.zeros((4, grid))
        for side, children in zip(pair, sides, strict=True):
            whole = np.ones(grid), np.zeros(grid), np.full(grid, weights[side])
            total += np.where(kept[side], [*whole, weights[side] * heights[side]], children)
            shares[kept[side], spans[side]] = 1 / sizes[side]
        large, small = (spans[x], spans[y]) if sizes[x] > sizes[y] else (spans[y], spans[x])
        between = distances[large, small]
        total[1] += np.einsum("gl,gl->g", shares[:, large] @ between, shares[:, small])
        scatter += np.square(between - acd).sum()
        below[node] = _Children(*total)
        spans[node] = slice(spans.pop(x).start, spans.pop(y).stop)
        adjusted = _adjusted_height(below[node], acd, weights[node])
        heights[node] = np.where(kept[x] & kept[y], acd, adjusted)
    return Candidates(binary, sizes, mahalanobis, scatter, alphas, betas, kept, heights)


def _stay(
    acd: float,
    sides: list[_Children],
    heights: np.ndarray,
    sizes: np.ndarray,
    alphas: np.ndarray,
    betas: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Table 1's choice of operation, as whether each of the two clusters stays a node."""
    x, y = sides
    pairs = (x.number * (x.number - 1) + y.number * (y.number - 1)) / 2
    wacd = (x.tcd + y.tcd) / np.maximum(pairs, 1)
    merge = acd - wacd > alphas
    level_up = np.abs(heights[0] - heights[1]) < betas * wacd
    x_shorter = np.where(heights[0] == heights[1], sizes[0] < sizes[1], heights[0] < heights[1])
    return (
        merge | (sizes[0] == 1) | (~level_up & x_shorter),
        merge | (sizes[1] == 1) | (~level_up & ~x_shorter),
    )


def _adjusted_height(children: _Children, own_height: float, own_weight: float) -> np.ndarray:
    """Eq. 6: the weighted mean of a joined cluster's own height and its children's."""
    return (children.weighted_heights + own_weight * own_height) / (children.weights + own_weight)
