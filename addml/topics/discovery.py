"""Points to topics: cluster, name and arrange them, or code them by a person's codebook."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from addml.config import Config
from addml.errors import some
from addml.opinions.points import Points
from addml.opinions.records import Mentions, Opinions
from addml.progress import announce
from addml.topics import grouping
from addml.topics.assignment import as_topics, commonest_phrases
from addml.topics.codebook import Codebook
from addml.topics.codebook_coder import codebook_coder
from addml.topics.coder import Coder, without_subjects
from addml.topics.naming import Namer
from addml.topics.records import Topics
from addml.topics.sample import (
    Sample,
    draw_sample,
    general_mentions,
    pointed_at,
    subject_group,
    verdict_shares,
)
from addml.topics.settings import TopicSettings
from addml.topics.taxonomy import OTHER, OVERALL, ROOT, unused
from addml.topics.themes import suggest_topics
from addml.topics.tree import COSTS, arrange
from addml.vectors import unit
from hierarchy.costs import Cost


@dataclass(frozen=True)
class TopicRequest:
    """What is asked of the taxonomy."""

    groups: int | None  # how many; None to choose from the data
    depth: int  # the most levels below the root
    cost: Cost
    settings: TopicSettings
    codebook: Codebook | None = None  # the groups and their tree, in place of those found

    @classmethod
    def of(
        cls, config: Config, groups: int | None, depth: int, codebook: Codebook | None = None
    ) -> Self:
        cost = config.tree_cost if callable(config.tree_cost) else COSTS[config.tree_cost]
        settings = TopicSettings(config.neighbours, config.start, config.seed)
        return cls(groups, depth, cost, settings, codebook)


def discover_topics(
    opinions: Opinions, points: Points, request: TopicRequest
) -> tuple[Topics, Coder]:
    """An input's topics, and the coder that gives them."""
    mentions, settings, book = opinions.mentions, request.settings, request.codebook
    namer = Namer.of(mentions, points, settings)
    general = general_mentions(opinions, points.by_phrase)
    everything = np.ones(len(general), bool)
    sample = draw_sample(opinions, points, everything, settings.sample)
    is_general = general[sample.mention]
    grouping.check_count(request.groups, len(sample), points.by_phrase)

    if book:
        coder = codebook_coder(book, sample.take(~is_general), points.embed, settings)
        root, other = book.root_and_other
        parents = dict.fromkeys(book.topics, root) | {root: ""}
    else:
        coder, root = _fit_coder(opinions, points, sample, is_general, namer, request)
        other = unused([OTHER], {name.lower() for name in filter(None, [*coder.groups, root])})

    names = coder.assign(mentions, points, general)
    if not book:
        parents = arrange(
            sample,
            names[sample.mention],
            root,
            request.depth,
            request.cost,
            namer.vocabulary,
            settings,
        )
    topics = as_topics(names, mentions, parents, book.parents if book else {}, other)
    if book:
        leftovers = draw_sample(opinions, points, ~names.astype(bool), settings.sample)
        suggestions = suggest_topics(leftovers, len(names), namer, list(parents))
        topics = replace(topics, suggestions=suggestions, notes=announce(_unfilled(book, topics)))
    return topics, pin_phrases(coder, mentions, points, topics, settings)


def pin_phrases(
    coder: Coder, mentions: Mentions, points: Points, topics: Topics, settings: TopicSettings
) -> Coder:
    """Where each phrase is one point, known phrases keep their groups and vote on new ones."""
    if not points.by_phrase:
        return coder
    pinned = coder.pinned | topics.taxonomy.group_of
    if coder.by_meaning:
        return replace(coder, pinned=pinned)
    chosen, vectors = commonest_phrases(mentions, points, topics)
    names = [None if name == topics.taxonomy.other else name for name in topics.groups]
    groups = [names[label] for label in topics.of_phrase[chosen]]
    voting = Coder.of_phrases(
        groups, vectors, coder.centre, settings.least_fit if points.pretrained else -1
    )
    return replace(voting, pinned=pinned, root=coder.root, rest=coder.rest)


def _fit_coder(
    opinions: Opinions,
    points: Points,
    sample: Sample,
    general: np.ndarray,
    namer: Namer,
    request: TopicRequest,
) -> tuple[Coder, str]:
    """A coder for named clusters of the sample, and the name of the tree's root."""
    mentions, settings, count = opinions.mentions, request.settings, request.groups
    if general.all() and opinions.verdict is not None and count in (None, 1):
        whole = sample.centres(unit(sample.vectors), np.zeros(len(sample), int))
        likeness = settings.like_a_verdict
        return Coder({}, OVERALL, [OVERALL], whole, 0 * whole[0], least_likeness=likeness), OVERALL
    if general.all() or (count and not 1 <= count - 1 <= (~general).sum()):
        general = np.zeros(len(sample), bool)
    rest, count = sample.take(~general), count and count - int(general.any())
    centre = grouping.shared_direction(rest) * points.pretrained
    x = unit(unit(rest.vectors) - centre)
    reserved = [OTHER, *[OVERALL] * (opinions.verdict is not None)]

    pinned: dict[str, str] = {}
    subjects = x[:0]
    if points.by_phrase:
        labels = grouping.cluster_phrases(rest, count, points.pretrained, settings)
        centres, least_fit = rest.centres(x, labels), -1.0
    else:
        shares = verdict_shares(opinions)[rest.mention]
        centres, subjects, least_fit = grouping.topic_centres(rest, x, shares, count, settings)
        cosines = without_subjects(x, subjects, centres) @ centres.T
        labels = np.where(cosines.max(axis=1) >= least_fit, cosines.argmax(axis=1), -1)
        filled = np.unique(labels[labels >= 0])
        centres, labels = centres[filled], np.where(labels < 0, -1, np.searchsorted(filled, labels))
    names = namer.name(rest, labels, reserved)

    verdicts = None
    if general.any() and opinions.verdict is not None:
        verdicts = OVERALL
    elif general.any():
        (verdicts,) = namer.name(
            sample.take(general), np.zeros(general.sum(), int), [*reserved, *names]
        )
    if points.by_phrase:
        pinned = dict(zip(rest.texts, (names[label] for label in labels), strict=True))

    root = verdicts
    if root is None and points.by_phrase:
        subject = subject_group(pointed_at(mentions)[rest.point], rest.counts, labels)
        root = None if subject is None else names[subject]
    coder = Coder(
        pinned, verdicts, [*names], centres, centre, least_likeness=least_fit, subjects=subjects
    )
    return coder, root or unused([ROOT], {name.lower() for name in names})


def _unfilled(codebook: Codebook, topics: Topics) -> list[str]:
    filled = {*topics.groups, *codebook.parents.values()}
    empty = [repr(topic) for topic in codebook.topics if topic not in filled]
    note = f"No mention fits the topic(s) {some(empty)}; they are kept for later data."
    return [note] if empty else []
