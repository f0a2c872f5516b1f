"""k-means over phrase vectors, started from a linkage, and bound by a person's edits."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from addml.config import Config
from addml.topics.ward import cut_steps, ward_steps
from addml.vectors import mean_by, nearest, smooth, unit

CORE = 2000
"""The most frequent phrases, which are compared pair by pair. Others join the nearest group."""

_WEIGHT_POWER = 0.6
_APART = 1e9
_FINER = 1.2
_ROUNDS = 50
_GROUPS_PER_ROOT = 1.6
_MOST_GROUPS = 60


@dataclass(frozen=True)
class Clustering:
    """How phrases are clustered. `Config` describes each field."""

    neighbours: int = 5
    start: str = "ward"
    seed: int = 0

    @classmethod
    def of(cls, config: Config) -> Self:
        return cls(config.neighbours, config.start, config.seed)

    def decided(self, suits_ward: bool) -> Self:
        """These settings, with a start of "auto" made definite."""
        start = "ward" if suits_ward else "linkage"
        return replace(self, start=start) if self.start == "auto" else self


def phrase_weights(counts: np.ndarray) -> np.ndarray:
    """A common phrase matters more than a rare one, but less than in proportion."""
    return (counts**_WEIGHT_POWER).astype(np.float32)


class Clusterer:
    """Cuts one set of phrases into any number of groups up to `most`.

    The phrases are in falling order of their `counts` of mentions. `pinned` [phrases] numbers the
    group that a person gave each phrase, or is -1. Those phrases keep those numbers.
    """

    def __init__(
        self,
        vectors: np.ndarray,
        counts: np.ndarray,
        settings: Clustering,
        most: int,
        pinned: np.ndarray | None = None,
    ) -> None:
        pinned = np.full(len(vectors), -1) if pinned is None else pinned
        self._vectors, self._settings, self._pinned = vectors, settings, pinned
        commonest = np.arange(min(max(CORE, most), len(vectors)))
        one_of_each_name = np.unique(pinned, return_index=True)[1]
        self._core = core = np.union1d(commonest, one_of_each_name)
        self._counts = counts[core]
        self._x = smooth(unit(vectors[core]), settings.neighbours, counts[core])

    def cut(self, groups: int) -> np.ndarray:
        """[phrases] group numbers: as many as asked for, unless the pinned ones rule that out."""
        labels, core, start = self._pinned.copy(), self._core, self._settings.start
        pinned, x, weights = self._pinned[core], self._x, np.ones(len(core), np.float32)
        if (labels >= 0).all():
            return labels
        if start == "ward":
            weights = phrase_weights(self._counts)
            count = int(np.clip(groups, *_possible_counts(pinned)))
            first = _pinned_first(cut_steps(self._ward_steps, len(core), count), pinned)
        else:
            first = _linkage_start(x, self._counts, groups, pinned)
        if start == "random":
            x = x if self._settings.neighbours else self._vectors[core]
            first = np.where(
                pinned < 0, _random_start(x, first, pinned, self._settings.seed), first
            )
        labels[core] = kmeans(x, first, pinned >= 0, weights, spherical=start != "random")
        if (rest := labels < 0).any():
            centres = unit(mean_by(labels[core], unit(self._vectors[core]) * weights[:, None]))
            labels[rest] = nearest(self._vectors[rest], centres, 1)[0][:, 0]
        return labels

    @cached_property
    def _ward_steps(self) -> list[tuple[int, int]]:
        return ward_steps(self._x, phrase_weights(self._counts), self._pinned[self._core])


def cluster(
    vectors: np.ndarray,
    counts: np.ndarray,
    settings: Clustering,
    groups: int | None = None,
    pinned: np.ndarray | None = None,
) -> np.ndarray:
    """One cut of a `Clusterer`; by default into a `useful_count` of groups."""
    groups = groups or useful_count(len(vectors))
    return Clusterer(vectors, counts, settings, groups, pinned).cut(groups)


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
