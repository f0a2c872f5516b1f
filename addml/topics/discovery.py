"""Phrase vectors to topics: cluster, name, arrange, and apply a person's edits."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from addml.config import Config
from addml.errors import some
from addml.learning.record import Embedded
from addml.opinions.records import Mentions
from addml.progress import announce
from addml.topics import arranging, placement, subject
from addml.topics.clustering import CORE, Clustering, cluster_beside
from addml.topics.edits import Constraints, Edits
from addml.topics.naming import name_groups
from addml.topics.records import Exemplars, Topics
from addml.topics.taxonomy import spellings
from addml.vectors import mean_by, unit
from hierarchy.costs import Cost


@dataclass(frozen=True)
class Shape:
    """What is asked of the taxonomy."""

    groups: int | None  # how many; None to choose from the data
    depth: int  # the most levels below the root
    cost: Cost
    clustering: Clustering

    @classmethod
    def of(cls, config: Config, groups: int | None, depth: int) -> Self:
        cost = config.tree_cost if callable(config.tree_cost) else arranging.COSTS[config.tree_cost]
        return cls(groups, depth, cost, Clustering.of(config))


def discover_topics(
    mentions: Mentions, embedded: Embedded, edits: Edits, constraints: Constraints, shape: Shape
) -> Topics:
    """Group the phrases that are not ignored, and arrange the groups."""
    kept = np.flatnonzero(~constraints.ignored)
    phrases = [mentions.phrases[i] for i in kept]
    counts, vectors, pinned = (
        mentions.counts[kept],
        embedded.vectors[kept],
        constraints.pinned[kept],
    )

    pointed = subject.pointed_at(mentions)[kept]
    # Where a person marked the phrases, the thing reviewed is one aspect among the others.
    apart = subject.subject_phrases(pointed, counts) & (not mentions.given)
    found = cluster_beside(apart, vectors, counts, shape.clustering, shape.groups, pinned)
    groups = name_groups(phrases, counts, vectors, found, constraints.names)
    labels = np.full(len(mentions.phrases), -1)
    labels[kept] = found

    parents = arranging.arrange(
        groups,
        contexts=arranging.group_contexts(embedded.contexts, labels, shape.clustering.neighbours),
        meanings=mean_by(found, vectors),
        counts=np.bincount(found, counts),
        root=subject.subject_group(pointed, counts, found),
        depth=shape.depth,
        cost=shape.cost,
    )
    taxonomy = arranging.edited(parents, edits, spellings(mentions.forms, groups, labels))
    notes = list(constraints.notes)
    if absent := [repr(name) for name in edits.parents if name not in taxonomy.parents]:
        notes += announce(
            [f"Warning: there is no group {some(absent)}; its parent is kept for later."]
        )

    doubts = placement.doubts(unit(vectors[:CORE]), found[:CORE], counts[:CORE], pinned[:CORE] >= 0)
    doubts = [replace(doubt, phrase=int(kept[doubt.phrase])) for doubt in doubts]
    return Topics(groups, labels, taxonomy, doubts, None, notes)


def choose_exemplars(mentions: Mentions, embedded: Embedded, topics: Topics) -> Exemplars:
    chosen = np.flatnonzero(topics.labels >= 0)[:CORE]
    vectors = unit(embedded.vectors[chosen]).astype(np.float16)
    return Exemplars([mentions.phrases[i] for i in chosen], vectors)
