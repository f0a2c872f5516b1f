"""Centres that speak for as many mentions as they can, chosen one after another.

k-means ends somewhere else whenever a few rows change. This has no random start, its candidates
stand where mentions are dense, and a large topic is chosen before any small one can disturb it.
"""

import numpy as np

from addml.topics.settings import TopicSettings
from addml.vectors import mean_by, unit

_ROUNDS = 3
_LEAST_WEIGHT = 0.5  # that one more topic must speak for, however small the input


def cover(
    x: np.ndarray, weights: np.ndarray, count: int | None, settings: TopicSettings
) -> np.ndarray:
    """[centres, width] for [points, width] unit rows: `count` of them, or as many as are of use."""
    surest = np.argsort(-weights, kind="stable")[: 2 * settings.candidates]
    candidates = x[surest[:: 1 + (len(surest) > settings.candidates)]]
    candidates = unit((np.exp((candidates @ x.T - 1) / settings.bandwidth) * weights) @ x)
    fits = np.maximum(candidates @ x.T - settings.reach, 0)

    # Greedy facility location: each centre adds most to the sum of every point's best fit.
    least_gain = max(settings.least_gain * weights.sum(), _LEAST_WEIGHT)
    best = np.zeros(len(x), np.float32)
    chosen: list[int] = []
    for _ in range(min(count or settings.most_topics, len(candidates))):
        gains = np.maximum(fits - best, 0) @ weights
        gains[chosen] = -1
        if chosen and not count and gains.max() < least_gain:
            break
        chosen.append(gains.argmax())
        best = np.maximum(best, fits[chosen[-1]])

    centres = candidates[chosen]
    for _ in range(_ROUNDS):
        cosines = x @ centres.T
        pull = weights * np.exp((cosines.max(axis=1) - 1) / settings.sharpness)
        moved = mean_by(cosines.argmax(axis=1), x * pull[:, None], len(centres))
        centres = unit(moved + 1e-9 * centres)  # one with no point stays
    return centres


def merge_twins(x: np.ndarray, weights: np.ndarray, labels: np.ndarray, alike: float) -> np.ndarray:
    """[points] the labels from 0 up, once clusters whose centres are so alike are one."""
    labels = np.unique(labels, return_inverse=True)[1]
    sums = mean_by(labels, x * weights[:, None]) * np.bincount(labels)[:, None]
    while (cosines := np.triu(unit(sums) @ unit(sums).T, 1)).max() >= alike:
        first, second = np.unravel_index(cosines.argmax(), cosines.shape)
        sums[first] += sums[second]
        sums = np.delete(sums, second, axis=0)
        labels = np.where(labels == second, first, labels - (labels > second))
    return labels
