"""The only two ways in which edits move a phrase that they do not list."""

from collections.abc import Collection, Sequence

import numpy as np

from addml.topics.clustering import CORE
from addml.vectors import mean_by, nearest, smooth, unit

_OLD_GROUP = 0.3  # the length of the feature for it, beside a vector of length 1
_NAME_WEIGHT, _NAME_MENTIONS = 2, 5  # a group's name, as if it were a listed phrase
_INVERSE_PENALTY, _LEAST_CHANCE = 20, 0.45
_COMPANIONS = 0.3  # the say that the others in a phrase's group have in where it goes
_STAYS_WHOLE, _LEAVES_WHOLE = 0.3, 0.4  # shares of a group's phrases that follow
_LEAST_LIKENESS = 0.2  # with a listed phrase; where groups are few, every chance is high
_MOST_MENTIONS, _GOOD_PART = 0.5, 0.1


def follow(
    vectors: np.ndarray,
    names: np.ndarray,
    counts: np.ndarray,
    labels: np.ndarray,
    was: np.ndarray,
    neighbours: int,
    homeless: np.ndarray,
) -> np.ndarray:
    """[phrases] the listed group that each phrase follows on strong evidence, or -1.

    A logistic regression learns the groups from the listed phrases' vectors, from the groups that
    they were in, and from the vectors of the groups' `names`. The `homeless` always follow, and a
    group of which a good part does follows whole, so that no scraps of it are left.
    """
    from sklearn.linear_model import LogisticRegression

    x, first = unit(np.vstack([names, vectors])), len(names)
    mentions = np.append(np.full(first, _NAME_MENTIONS), counts)
    x[:CORE] = unit(x[:CORE] + smooth(x[:CORE], neighbours, mentions[:CORE]))
    old = np.pad(was[:, None] == np.unique(was.astype(str)), ((first, 0), (0, 0)))
    features = np.hstack([x, _OLD_GROUP * old], dtype=np.float32)
    known = np.append(np.arange(first), labels)
    listed = known >= 0
    chances = np.ones((len(labels), 1))
    if first > 1:
        regression = LogisticRegression(C=_INVERSE_PENALTY, fit_intercept=False)
        weights = np.where(np.arange(len(x)) < first, _NAME_WEIGHT, 1)
        regression.fit(features[listed], known[listed], weights[listed])
        chances = regression.predict_proba(features[first:])
    chances[labels >= 0] = np.eye(first)[labels[labels >= 0]]
    companions = np.unique(was.astype(str), return_inverse=True)[1]
    chances = (1 - _COMPANIONS) * chances + _COMPANIONS * mean_by(companions, chances)[companions]
    is_near = nearest(x[first:], x[listed], 1)[1][:, 0] >= _LEAST_LIKENESS
    follows = is_near & (chances.max(axis=1) >= _LEAST_CHANCE)
    share = mean_by(companions, follows.astype(float))[companions]
    follows = (share >= _LEAVES_WHOLE) | (follows & (share >= _STAYS_WHOLE))
    return np.where(homeless | follows, chances.argmax(axis=1), -1)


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
