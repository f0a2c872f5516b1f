"""Clusters to topics: near twins become one, and what fits nowhere is let go."""

import numpy as np

from addml.topics.clustering import CORE, Clusterer, Clustering, useful_count
from addml.topics.naming import choose_names
from addml.topics.phrases import Phrases
from addml.topics.vocabulary import Vocabulary
from addml.vectors import nearest, unit

MISFIT, GENERAL = -1, -2
"""In place of a group's number: fits nowhere; speaks only of the thing as a whole."""

LEAST_FIT = 0.33
"""The cosine in the learned space that a loose or new phrase needs with a group's centre."""

_LONELY = 0.2  # the cosine below which a phrase is near neither its group nor any other phrase
_MOST_TOPICS = 36
_PHRASES_PER_CLUSTER = 4
_TWINS = 0.9  # the cosine between two groups' meanings
_LIKE_A_VERDICT = 0.75  # the same, between a group and the general phrases
_LEAST_MERIT, _CLEAR_MERIT = 0.68, 0.8  # of a group's name
_LEAST_COHERENCE = 0.6  # the mean fit of a group's mentions, unless its name is clear
_LEAST_SHARE, _ENOUGH_MENTIONS = 0.015, 20  # a group needs either
_LEAST_SHARE_KEPT = 0.5  # of the mentions; below it, the known names do not suit this input


def settled_clusters(
    phrases: Phrases,
    count: int | None,
    settings: Clustering,
    vocabulary: Vocabulary,
    general: np.ndarray | None,
) -> np.ndarray:
    """[phrases] group numbers, MISFIT or GENERAL. `general` is the centred meaning of the verdicts.

    Given a `count`, there are that many groups, of which the misfits are one. So for each cluster
    that is merged, the phrases are cut finer.
    """
    # Found phrases are cut finely, since what is then unclear is dissolved again.
    fine = 0 if general is None else len(phrases) // _PHRASES_PER_CLUSTER
    first = count or min(max(useful_count(len(phrases)), fine), _MOST_TOPICS)
    finest = min(first + first // 2 + 2, len(phrases)) if count else first
    clusterer = Clusterer(phrases.vectors, phrases.counts, settings, finest)
    meanings, vectors = vocabulary.centred(phrases.meanings), unit(phrases.vectors)
    is_lonely = nearest(vectors, vectors[:CORE], 2)[1][:, -1] < _LONELY

    def settle(clusters: int) -> np.ndarray:
        labels = _merge_twins(phrases, clusterer.cut(clusters), meanings)
        labels = _without(labels, is_lonely & (_fit(phrases, labels) < _LONELY), MISFIT)
        if general is None:
            return labels
        is_general = phrases.centres(meanings, labels) @ general >= _LIKE_A_VERDICT
        return _without(labels, (labels >= 0) & is_general[labels.clip(0)], GENERAL)

    if count is None:
        # A person who marked a phrase meant it as an aspect, however hard it is to name.
        return (
            settle(first)
            if general is None
            else _dissolve_unclear(phrases, settle(first), vocabulary)
        )
    for clusters in range(max(count - 1, 1), finest + 1):
        labels = settle(clusters)
        if labels.max() + 1 + (labels == MISFIT).any() == count:
            return labels
    return clusterer.cut(count)


def _merge_twins(phrases: Phrases, labels: np.ndarray, meanings: np.ndarray) -> np.ndarray:
    while True:
        centres = phrases.centres(meanings, labels)
        cosines = np.triu(centres @ centres.T, 1)
        if cosines.max() < _TWINS:
            return labels
        first, second = np.unravel_index(cosines.argmax(), cosines.shape)
        labels = np.where(labels == second, first, labels - (labels > second))


def _dissolve_unclear(phrases: Phrases, labels: np.ndarray, vocabulary: Vocabulary) -> np.ndarray:
    """A cluster that no name fits is cut down to its core, and if none fits that, it is no topic.

    The phrases that this sets loose join the nearest topic, if any is near.
    """
    grouped, unclear = labels >= 0, _is_unclear(phrases, labels, vocabulary)
    if phrases.counts[grouped & ~unclear].sum() < _LEAST_SHARE_KEPT * phrases.counts[grouped].sum():
        return labels
    labels = _without(labels, unclear & (_fit(phrases, labels) < _LEAST_COHERENCE), MISFIT)
    labels = _without(labels, _is_unclear(phrases, labels, vocabulary), MISFIT)
    loose, vectors = grouped & (labels < 0), unit(phrases.vectors)
    cosines = vectors[loose] @ phrases.centres(vectors, labels).T
    labels[loose] = np.where(cosines.max(axis=1) >= LEAST_FIT, cosines.argmax(axis=1), MISFIT)
    return labels


def _is_unclear(phrases: Phrases, labels: np.ndarray, vocabulary: Vocabulary) -> np.ndarray:
    """[phrases] whether each is in a cluster that lacks a good name, or is tiny."""
    grouped = labels >= 0
    merits = np.array([merit for _, merit in choose_names(phrases, labels, vocabulary)])
    own, counts = labels[grouped], phrases.counts[grouped]
    sizes = np.bincount(own, counts)
    coherence = np.bincount(own, _fit(phrases, labels)[grouped] * counts) / sizes
    is_clear = merits >= np.where(coherence < _LEAST_COHERENCE, _CLEAR_MERIT, _LEAST_MERIT)
    is_clear &= sizes >= min(_LEAST_SHARE * phrases.counts.sum(), _ENOUGH_MENTIONS)
    return grouped & ~is_clear[labels.clip(0)]


def _fit(phrases: Phrases, labels: np.ndarray) -> np.ndarray:
    vectors = unit(phrases.vectors)
    return np.einsum("pd,pd->p", vectors, phrases.centres(vectors, labels)[labels.clip(0)])


def _without(labels: np.ndarray, leaving: np.ndarray, mark: int) -> np.ndarray:
    """The labels with `mark` for some phrases, and renumbered. One group always stays."""
    staying = (labels >= 0) & ~leaving
    if not staying.any():
        return labels
    result = np.where(leaving, mark, labels)
    result[staying] = np.unique(labels[staying], return_inverse=True)[1]
    return result
