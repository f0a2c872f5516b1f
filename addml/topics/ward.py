"""Ward's linkage over weighted points, which SciPy's does not take."""

import numpy as np

from addml.vectors import mean_by


def ward_steps(x: np.ndarray, weights: np.ndarray, pinned: np.ndarray) -> list[tuple[int, int]]:
    """The merges, in order: two rows, the first of which then stands for both.

    Each merge adds least to the weighted sum of squares. Rows with the same `pinned` number merge
    first, and rows with different ones never; -1 leaves a row free.
    """
    cluster = np.arange(len(x))
    for number in np.unique(pinned[pinned >= 0]):
        cluster[pinned == number] = np.argmax(pinned == number)
    steps = [(int(first), row) for row, first in enumerate(cluster) if first != row]
    rows, cluster = np.unique(cluster, return_inverse=True)
    mass = np.bincount(cluster, weights)
    centres = mean_by(cluster, x * weights[:, None]) * (np.bincount(cluster) / mass)[:, None]

    squares = np.square(centres).sum(axis=1)
    distances = np.maximum(squares[:, None] + squares - 2 * centres @ centres.T, 0)
    costs = distances * np.outer(mass, mass) / np.add.outer(mass, mass)
    costs[np.ix_(pinned[rows] >= 0, pinned[rows] >= 0)] = np.inf
    np.fill_diagonal(costs, np.inf)
    partner, cheapest = costs.argmin(axis=1), costs.min(axis=1)
    while np.isfinite(cheapest.min()):
        a = int(cheapest.argmin())
        b = int(partner[a])
        steps.append((int(rows[a]), int(rows[b])))
        # The update of Lance and Williams.
        merged = (mass[a] + mass) * costs[a] + (mass[b] + mass) * costs[b] - mass * costs[a, b]
        costs[a] = costs[:, a] = merged / (mass[a] + mass[b] + mass)
        costs[b] = costs[:, b] = cheapest[b] = np.inf
        mass[a] += mass[b]
        stale = np.isin(partner, (a, b)) & np.isfinite(cheapest)
        partner[stale], cheapest[stale] = costs[stale].argmin(axis=1), costs[stale].min(axis=1)
    return steps


def cut_steps(steps: list[tuple[int, int]], rows: int, count: int) -> np.ndarray:
    """[rows] a row that stands for each one's cluster, once `count` clusters are left."""
    top = np.arange(rows)
    for a, b in reversed(steps[: rows - count]):
        top[b] = top[a]
    return top
