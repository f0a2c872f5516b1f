"""Vectors in, tree out: the search over the thresholds α and β."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import pdist

from hierarchy.costs import Cost, fit_cost
from hierarchy.replay import average_linkage, replay
from hierarchy.tree import Tree

_STEPS = 20


@dataclass(frozen=True, eq=False)
class Result:
    """The cheapest tree, its thresholds, and the cost of every pair that was tried."""

    tree: Tree
    binary: Tree  # plain average linkage over the same vectors
    alpha: float
    beta: float
    alphas: np.ndarray
    betas: np.ndarray
    costs: np.ndarray  # [alphas, betas]


def build(
    vectors: ArrayLike,
    names: Sequence[str] | None = None,
    *,
    alpha: ArrayLike | None = None,
    beta: ArrayLike | None = None,
    cost: Cost = fit_cost,
    metric: str = "euclidean",
) -> Result:
    """Arrange [leaves, dimensions] vectors in a multi-way tree.

    Args:
        vectors: one row for each leaf.
        names: the leaves' names; their numbers by default.
        alpha: two clusters merge under a new node if ACD - WACD is above it, and join otherwise.
            One value or several to try. By default, 20 that span the linkage heights.
            `-inf` turns joins off.
        beta: a join is level-up if the heights differ by less than this share of WACD, and
            level-down otherwise. One value or several. By default, 20 from 0 to 1.
        cost: chooses among the pairs of thresholds: `fit_cost`, `paper_cost` or your own.
        metric: a distance that `scipy.spatial.distance.pdist` knows.

    >>> result = build([[0, 0], [0, 1], [1, 0], [9, 9], [9, 8], [8, 9]])
    >>> result.tree.parents.tolist()
    [6, 6, 6, 7, 7, 7, 8, 8, -1]
    """
    points = np.asarray(vectors, float)
    if points.ndim != 2 or not points.size:
        raise ValueError(f"vectors has the shape {points.shape}. Give one row for each leaf.")
    if len(bad := np.flatnonzero(~np.isfinite(points).all(axis=1))):
        raise ValueError(f"Rows {bad[:5].tolist()} hold NaN or infinity. Drop or fill them.")
    labels = tuple(map(str, range(len(points)) if names is None else names))
    if len(labels) != len(points):
        raise ValueError(f"There are {len(labels)} names for {len(points)} vectors.")
    condensed = pdist(points, metric)
    if not np.isfinite(condensed).all():
        raise ValueError(f"Some {metric} distances are undefined. Drop zero or constant rows.")
    binary = average_linkage(condensed, labels)
    span = np.ptp(binary.heights[len(points) :]) if len(points) > 1 else 0
    alphas, betas = _thresholds("alpha", alpha, span), _thresholds("beta", beta, 1)
    grid = (axis.ravel() for axis in np.meshgrid(alphas, betas, indexing="ij"))
    candidates = replay(binary, points, condensed, *grid)
    costs = np.asarray(cost(candidates), float)
    if costs.shape != (len(candidates),) or np.isnan(costs).any():
        raise ValueError(f"The cost must give {len(candidates)} numbers, one for each candidate.")
    best = int(costs.argmin())
    chosen = float(candidates.alphas[best]), float(candidates.betas[best])
    return Result(
        candidates.tree(best), binary, *chosen, alphas, betas, costs.reshape(len(alphas), -1)
    )


def _thresholds(name: str, given: ArrayLike | None, top: float) -> np.ndarray:
    values = np.linspace(0, top, _STEPS) if given is None else np.asarray(given, float).ravel()
    if not values.size or np.isnan(values).any():
        raise ValueError(f"{name} must be one or more numbers.")
    return values
