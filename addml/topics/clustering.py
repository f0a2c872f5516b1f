"""k-means over phrase vectors, started from a linkage, and bound by a person's edits."""

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from addml.topics.sample import weights_of
from addml.topics.ward import cut_steps, ward_steps
from addml.vectors import mean_by, nearest, smooth, unit

CORE = 2000
"""The most frequent phrases, which are compared pair by pair. Others join the nearest group."""

_APART = 1e9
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
    pinned: np.ndarray | None = None,
) -> np.ndarray:
    """[phrases] group numbers: as many as asked for, unless the pinned ones rule that out.

    Args:
        vectors: [phrases, width], the most mentioned first.
        counts: [phrases] mentions.
        groups: how many; by default a `useful_count`.
        neighbours: as in `Config`.
        start: as in `Config`.
        seed: of a random start.
        pinned: [phrases] the number of the group that a person gave each, or -1. Those keep it.
    """
    groups = groups or useful_count(len(vectors))
    labels = np.full(len(vectors), -1) if pinned is None else pinned.copy()
    if (labels >= 0).all():
        return labels
    one_of_each_name = np.unique(labels, return_index=True)[1]
    core = np.union1d(np.arange(min(max(CORE, groups), len(vectors))), one_of_each_name)
    x, fixed = smooth(unit(vectors[core]), neighbours, counts[core]), labels[core]
    weights = weights_of(counts[core]) if start == "ward" else np.ones(len(core), np.float32)
    if start == "ward":
        count = int(np.clip(groups, *_possible_counts(fixed)))
        first = _pinned_first(cut_steps(ward_steps(x, weights, fixed), len(core), count), fixed)
    else:
        first = _linkage_start(x, counts[core], groups, fixed)
    if start == "random":
        x = x if neighbours else vectors[core]
        first = np.where(fixed < 0, _random_start(x, first, fixed, seed), first)
    labels[core] = kmeans(x, first, fixed >= 0, weights, spherical=start != "random")
    if (rest := labels < 0).any():
        centres = unit(mean_by(labels[core], unit(vectors[core]) * weights[:, None]))
        labels[rest] = nearest(vectors[rest], centres, 1)[0][:, 0]
    return labels


def _possible_counts(pinned: np.ndarray) -> tuple[int, int]:
    """The fewest and the most groups that the pinned phrases allow."""
    names = int(pinned.max()) + 1
    return max(names, 1), names + int((pinned < 0).sum())


def _linkage_start(
    x: np.ndarray, counts: np.ndarray, groups: int, pinned: np.ndarray
) -> np.ndarray:
    """Average linkage by cosine, in which pinned phrases meet first or never.

    A stray phrase would use up a whole group. So the tree is cut a little finer than needed, and
    the least mentioned clusters join their nearest.
    """
    if len(x) == 1:
        return np.zeros(1, int)
    distances = np.clip(1 - x @ x.T, 1e-9, 2).astype(float)
    linked = np.flatnonzero(pinned >= 0)
    distances[np.ix_(linked, linked)] = np.where(pinned[linked, None] == pinned[linked], 0, _APART)
    steps = linkage(squareform(distances, checks=False), "average")
    names = int(pinned.max()) + 1
    fewest, most = _possible_counts(pinned)
    labels = _pinned_first(_cut(steps, int(np.clip(int(_FINER * groups), fewest, most))), pinned)
    while labels.max() >= max(groups, fewest):
        centres = mean_by(labels, x)
        least = names + np.bincount(labels, np.sqrt(counts))[names:].argmin()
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


def _pinned_first(labels: np.ndarray, pinned: np.ndarray) -> np.ndarray:
    """Number clusters from 0, the pinned ones by their names."""
    keys = np.arange(labels.max() + 1) + len(labels)
    keys[labels[pinned >= 0]] = pinned[pinned >= 0]
    return np.unique(keys[labels], return_inverse=True)[1]


def useful_count(phrases: int) -> int:
    """Groups and their sizes grow alike, up to as many groups as a person will read."""
    return min(round(_GROUPS_PER_ROOT * phrases**0.5), phrases, _MOST_GROUPS)


def _random_start(x: np.ndarray, cut: np.ndarray, pinned: np.ndarray, seed: int) -> np.ndarray:
    """As many clusters as `cut` has, around k-means++ seeds and the pinned groups' means."""
    from sklearn.cluster import kmeans_plusplus

    names, free = pinned.max() + 1, np.flatnonzero(pinned < 0)
    centres, seeds = mean_by(cut, x), np.array([], int)
    if len(centres) > names:
        centres[names:], seeds = kmeans_plusplus(x[free], len(centres) - names, random_state=seed)
    labels = _closest(x, centres)
    labels[free[seeds]] = np.arange(names, len(centres))
    return labels if len(np.unique(np.where(pinned < 0, labels, pinned))) == len(centres) else cut


def _closest(x: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return (x @ centres.T - np.square(centres).sum(axis=1) / 2).argmax(axis=1)


def kmeans(
    x: np.ndarray, labels: np.ndarray, fixed: np.ndarray, weights: np.ndarray, spherical: bool
) -> np.ndarray:
    """Lloyd's rounds from given labels. Fixed rows stay, which scikit-learn's cannot promise."""
    weighted = x * weights[:, None]
    for _ in range(_ROUNDS):
        centres = mean_by(labels, weighted) / mean_by(labels, weights[:, None])
        moved = np.where(fixed, labels, _closest(x, unit(centres) if spherical else centres))
        while len(emptied := np.setdiff1d(labels, moved)):
            moved = np.where(np.isin(labels, emptied), labels, moved)
        if (moved == labels).all():
            break
        labels = moved
    return labels
