"""The only two ways in which edits move a phrase that they do not list."""

import numpy as np

from addml.topics.clustering import CORE, Clustering, cluster
from addml.topics.edits import IGNORE
from addml.vectors import mean_by, smooth, unit

_JOINS, _VOTES, _STRONG = 0.4, 0.8, 0.95  # beside a cosine, which is at most 1
_MOST_MENTIONS, _GOOD_PART = 0.5, 0.1


def follow(
    vectors: np.ndarray,
    counts: np.ndarray,
    lesson: np.ndarray,
    was: np.ndarray,
    neighbours: int,
    homeless: np.ndarray,
) -> np.ndarray:
    """[phrases] the listed group that each phrase follows on strong evidence, or -1.

    The `homeless` phrases follow the best evidence there is.

    Three signs add up: the phrase lies near those listed for a group; it joins them when all are
    clustered again; and listed phrases from the group that it `was` in went there.
    """
    is_listed, names = lesson >= 0, lesson.max() + 1
    x = unit(vectors)
    x = np.vstack([smooth(x[:CORE], neighbours, counts[:CORE]), x[CORE:]])
    nearness = x @ unit(mean_by(lesson[is_listed], x[is_listed])).T

    old_names, old = np.unique(was.astype(str), return_inverse=True)
    again = cluster(vectors, counts, Clustering(neighbours, "linkage"), len(old_names), lesson)
    votes = np.zeros((len(old_names), names))
    np.add.at(votes, (old[is_listed], lesson[is_listed]), 1)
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


def at_most(
    most: int, groups: np.ndarray, fixed: set[str | None], x: np.ndarray, counts: np.ndarray
) -> np.ndarray:
    """[phrases] group names, once the least mentioned groups that are not `fixed` are dissolved."""
    names, labels = np.unique(groups.astype(str), return_inverse=True)
    centres, sizes = unit(mean_by(labels, x)), np.bincount(labels, counts)
    is_open = names != IGNORE
    spare = [group for group in np.argsort(sizes, kind="stable") if names[group] not in fixed]
    is_open[spare[: max(is_open.sum() - most, 0)]] = False
    loose = ~is_open[labels] & (groups != IGNORE)
    labels[loose] = np.flatnonzero(is_open)[(x[loose] @ centres[is_open].T).argmax(axis=1)]
    return np.array(names.tolist(), object)[labels]
