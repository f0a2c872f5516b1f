"""Centres that speak for as many mentions as they can, chosen one after another.

k-means ends somewhere else whenever a few rows change. This has no random start, its candidates
stand where mentions are dense, and a large topic is chosen before any small one can disturb it.
"""

import numpy as np

from addml.reusable import reusable
from addml.topics.settings import TopicSettings
from addml.vectors import mean_by, unit

_ROUNDS = 3


@reusable
def cover(
    x: np.ndarray, weights: np.ndarray, count: int | None, settings: TopicSettings
) -> np.ndarray:
    """[centres, width] for [points, width] unit rows: `count` of them, or as many as are of use."""
    surest = np.argsort(-weights, kind="stable")[: 2 * settings.candidates]
    candidates = x[surest[:: 1 + (len(surest) > settings.candidates)]]
    candidates = unit((np.exp((candidates @ x.T - 1) / settings.bandwidth) * weights) @ x)
    fits = np.maximum(candidates @ x.T - settings.reach, 0)

    least_gain = 0 if count else settings.least_gain * weights.sum()
    chosen = _greedy(fits, weights, min(count or settings.most_topics, len(fits)), least_gain)
    centres = candidates[chosen]
    for _ in range(_ROUNDS):
        cosines = x @ centres.T
        pull = weights * np.exp((cosines.max(axis=1) - 1) / settings.sharpness)
        moved = mean_by(cosines.argmax(axis=1), x * pull[:, None], len(centres))
        centres = unit(moved + 1e-9 * centres)  # one with no point stays
    return centres


def _greedy(fits: np.ndarray, weights: np.ndarray, most: int, least_gain: float) -> list[int]:
    """Facility location on [candidates, points]: each adds most to the points' best fits.

    A candidate's gain can only fall, so only the leading ones are worked out again (Minoux, 1978).
    """
    best, gains = np.zeros(fits.shape[1], np.float32), fits @ weights
    chosen: list[int] = []
    while len(chosen) < most:
        leader = int(gains.argmax())
        gains[leader] = np.maximum(fits[leader] - best, 0) @ weights
        if gains.argmax() != leader:
            continue
        if chosen and gains[leader] < least_gain:
            break
        chosen.append(leader)
        best, gains[leader] = np.maximum(best, fits[leader]), -1
    return chosen


def distinct_centres(
    x: np.ndarray, weights: np.ndarray, found: np.ndarray, settings: TopicSettings
) -> np.ndarray:
    """The centres `found`, with twins merged, each in the middle of the points that fit it."""
    cosines = x @ found.T
    near = cosines.max(axis=1) >= min(settings.least_fit, cosines.max())
    x, weights, labels = x[near], weights[near], cosines[near].argmax(axis=1)
    labels = merge_twins(x, weights, labels, settings.twins, settings.twin_members)
    return unit(mean_by(labels, x * weights[:, None]))


def merge_twins(
    x: np.ndarray, weights: np.ndarray, labels: np.ndarray, alike: float, members_alike: float = 1
) -> np.ndarray:
    """[points] the labels from 0 up, once clusters whose centres are so `alike` are one.

    A cluster of one repeated wording has all that wording's quirks in its centre. So two are also
    one where the mean cosine between their members reaches `members_alike`.
    """
    labels = np.unique(labels, return_inverse=True)[1]
    weighted = x * weights[:, None]
    while True:
        means = mean_by(labels, weighted) / mean_by(labels, weights)[:, None]
        likeness = np.maximum(unit(means) @ unit(means).T / alike, means @ means.T / members_alike)
        likeness = np.triu(likeness, 1)
        if likeness.max() < 1:
            return labels
        first, second = np.unravel_index(likeness.argmax(), likeness.shape)
        labels = np.where(labels == second, first, labels - (labels > second))
