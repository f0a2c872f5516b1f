"""The paper's Definitions 1 to 4 and Eq. 5, each as it reads.

`distances` is a square matrix over the leaves. A cluster is a sequence of leaves, and `parts`
are a cluster's sub-clusters. Pairs are unordered in Eq. 2 as they are in Eq. 3.
"""

from collections.abc import Sequence
from itertools import combinations
from math import comb

import numpy as np

Cluster = Sequence[int]

_MOST_DIMENSIONS = 10
_SHRINKAGE = 0.1
_NEAREST = 0.1  # in standard deviations


def acd(distances: np.ndarray, x: Cluster, y: Cluster) -> float:
    """Eq. 1: the mean distance between a leaf of x and a leaf of y."""
    return float(distances[np.ix_(x, y)].mean())


def tcd(distances: np.ndarray, parts: Sequence[Cluster]) -> float:
    """Eq. 2: the sum of ACD over pairs of sub-clusters."""
    return sum(acd(distances, x, y) for x, y in combinations(parts, 2))


def atcd(distances: np.ndarray, parts: Sequence[Cluster]) -> float:
    """Eq. 3: TCD for each pair of sub-clusters; 0 for a leaf."""
    return tcd(distances, parts) / max(comb(len(parts), 2), 1)


def wacd(distances: np.ndarray, x_parts: Sequence[Cluster], y_parts: Sequence[Cluster]) -> float:
    """Eq. 4: the mean distance between siblings in two clusters; 0 for two leaves."""
    pairs = comb(len(x_parts), 2) + comb(len(y_parts), 2)
    return (tcd(distances, x_parts) + tcd(distances, y_parts)) / max(pairs, 1)


def whiten(vectors: np.ndarray) -> np.ndarray:
    """Coordinates in which a mean's length is its Mahalanobis distance to all the vectors.

    With no more points than dimensions the exact distance depends on a cluster's size alone. So
    only leading principal components are kept, and their variances are shrunk towards the mean.
    """
    centred = vectors - vectors.mean(axis=0)
    left, singular, _ = np.linalg.svd(centred, full_matrices=False)
    kept = slice(min(_MOST_DIMENSIONS, max(len(vectors) // 3, 1)))
    variances = singular[kept] ** 2 / len(vectors)
    shrunk = (1 - _SHRINKAGE) * variances + _SHRINKAGE * variances.mean()
    return left[:, kept] * singular[kept] / np.sqrt(np.where(shrunk > 0, shrunk, 1))


def weight(mahalanobis: np.ndarray) -> np.ndarray:
    """Eq. 5: 1 / MD. MD is floored, because it is 0 at the root."""
    return 1 / np.maximum(mahalanobis, _NEAREST)
