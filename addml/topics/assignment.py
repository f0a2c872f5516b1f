"""From each mention's group to `Topics`; and how well mentions and phrases fit theirs."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from scipy import sparse

from addml.errors import InputError
from addml.opinions.points import Points
from addml.opinions.records import Mentions
from addml.topics.clustering import CORE
from addml.topics.records import Topics
from addml.topics.taxonomy import IGNORE, Taxonomy, tidy, with_parents
from addml.vectors import unit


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

    # Of two topics that a phrase has equally often, "other" is the one that says less. A phrase
    # is ignored only if all its mentions are.
    worth = np.where(labels < 0, 1e-9, np.where(labels == number.get(other), 0.99, 1))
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
    return Topics(groups, labels, of_phrase, taxonomy, tree)


def regrouped(
    topics: Topics, names: np.ndarray, mentions: Mentions, moves: Mapping[str, str], other: str
) -> Topics:
    """The same tree and notes, with other `names` for the mentions. See `as_topics`."""
    anew = as_topics(names, mentions, topics.places, moves, other)
    return replace(
        topics,
        groups=anew.groups,
        labels=anew.labels,
        of_phrase=anew.of_phrase,
        taxonomy=anew.taxonomy,
        places=anew.places,
    )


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
