"""k-means over phrase vectors, started from a linkage."""

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from addml.topics.sample import weights_of
from addml.topics.ward import cut_steps, ward_steps
from addml.vectors import mean_by, nearest, smooth, unit

CORE = 2000
"""The most frequent phrases, which are compared pair by pair. Others join the nearest group."""

_FINER = 1.2
_ROUNDS = 50
_GROUPS_PER_ROOT = 1.6
_MOST_GROUPS = 60


def cluster(
    vectors: np.ndarray,
    counts: np.ndarray,
    groups: int | None = None,
    neighbours: int = 5,
    start: str = "ward",
    seed: int = 0,
) -> np.ndarray:
    """[phrases] group numbers.

    Args:
        vectors: [phrases, width], the most mentioned first.
        counts: [phrases] mentions.
        groups: how many; by default a `useful_count`.
        neighbours: as in `Config`.
        start: as in `Config`.
        seed: of a random start.
    """
    groups = min(groups or useful_count(len(vectors)), len(vectors))
    core, rest = np.split(vectors, [max(CORE, groups)])
    counts = counts[: len(core)]
    x = smooth(unit(core), neighbours, counts)
    weights = weights_of(counts) if start == "ward" else np.ones(len(core), np.float32)
    if start == "ward":
        first = _numbered(cut_steps(ward_steps(x, weights), len(core), groups))
    else:
        first = _linkage_start(x, counts, groups)
    if start == "random":
        x = x if neighbours else core
        first = _random_start(x, first, seed)
    labels = kmeans(x, first, weights, spherical=start != "random")
    if not len(rest):
        return labels
    centres = unit(mean_by(labels, unit(core) * weights[:, None]))
    return np.append(labels, nearest(rest, centres, 1)[0][:, 0])


def _linkage_start(x: np.ndarray, counts: np.ndarray, groups: int) -> np.ndarray:
    """Average linkage by cosine.

    A stray phrase would use up a whole group. So the tree is cut a little finer than needed, and
    the least mentioned clusters join their nearest.
    """
    if len(x) == 1:
        return np.zeros(1, int)
    distances = np.clip(1 - x @ x.T, 1e-9, 2).astype(float)
    steps = linkage(squareform(distances, checks=False), "average")
    labels = _numbered(_cut(steps, min(int(_FINER * groups), len(x))))
    while labels.max() >= groups:
        centres = mean_by(labels, x)
        least = np.bincount(labels, np.sqrt(counts)).argmin()
        likeness = np.where(np.arange(len(centres)) == least, -np.inf, centres @ centres[least])
        labels[labels == least] = likeness.argmax()
        labels -= labels > least
    return labels


def _cut(steps: np.ndarray, count: int) -> np.ndarray:
    """Exactly `count` clusters, which SciPy's `fcluster` does not give where heights tie."""
    n = len(steps) + 1
    top = np.arange(2 * n - 1)
    for step in reversed(range(n - count)):
        top[steps[step, :2].astype(int)] = top[n + step]
    return top[:n]


def _numbered(labels: np.ndarray) -> np.ndarray:
    return np.unique(labels, return_inverse=True)[1]


def useful_count(phrases: int) -> int:
    """Groups and their sizes grow alike, up to as many groups as a person will read."""
    return min(round(_GROUPS_PER_ROOT * phrases**0.5), phrases, _MOST_GROUPS)


def _random_start(x: np.ndarray, cut: np.ndarray, seed: int) -> np.ndarray:
    """As many clusters as `cut` has, around k-means++ seeds."""
    from sklearn.cluster import kmeans_plusplus

    centres, seeds = kmeans_plusplus(x, cut.max() + 1, random_state=seed)
    labels = _closest(x, centres)
    labels[seeds] = np.arange(len(centres))
    return labels if len(np.unique(labels)) == len(centres) else cut


def _closest(x: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return (x @ centres.T - np.square(centres).sum(axis=1) / 2).argmax(axis=1)


def kmeans(x: np.ndarray, labels: np.ndarray, weights: np.ndarray, spherical: bool) -> np.ndarray:
    """Lloyd's rounds from given labels. No cluster is emptied."""
    weighted = x * weights[:, None]
    for _ in range(_ROUNDS):
        centres = mean_by(labels, weighted) / mean_by(labels, weights[:, None])
        moved = _closest(x, unit(centres) if spherical else centres)
        while len(emptied := np.setdiff1d(labels, moved)):
            moved = np.where(np.isin(labels, emptied), labels, moved)
        if (moved == labels).all():
            break
        labels = moved
    return labels
