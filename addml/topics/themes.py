"""Coherent themes among the mentions that fit no group."""

from collections.abc import Collection

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from addml.topics.clustering import CORE, cluster
from addml.topics.naming import Namer
from addml.topics.records import Suggestion
from addml.topics.sample import Sample
from addml.vectors import unit

_LEAST_MENTIONS = 3
_SHOWN_PHRASES = 5


def find_themes(
    sample: Sample, all_mentions: int, namer: Namer, reserved: Collection[str]
) -> tuple[list[str], np.ndarray]:
    """The names of the few largest, in falling order, and [points] each one's theme or -1."""
    if not len(sample):
        return [], np.zeros(0, int)
    settings, vocabulary = namer.settings, namer.vocabulary
    x = unit(vocabulary.centred(sample.meanings) if vocabulary else sample.vectors)
    clusters = np.zeros(min(len(x), CORE), int)
    if len(x) > 1:
        steps = linkage(x[:CORE] + 1e-6, "average", "cosine")
        clusters = fcluster(steps, 1 - settings.same_theme, "distance")
    sizes = (
        np.bincount(clusters, sample.counts[:CORE])
        * sample.counts.sum()
        / sample.counts[:CORE].sum()
    )
    largest = np.argsort(-sizes, kind="stable")[: settings.most_themes]
    largest = largest[
        sizes[largest] >= max(_LEAST_MENTIONS, settings.least_theme_share * all_mentions)
    ]
    labels = np.full(len(x), -1)
    for theme, number in enumerate(largest):
        labels[:CORE][clusters == number] = theme
    if not len(largest):
        return [], labels
    return namer.name(sample, labels, reserved), labels


def all_as_themes(
    sample: Sample, namer: Namer, reserved: Collection[str]
) -> tuple[list[str], np.ndarray]:
    """Without the pretrained metric, nothing tells which are coherent, so all phrases join one."""
    labels = cluster(unit(sample.vectors), sample.counts, None, neighbours=0, start="linkage")
    return namer.name(sample, labels, reserved), labels


def suggest_topics(
    sample: Sample, all_mentions: int, namer: Namer, reserved: Collection[str]
) -> list[Suggestion]:
    names, labels = find_themes(sample, all_mentions, namer, reserved)
    suggestions = []
    for theme, name in enumerate(names):
        own = sample.take(labels == theme).phrase_counts()
        suggestions.append(
            Suggestion(name, own.total(), [text for text, _ in own.most_common(_SHOWN_PHRASES)])
        )
    return suggestions
