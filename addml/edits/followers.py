"""The only two ways in which edits move a phrase that they do not list."""

from collections.abc import Collection, Sequence

import numpy as np

from addml.topics.clustering import CORE, cluster
from addml.vectors import mean_by, smooth, unit

_JOINS, _VOTES, _STRONG = 0.4, 0.8, 0.95  # beside a cosine, which is at most 1
_MOST_MENTIONS, _GOOD_PART = 0.5, 0.1


def follow(
    vectors: np.ndarray,
    counts: np.ndarray,
    labels: np.ndarray,
    was: np.ndarray,
    neighbours: int,
    homeless: np.ndarray,
) -> np.ndarray:
    """[phrases] the listed group that each phrase follows on strong evidence, or -1.

    The `homeless` phrases follow the best evidence there is.

    Three signs add up: the phrase lies near those listed for a group; it joins them when all are
    clustered again; and listed phrases from the group that it `was` in went there.
    """
    is_listed, names = labels >= 0, labels.max() + 1
    x = unit(vectors)
    x = np.vstack([smooth(x[:CORE], neighbours, counts[:CORE]), x[CORE:]])
    nearness = x @ unit(mean_by(labels[is_listed], x[is_listed])).T

    old_names, old = np.unique(was.astype(str), return_inverse=True)
    again = cluster(vectors, counts, len(old_names), neighbours, "linkage", pinned=labels)
    votes = np.zeros((len(old_names), names))
    np.add.at(votes, (old[is_listed], labels[is_listed]), 1)
    votes /= votes.sum(axis=1, keepdims=True) + 0.5

    evidence = nearness + _JOINS * (again[:, None] == np.arange(names)) + _VOTES * votes[old]
    return np.where(homeless | (evidence.max(axis=1) >= _STRONG), evidence.argmax(axis=1), -1)


def replaced_groups(was: np.ndarray, listed: np.ndarray, counts: np.ndarray) -> set[str]:
    """Edits that list most mentions are a taxonomy of their own. These groups have no place in it:
    it never names them, and it has taken a good part of their mentions."""
    is_listed = np.array([name is not None for name in listed])
    if counts[is_listed].sum() < _MOST_MENTIONS * counts.sum():
        return set()
    names, old = np.unique(was.astype(str), return_inverse=True)
    taken = np.bincount(old, counts * is_listed) / np.bincount(old, counts)
    return set(names[taken >= _GOOD_PART].tolist()) - set(listed)


def making_way(
    most: int, groups: Sequence[str], centres: np.ndarray, sizes: np.ndarray, fixed: Collection[str]
) -> dict[str, str]:
    """For the least mentioned groups beyond `most` that are not `fixed`, the nearest that stays."""
    spare = [group for group in np.argsort(sizes, kind="stable") if groups[group] not in fixed]
    leaving = spare[: max(len(groups) - most, 0)]
    likeness = centres @ centres.T
    likeness[:, leaving] = -np.inf
    return {groups[group]: groups[likeness[group].argmax()] for group in leaving}
