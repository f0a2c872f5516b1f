"""Clusters to topics: near twins become one, and what fits nowhere is let go."""

import numpy as np

from addml.topics.clustering import Clusterer, Clustering, useful_count
from addml.topics.phrases import Phrases
from addml.topics.vocabulary import Vocabulary
from addml.vectors import nearest, unit

MISFIT = -1

_MOST_TOPICS = 36
_NEAR = 0.3
LEAST_FIT = 0.3
"""The cosine in the learned space between a phrase and its group's centre."""
_LEAST_COHERENCE = 0.5  # the same, as a mean over a group's mentions
_WELL_NAMED = 0.55  # a group this near to a known name may be looser
_TWINS = 0.85  # the cosine between two groups' meanings


def settled_clusters(
    phrases: Phrases,
    count: int | None,
    settings: Clustering,
    vocabulary: Vocabulary,
    has_other: bool,
) -> np.ndarray:
    """[phrases] group numbers, or MISFIT.

    There are `count` groups, of which the misfits are one unless there already `has_other`. So for
    each cluster that is merged or dissolved, the phrases are cut finer.
    """
    first = count or min(useful_count(len(phrases)), _MOST_TOPICS)
    finest = min(first + first // 2 + 2, len(phrases)) if count else first
    clusterer = Clusterer(phrases.vectors, phrases.counts, settings, phrases.pinned, finest)
    if count is None:
        return _settle(phrases, clusterer.cut(first), vocabulary)
    for clusters in range(max(count - 1, 1), finest + 1):
        labels = _settle(phrases, clusterer.cut(clusters), vocabulary)
        if labels.max() + 1 + ((labels == MISFIT).any() and not has_other) == count:
            return labels
    return clusterer.cut(count)


def _settle(phrases: Phrases, labels: np.ndarray, vocabulary: Vocabulary) -> np.ndarray:
    meanings = vocabulary.centred(phrases.meanings)
    labels = _merge_twins(phrases, labels, meanings)
    vectors = unit(phrases.vectors)
    fit = np.einsum("pd,pd->p", vectors, phrases.centres(vectors, labels)[labels])
    coherence = np.bincount(labels, fit * phrases.counts) / np.bincount(labels, phrases.counts)
    named = (phrases.centres(meanings, labels) @ vocabulary.vectors.T).max(axis=1)
    scattered = (coherence < _LEAST_COHERENCE) & (named < _WELL_NAMED)
    nearness = nearest(vectors, vectors[:2000], 2)[1][:, -1]
    misfit = (scattered[labels] | ((fit < LEAST_FIT) & (nearness < _NEAR))) & (phrases.pinned < 0)
    if misfit.all():
        return labels
    settled = np.full(len(labels), MISFIT)
    settled[~misfit] = np.unique(labels[~misfit], return_inverse=True)[1]
    return settled


def _merge_twins(phrases: Phrases, labels: np.ndarray, meanings: np.ndarray) -> np.ndarray:
    """The pinned groups have the first numbers, which they keep. No two of them merge."""
    pinned = phrases.pinned.max() + 1
    while True:
        centres = phrases.centres(meanings, labels)
        cosines = np.triu(centres @ centres.T, 1)
        cosines[:pinned, :pinned] = 0
        if cosines.max() < _TWINS:
            return labels
        first, second = np.unravel_index(cosines.argmax(), cosines.shape)
        labels = np.where(labels == second, first, labels - (labels > second))
