"""Ward's linkage over weighted points, which SciPy's does not take."""

import numpy as np


def ward_steps(x: np.ndarray, weights: np.ndarray) -> list[tuple[int, int]]:
    """The merges, in order: two rows, the first of which then stands for both.

    Each merge adds least to the weighted sum of squares.
    """
    steps, mass, centres = [], weights.astype(float), x.astype(float)
    squares = np.square(centres).sum(axis=1)
    distances = np.maximum(squares[:, None] + squares - 2 * centres @ centres.T, 0)
    costs = distances * np.outer(mass, mass) / np.add.outer(mass, mass)
    np.fill_diagonal(costs, np.inf)
    partner, cheapest = costs.argmin(axis=1), costs.min(axis=1)
    while np.isfinite(cheapest.min()):
        a = int(cheapest.argmin())
        b = int(partner[a])
        steps.append((a, b))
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
