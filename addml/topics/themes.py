"""Coherent themes among phrases that fit no group."""

from collections.abc import Collection

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from addml.topics.clustering import CORE
from addml.topics.naming import name_groups
from addml.topics.phrases import Phrases
from addml.topics.records import Groups, Suggestion
from addml.topics.settling import MISFIT
from addml.topics.vocabulary import Vocabulary

_SAME_THEME = 0.45  # the mean cosine between two sets of phrases
_LEAST_MENTIONS = 3
_LEAST_SHARE = 0.002  # of all the input's mentions
_MOST_THEMES = 8
_SHOWN_PHRASES = 5


def find_themes(
    phrases: Phrases, all_mentions: int, vocabulary: Vocabulary | None, reserved: Collection[str]
) -> Groups:
    """The few largest, in falling order. Other phrases have the label MISFIT."""
    x = (vocabulary.centred(phrases.meanings) if vocabulary else phrases.vectors)[:CORE] + 1e-6
    clusters = np.zeros(len(x), int)
    if len(x) > 1:
        clusters = fcluster(linkage(x, "average", "cosine"), 1 - _SAME_THEME, "distance")
    sizes = np.bincount(clusters, phrases.counts[:CORE])
    largest = np.argsort(-sizes, kind="stable")[:_MOST_THEMES]
    largest = largest[sizes[largest] >= max(_LEAST_MENTIONS, _LEAST_SHARE * all_mentions)]
    labels = np.full(len(phrases), MISFIT)
    for theme, cluster in enumerate(largest):
        labels[:CORE][clusters == cluster] = theme
    if not len(largest):
        return Groups([], labels)
    return Groups(name_groups(phrases, labels, vocabulary, reserved), labels)


def suggest_topics(
    phrases: Phrases, all_mentions: int, vocabulary: Vocabulary | None, reserved: Collection[str]
) -> list[Suggestion]:
    themes = find_themes(phrases, all_mentions, vocabulary, reserved)
    members = (phrases.take(themes.labels == theme) for theme in range(len(themes.names)))
    return [
        Suggestion(name, int(own.counts.sum()), own.texts[:_SHOWN_PHRASES].tolist())
        for name, own in zip(themes.names, members, strict=True)
    ]
