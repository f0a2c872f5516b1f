"""Phrases to named groups, beside one for the thing as a whole and one for what fits nowhere."""

from collections.abc import Sequence

import numpy as np

from addml.topics import subject
from addml.topics.clustering import Clustering, cluster, useful_count
from addml.topics.naming import name_by_meaning, name_by_phrases
from addml.topics.phrases import Phrases
from addml.topics.records import Groups
from addml.topics.settling import MISFIT, settled_clusters
from addml.topics.taxonomy import OTHER, unused
from addml.topics.vocabulary import Vocabulary


def find_groups(
    phrases: Phrases,
    given: Sequence[str],
    count: int | None,
    settings: Clustering,
    vocabulary: Vocabulary | None,
    root_name: str | None = None,
) -> Groups:
    """`count` groups in all, of which the first have the `given` names of the pinned phrases.

    The general phrases make one group, which no others join. It has any `root_name`,
    unless a person pinned the first of them elsewhere. Without a vocabulary, which only the
    pretrained metric has, every other phrase joins a cluster, and names are phrases.
    """
    root = _given_root(phrases, given, root_name)
    held = phrases.general & (phrases.pinned < 0)
    topics = (count or useful_count(len(phrases))) - (root is None)
    free = int((~held & (phrases.pinned < 0)).sum())
    if (
        not held.any()
        or held.all()
        or (count and not max(len(given), 1) <= topics <= len(given) + free)
    ):
        held, topics = np.zeros(len(phrases), bool), count or useful_count(len(phrases))

    rest, other = phrases.take(~held), _position(OTHER, given)
    if vocabulary is None:
        found = cluster(rest.vectors, rest.counts, settings, topics, rest.pinned)
        names = name_by_phrases(rest, found, given, [root_name] if root_name else [])
    else:
        found = settled_clusters(rest, count and topics, settings, vocabulary, other is not None)
        names = name_by_meaning(rest, found, vocabulary, given, [OTHER, root_name or OTHER])
    labels = np.full(len(phrases), MISFIT)
    labels[~held] = found

    if held.any():
        if root is None:
            general = phrases.take(held)
            own = name_by_phrases(general, np.zeros(len(general), int), reserved=names)
            root = len(names)
            names.append(unused([root_name] if root_name else own, {n.lower() for n in names}))
        labels[held] = root
    if (labels == MISFIT).any():
        if other is None:
            other = len(names)
            names.append(unused([OTHER], {name.lower() for name in names}))
        labels[labels == MISFIT] = other
    if root is None or not root_name:
        root = subject.subject_group(phrases.pointed, phrases.counts, labels)
    return Groups(names, labels, root, None if other == root else other)


def _given_root(phrases: Phrases, given: Sequence[str], root_name: str | None) -> int | None:
    """The given group that the general phrases belong to, if any."""
    if not phrases.general.any():
        return None
    if root_name is None:
        first = int(phrases.pinned[phrases.general.argmax()])
        return first if first >= 0 else None
    # There are many verdicts, so a group that was given only a few of them is not theirs.
    mentions = np.bincount(phrases.pinned[phrases.general] + 1, phrases.counts[phrases.general])
    return int(mentions.argmax()) - 1 if mentions.argmax() else _position(root_name, given)


def _position(name: str, names: Sequence[str]) -> int | None:
    return next((i for i, each in enumerate(names) if each.lower() == name), None)
