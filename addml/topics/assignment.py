"""From each mention's group to `Topics`; and how well mentions and phrases fit theirs."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from addml.corpus.spelling import lookup
from addml.errors import InputError
from addml.opinions.points import Points
from addml.opinions.records import Mentions
from addml.topics.clustering import CORE
from addml.topics.coder import VOTERS, votes
from addml.topics.records import Doubt, Topics
from addml.topics.taxonomy import IGNORE, Taxonomy, tidy, with_parents
from addml.vectors import nearest, unit

_MOST_DOUBTS = 20
_LEAST_WORRY = 0.05


def as_topics(
    names: np.ndarray,
    mentions: Mentions,
    parents: Mapping[str, str],
    moves: Mapping[str, str],
    other: str,
) -> Topics:
    """Topics from the name of each mention's group, where None is `other`.

    Args:
        names: [mentions] as `Coder.assign` gives them.
        mentions: those mentions.
        parents: the tree. A group that it lacks hangs from the root.
        moves: the parents that a person gave.
        other: the name for what fits nowhere.
    """
    groups = sorted({name or other for name in set(names)} - {IGNORE})
    if not groups:
        raise InputError("The edits ignore every phrase. Give at least one a group.")
    number = {name: i for i, name in enumerate(groups)}
    labels = np.fromiter((number.get(name or other, -1) for name in names), np.int32, len(names))

    # Of two topics that a phrase has equally often, "other" is the one that says less.
    worth = np.where(labels == number.get(other, -1), 0.99, 1)
    of_phrase = (
        np.ravel(sparse.csr_array((worth, (mentions.phrase, labels + 1))).argmax(axis=1)) - 1
    )
    pairs = zip(mentions.forms, of_phrase.tolist(), strict=True)
    group_of = {form: groups[label] for forms, label in pairs if label >= 0 for form in forms}
    root = next(name for name, above in parents.items() if not above)
    tree = with_parents(dict.fromkeys(groups, root) | dict(parents), moves)
    taxonomy = Taxonomy(
        tidy(tree, groups, set(moves.values())), group_of, other if other in number else None
    )
    return Topics(groups, labels, of_phrase, taxonomy)


def fits(points: Points, topics: Topics) -> np.ndarray:
    """[mentions] the cosine between each and the centre of its group."""
    centres = points.means(points.vectors, topics.labels, len(topics.groups))
    label, fit = np.zeros(points.of.max() + 1, int), np.zeros(points.of.max() + 1, np.float32)
    label[points.of] = topics.labels
    for block in points.blocks():
        fit[block] = np.einsum("pd,pd->p", unit(points.vectors[block]), centres[label[block]])
    return fit[points.of]


def commonest_phrases(
    mentions: Mentions, points: Points, topics: Topics
) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the commonest phrases with a group, and [those, width] their vectors."""
    chosen = np.flatnonzero(topics.of_phrase >= 0)[:CORE]
    position = np.full(len(mentions.phrases), -1)
    position[chosen] = np.arange(len(chosen))
    return chosen, points.means(points.vectors, position[mentions.phrase], len(chosen))


def doubts_of(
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
