"""The phrases and the mentions that a person should check first."""

from collections.abc import Mapping

import numpy as np

from addml.corpus.spelling import lookup
from addml.opinions.points import Points
from addml.opinions.records import Mentions, Opinions
from addml.topics.coder import VOTERS, votes
from addml.topics.records import Doubt, DoubtfulMention, Topics
from addml.topics.sample import draw_sample
from addml.vectors import nearest, unit

_MOST_DOUBTS = 20
_LEAST_WORRY = 0.05
_MOST_MENTIONS, _AMONG = 200, 5000
_ALTERNATIVES = 3


def doubtful_mentions(
    opinions: Opinions, points: Points, topics: Topics, settled: np.ndarray
) -> list[DoubtfulMention]:
    """Those that another group suits nearly as well, from each group in turn."""
    root, other = topics.taxonomy.root, topics.taxonomy.other
    is_topic = np.array([name not in (root, other) for name in topics.groups])
    is_open = (topics.labels >= 0) & (topics.names != root) & ~settled
    if not is_open.any():
        return []
    sample = draw_sample(opinions, points, is_open, _AMONG)
    centres = points.means(points.vectors, topics.labels, len(topics.groups))
    cosines, own = unit(sample.vectors) @ centres.T, topics.labels[sample.mention]
    rivals = np.where(is_topic & (np.arange(len(centres)) != own[:, None]), cosines, -1)
    margin = cosines[np.arange(len(own)), own] - rivals.max(axis=1)
    order = np.lexsort((margin, own))
    rank = np.arange(len(own)) - np.searchsorted(own[order], own[order])  # within its group
    chosen = order[np.argsort((rank + 1) / np.bincount(own)[own[order]] ** 0.5, kind="stable")]
    best = np.argsort(-rivals, axis=1, kind="stable")[:, :_ALTERNATIVES].tolist()
    return [
        DoubtfulMention(int(sample.mention[i]), [g for g in best[i] if rivals[i, g] > -1])
        for i in chosen[:_MOST_MENTIONS]
    ]


def doubtful_phrases(
    mentions: Mentions,
    topics: Topics,
    common: np.ndarray,
    vectors: np.ndarray,
    listed: Mapping[str, str],
) -> list[Doubt]:
    """Among those that `commonest_phrases` gave. Verdicts and listed phrases are in no doubt."""
    labels, is_listed = topics.of_phrase[common], lookup(listed, mentions.fold)
    is_root = np.array(topics.groups)[labels] == topics.taxonomy.root
    settled = is_root | [bool(is_listed(mentions.phrases[i])) for i in common]
    found = doubts(vectors, labels, mentions.counts[common], settled)
    return [Doubt(int(common[doubt.phrase]), doubt.alternatives) for doubt in found]


def doubts(
    x: np.ndarray, labels: np.ndarray, counts: np.ndarray, settled: np.ndarray
) -> list[Doubt]:
    """The phrases whose neighbours most disagree with their group, weighed by their mentions."""
    if len(x) < 3:
        return []
    neighbours, cosines = nearest(x, x, VOTERS + 1)
    rivals = votes(labels[neighbours[:, 1:]], cosines[:, 1:], labels.max() + 1)
    rivals[np.arange(len(x)), labels] = 0
    alone = np.bincount(labels)[labels] == 1
    worry = np.where(settled | alone, 0, rivals.max(axis=1) ** 2 * np.log2(1 + counts))
    return [
        Doubt(i, [g for g in np.argsort(-rivals[i], kind="stable")[:3].tolist() if rivals[i, g]])
        for i in np.argsort(-worry, kind="stable")[:_MOST_DOUBTS].tolist()
        if worry[i] > _LEAST_WORRY
    ]
