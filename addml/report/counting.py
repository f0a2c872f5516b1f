"""The one way of counting: reviews, for each node of the tree with all that is below it."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import sparse

from addml.corpus.ratings import NEGATIVE, POSITIVE
from addml.corpus.rows import NOT_READ
from addml.issues.records import Issues
from addml.opinions.records import Mentions, Opinions
from addml.topics.records import Topics
from addml.topics.taxonomy import lineage

_LENGTH_EDGES = np.array([3, 5, 7, 10, 14, 20, 28, 40, 56, 80, 112, 160, 226])
BANDS = len(_LENGTH_EDGES) + 1
"""Reviews are compared with others of like length: those in the same band. Saved models count by
these bands, so they never change."""


@dataclass(frozen=True)
class ReviewTable:
    """One entry for each review. In a table of mentions, several rows make one."""

    first_row: np.ndarray
    ratings: np.ndarray  # NaN where there is none
    texts: list[str]
    words: np.ndarray

    def take(self, which: np.ndarray) -> "ReviewTable":
        texts = [self.texts[review] for review in which.tolist()]
        return ReviewTable(self.first_row[which], self.ratings[which], texts, self.words[which])

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def bands(self) -> np.ndarray:
        return np.searchsorted(_LENGTH_EDGES, self.words)


@dataclass(frozen=True)
class Judged:
    """[reviews, groups or nodes] whether a review mentions, praises and criticises each."""

    mentioned: sparse.csr_array
    praised: sparse.csr_array
    criticised: sparse.csr_array


@dataclass(frozen=True)
class Counts:
    """The nodes come in reading order: each before its children, the most mentioned first."""

    reviews: ReviewTable  # those that count
    uncounted: ReviewTable  # those that are in no count
    reasons: np.ndarray  # [uncounted] why: REPEAT, EMPTY or NOT_READ
    review_of: np.ndarray  # [mentions] a position in `reviews`
    names: list[str]
    parents: list[int]  # -1 for the root
    depths: np.ndarray
    covers: sparse.csr_array  # [groups, nodes] whether the group is the node or below it
    by_group: Judged
    by_node: Judged
    by_issue: sparse.csr_array  # [reviews, issues] whether a review raises each


@dataclass(frozen=True)
class Tallies:
    """What a saved model keeps of its input's counts, to compare later data with."""

    reviews: int
    groups: dict[str, list[int]]  # reviews that mention each node, and those that criticise it
    bands: list[int] | None = None  # reviews in each band of length; format 1 has none
    critics: dict[str, list[int]] | None = None  # those of each band that criticise each node
    issues: dict[str, list[int]] | None = None  # and that raise each issue; from format 3 on
    uncompared: list[str] = field(default_factory=list)  # nodes that later data fills otherwise


def count_reviews(opinions: Opinions, topics: Topics, issues: Issues) -> Counts:
    mentions, group = opinions.mentions, topics.labels
    every, why = _review_table(mentions), mentions.rows.uncounted.copy()
    why[mentions.unread] = np.where(why[mentions.unread] == "", NOT_READ, why[mentions.unread])
    why = why[every.first_row]
    counted, left_out = np.flatnonzero(why == ""), np.flatnonzero(why != "")
    reviews, review = (
        every.take(counted),
        np.searchsorted(counted, mentions.rows.review[mentions.row]),
    )

    def table(labels: np.ndarray, count: int, which: np.ndarray | bool = True) -> sparse.csr_array:
        chosen = (labels >= 0) & which
        cells = np.ones(chosen.sum(), bool), (review[chosen], labels[chosen])
        return sparse.csr_array(cells, (len(reviews), count))

    sides = True, opinions.polarity == POSITIVE, opinions.polarity == NEGATIVE
    by_group = Judged(*(table(group, len(topics.groups), which) for which in sides))
    parents = topics.taxonomy.parents
    lineages = [lineage(parents, name) for name in topics.groups]
    position = {name: i for i, name in enumerate(parents)}
    links = np.array([(g, position[name]) for g, above in enumerate(lineages) for name in above])
    covers = sparse.csr_array(
        (np.ones(len(links), bool), tuple(links.T)), (len(lineages), len(parents))
    )
    totals = dict(zip(parents, (by_group.mentioned @ covers).sum(axis=0), strict=True))
    depth = _reading_order(parents, totals, last=topics.taxonomy.other)
    names = list(depth)
    covers = covers[:, [position[name] for name in names]]
    number = {name: i for i, name in enumerate(names)} | {"": -1}
    by_node = Judged(*(each @ covers for each in vars(by_group).values()))
    above = [number[parents[name]] for name in names]
    return Counts(
        reviews,
        every.take(left_out),
        why[left_out],
        review,
        names,
        above,
        np.array(list(depth.values())),
        covers,
        by_group,
        by_node,
        table(issues.of, len(issues.found)),
    )


def tally(counts: Counts, issues: Issues, uncompared: list[str]) -> Tallies:
    mentioned, criticised = counts.by_node.mentioned, counts.by_node.criticised
    totals = np.stack([mentioned.sum(axis=0), criticised.sum(axis=0)], axis=1).tolist()
    in_band = members(counts.reviews.bands, BANDS)
    raising = (in_band @ counts.by_issue).toarray().T.tolist()
    return Tallies(
        reviews=len(counts.reviews),
        groups=dict(zip(counts.names, totals, strict=True)),
        bands=in_band.sum(axis=1).tolist(),
        critics=dict(zip(counts.names, (in_band @ criticised).toarray().T.tolist(), strict=True)),
        issues={issue.label: row for issue, row in zip(issues.found, raising, strict=True)},
        uncompared=uncompared,
    )


def members(labels: np.ndarray, count: int) -> sparse.csr_array:
    """[count, reviews] 1 where a review has that label; -1 is none."""
    reviews = np.flatnonzero(labels >= 0)
    return sparse.csr_array(
        (np.ones(len(reviews), int), (labels[reviews], reviews)), (count, len(labels))
    )


def _review_table(mentions: Mentions) -> ReviewTable:
    first_row, texts = np.unique(mentions.rows.review, return_index=True)[1], mentions.texts
    if mentions.given:
        sentences: dict[int, dict[str, None]] = defaultdict(dict)
        for review, text in zip(mentions.rows.review.tolist(), texts, strict=True):
            sentences[review][text] = None
        texts = ["\n".join(sentences[review]) for review in range(len(first_row))]
    words = np.array([len(text.split()) for text in texts])
    return ReviewTable(first_row, mentions.rows.ratings[first_row], texts, words)


def _reading_order(
    parents: dict[str, str], totals: dict[str, int], last: str | None
) -> dict[str, int]:
    """Each node's depth."""
    children = defaultdict(list)
    for name in sorted(parents, key=lambda name: (name == last, -totals[name], name)):
        children[parents[name]].append(name)
    depth, stack = {}, [(children[""][0], 0)]
    while stack:
        name, level = stack.pop()
        depth[name] = level
        stack += [(child, level + 1) for child in reversed(children[name])]
    return depth
