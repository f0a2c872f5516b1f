"""How well a phrase fits each group: for placing new phrases, and for doubting old ones."""

from dataclasses import dataclass

import numpy as np

from addml.vectors import mean_by, nearest, unit

_NEIGHBOURS = 10
_TEMPERATURE = 0.1
_STRANGEST_SHARE = 0.03
_MOST_DOUBTS = 20


@dataclass(frozen=True)
class Doubt:
    """A phrase that may be in the wrong group."""

    phrase: int
    alternatives: list[int]  # groups, the likeliest first


def _votes(
    neighbours: np.ndarray, cosines: np.ndarray, labels: np.ndarray
) -> list[dict[int, float]]:
    """For each phrase, the share of its neighbours' vote that each group gets, largest first."""
    weights = np.exp((cosines - cosines[:, :1]) / _TEMPERATURE)
    result = []
    for groups, shares in zip(
        labels[neighbours], weights / weights.sum(1, keepdims=True), strict=True
    ):
        totals = np.bincount(groups, shares)
        result.append({int(g): totals[g] for g in sorted(set(groups), key=lambda g: -totals[g])})
    return result


def place(new: np.ndarray, known: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """[new] the group that the nearest known phrases vote for, or -1 where none is near.

    "Near" is learned from the known phrases: nearly all of them have a neighbour that close.
    All rows have length 1.
    """
    neighbours, cosines = nearest(new, known, _NEIGHBOURS)
    voted = np.array([next(iter(votes)) for votes in _votes(neighbours, cosines, labels)])
    least = np.quantile(nearest(known, known, 2)[1][:, -1], _STRANGEST_SHARE)
    return np.where(cosines[:, 0] >= np.clip(least, 0.25, 0.5), voted, -1)


def fits(vectors: np.ndarray, labels: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """[phrases] the cosine between each and the centre of its group's mentions."""
    x, own = unit(vectors), labels + 1  # the ignored phrases make a group too
    return np.einsum("pd,pd->p", x, unit(mean_by(own, x * counts[:, None].astype(x.dtype)))[own])


def doubts(
    x: np.ndarray, labels: np.ndarray, counts: np.ndarray, settled: np.ndarray
) -> list[Doubt]:
    """The phrases whose neighbours most disagree with their group, weighed by their mentions."""
    if len(x) < 3:
        return []
    neighbours, cosines = nearest(x, x, _NEIGHBOURS + 1)
    votes = _votes(neighbours[:, 1:], cosines[:, 1:], labels)
    rivals = [
        [group for group in vote if group != own] for vote, own in zip(votes, labels, strict=True)
    ]
    against = np.array([vote[r[0]] if r else 0 for vote, r in zip(votes, rivals, strict=True)])
    alone = np.bincount(labels)[labels] == 1
    worry = np.where(settled | alone, 0, against**2 * np.log2(1 + counts))
    ranked = np.argsort(-worry, kind="stable")[:_MOST_DOUBTS]
    return [Doubt(int(i), rivals[i][:3]) for i in ranked if worry[i] > 0.05]
