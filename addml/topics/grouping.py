"""Phrases to named groups, beside one for the thing as a whole and one for what fits nowhere."""

from collections.abc import Callable

import numpy as np

from addml.errors import InputError
from addml.topics import subject
from addml.topics.clustering import Clustering, cluster, useful_count
from addml.topics.naming import name_by_phrases, name_groups
from addml.topics.phrases import Phrases
from addml.topics.records import Groups
from addml.topics.settling import GENERAL, MISFIT, settled_clusters
from addml.topics.taxonomy import OTHER
from addml.topics.vocabulary import Vocabulary

FindGroups = Callable[[Phrases, int | None, Clustering, Vocabulary | None, str | None], Groups]


def find_groups(
    phrases: Phrases,
    count: int | None,
    settings: Clustering,
    vocabulary: Vocabulary | None,
    root_name: str | None = None,
) -> Groups:
    """`count` groups in all, or as many as suit the phrases.

    The general phrases make one group, which no others join, and which has any `root_name`; only
    the tagger's own phrases have one. Without a vocabulary, which only the pretrained metric has,
    every other phrase joins a cluster.
    """
    if count and count > len(phrases):
        raise InputError(
            f"{count:,} groups were asked for, but there are only {len(phrases):,} phrases. "
            "Lower --groups, or leave it out."
        )
    general, specific = phrases.general, int((~phrases.general).sum())
    if not specific or (count and not 1 <= count - 1 <= specific):
        general = np.zeros(len(phrases), bool)
    rest, topics = phrases.take(~general), count and count - int(general.any())
    settings = settings.decided(suits_ward=bool(vocabulary or root_name))
    reserved = [root_name] if root_name else []
    labels = np.full(len(phrases), GENERAL)
    if vocabulary is None:
        topics = topics or useful_count(len(rest))
        labels[~general] = cluster(rest.vectors, rest.counts, settings, topics)
        names = name_by_phrases(phrases, labels, reserved)
    else:
        verdicts = None
        if general.any():
            (verdicts,) = phrases.centres(vocabulary.centred(phrases.meanings), general - 1)
        labels[~general] = settled_clusters(rest, topics, settings, vocabulary, verdicts)
        names = name_groups(phrases, labels, vocabulary, [*reserved, OTHER])

    root, other = None, None
    if (labels == MISFIT).any():
        other = len(names)
        names.append(OTHER)
        labels[labels == MISFIT] = other
    general = labels == GENERAL
    if general.any():
        names += reserved or name_by_phrases(
            phrases.take(general), np.zeros(general.sum(), int), names
        )
        labels[general] = len(names) - 1
    if general.any() and root_name:
        root = len(names) - 1
    else:
        root = subject.subject_group(phrases.pointed, phrases.counts, labels)
    return Groups(names, labels, None if root == other else root, other)
