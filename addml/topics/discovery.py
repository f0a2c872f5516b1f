"""Phrase vectors to topics: group, name and arrange."""

from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np

from addml.config import Config
from addml.errors import some
from addml.learning.record import Embedded
from addml.opinions.records import Mentions, Opinions
from addml.progress import announce
from addml.topics import arranging, placement
from addml.topics.clustering import CORE, Clustering
from addml.topics.codebook import Codebook
from addml.topics.coding import Coder, code_phrases, root_and_other
from addml.topics.grouping import FindGroups
from addml.topics.headings import arrange_under_headings, tree_vectors
from addml.topics.phrases import Phrases, describe_phrases
from addml.topics.records import Exemplars, Groups, Suggestion, Topics
from addml.topics.taxonomy import OVERALL, spellings, unused
from addml.topics.themes import suggest_topics
from addml.topics.vocabulary import Embed, Vocabulary
from addml.vectors import mean_by, unit
from hierarchy.costs import Cost


@dataclass(frozen=True)
class Shape:
    """What is asked of the taxonomy."""

    groups: int | None  # how many; None to choose from the data
    depth: int  # the most levels below the root
    cost: Cost
    clustering: Clustering
    codebook: Codebook | None = None  # the groups and their tree, in place of those found

    @property
    def codebook_texts(self) -> list[str]:
        if (book := self.codebook) is None:
            return []
        return [*book.topics, *book.descriptions.values(), *chain(*book.examples.values())]

    @classmethod
    def of(
        cls, config: Config, groups: int | None, depth: int, codebook: Codebook | None = None
    ) -> Self:
        cost = config.tree_cost if callable(config.tree_cost) else arranging.COSTS[config.tree_cost]
        return cls(groups, depth, cost, Clustering.of(config), codebook)


@dataclass(frozen=True)
class Names:
    """How names are compared with phrases."""

    embed: Embed
    vocabulary: Vocabulary | None  # only the pretrained metric has one


def discover_topics(
    opinions: Opinions, embedded: Embedded, shape: Shape, names: Names, group: FindGroups
) -> tuple[Topics, Coder | None]:
    """Group the phrases and arrange the groups. A codebook also gives a coder."""
    phrases, codebook = describe_phrases(opinions, embedded), shape.codebook
    coder, suggestions, notes = None, [], []
    if codebook:
        groups, coder = code_phrases(phrases, codebook, names.embed)
        root = root_and_other(codebook)[0]
        parents = dict.fromkeys([*codebook.topics, *groups.names], root) | {root: ""}
        suggestions = _suggestions(phrases, groups, names.vocabulary, list(parents))
        notes = announce(_codebook_notes(codebook, groups))
    else:
        root_name = None if opinions.verdict is None else OVERALL
        groups = group(phrases, shape.groups, shape.clustering, names.vocabulary, root_name)
        contexts = arranging.group_contexts(
            embedded.contexts, groups.labels, shape.clustering.neighbours
        )
        parents = _arrange(phrases, groups, contexts, shape, names.vocabulary)

    group_of = spellings(opinions.mentions.forms, groups.names, groups.labels)
    other = None if groups.other is None else groups.names[groups.other]
    topics = Topics(
        groups=groups.names,
        labels=groups.labels,
        taxonomy=arranging.edited(parents, codebook.parents if codebook else {}, group_of, other),
        fit=placement.fits(phrases.vectors, groups.labels, phrases.counts),
        doubts=_doubts(phrases, groups),
        new_themes=None,
        suggestions=suggestions,
        notes=notes,
    )
    return topics, coder


def choose_exemplars(mentions: Mentions, embedded: Embedded, topics: Topics) -> Exemplars:
    chosen = np.flatnonzero(topics.labels >= 0)[:CORE]
    vectors = unit(embedded.vectors[chosen]).astype(np.float16)
    return Exemplars([mentions.phrases[i] for i in chosen], vectors)


def _arrange(
    phrases: Phrases,
    groups: Groups,
    contexts: np.ndarray,
    shape: Shape,
    vocabulary: Vocabulary | None,
) -> dict[str, str]:
    counts, meanings = (
        np.bincount(groups.labels, phrases.counts),
        mean_by(groups.labels, phrases.vectors),
    )
    topics = [g for g in range(len(groups.names)) if g not in (groups.root, groups.other)]
    if vocabulary is None or len(topics) < 2:
        return arranging.arrange(
            groups.names, contexts, meanings, counts, groups.root, shape.depth, shape.cost
        )
    taken = {name.lower() for name in groups.names}
    root = unused([arranging.ROOT], taken) if groups.root is None else groups.names[groups.root]
    shares = vocabulary.heading_shares(
        phrases.centres(vocabulary.centred(phrases.meanings), groups.labels)
    )
    parents = arrange_under_headings(
        [groups.names[g] for g in topics],
        tree_vectors(contexts, meanings, shares)[topics],
        counts[topics],
        shares[topics],
        vocabulary.headings,
        root,
        shape.depth,
        shape.cost,
    )
    return dict.fromkeys(groups.names, root) | parents | {root: ""}


def _suggestions(
    phrases: Phrases, groups: Groups, vocabulary: Vocabulary | None, reserved: list[str]
) -> list[Suggestion]:
    leftovers = phrases.take(groups.labels == groups.other)
    return (
        suggest_topics(leftovers, phrases.counts.sum(), vocabulary, reserved) if leftovers else []
    )


def _codebook_notes(codebook: Codebook, groups: Groups) -> list[str]:
    filled = {*groups.names, *codebook.parents.values()}
    empty = [repr(topic) for topic in codebook.topics if topic not in filled]
    return (
        [f"No phrase fits the topic(s) {some(empty)}; they are kept for later data."]
        if empty
        else []
    )


def _doubts(phrases: Phrases, groups: Groups) -> list[placement.Doubt]:
    first = phrases.take(np.arange(min(len(phrases), CORE)))
    labels = groups.labels[:CORE]
    settled = first.general & (labels == groups.root)
    return placement.doubts(unit(first.vectors), labels, first.counts, settled)
