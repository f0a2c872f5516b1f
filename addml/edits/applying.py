"""A person's edits, applied to the topics that the person saw.

A listed phrase goes to the group of exactly that name, and nothing else changes, unless the edits
are so many that other phrases follow them.
"""

from dataclasses import replace

import numpy as np

from addml.edits.corrections import Corrections
from addml.edits.followers import follow, making_way, replaced_groups
from addml.opinions.points import Points
from addml.opinions.records import Mentions, Opinions
from addml.progress import announce
from addml.topics.assignment import as_topics
from addml.topics.coder import Coder
from addml.topics.discovery import TopicRequest, pin_phrases
from addml.topics.records import Move, Topics
from addml.topics.sample import general_mentions
from addml.topics.taxonomy import IGNORE, OTHER, Taxonomy, lineage, unused


def correct_topics(
    seen: Topics,
    coder: Coder,
    opinions: Opinions,
    points: Points,
    corrections: Corrections,
    request: TopicRequest,
) -> tuple[Topics, Coder]:
    """The topics after the edits, and the coder that gives them."""
    mentions, successors, moves = opinions.mentions, corrections.successors, corrections.parents
    general = general_mentions(opinions, points.by_phrase)
    was = np.array([successors.get(group, group) for group in corrections.seen], object)
    other = seen.taxonomy.other or unused(
        [OTHER], set(map(str.lower, [*seen.taxonomy.parents, *corrections.names]))
    )
    coder = coder.renamed(successors)
    if successors.get(other) in {successors.get(g, g) for g in seen.groups if g != other}:
        coder = replace(coder, rest=successors[other])
    else:
        other = successors.get(other, other)
    edited = set(map(mentions.fold, corrections.pinned))
    unedited = {p: name for p, name in coder.pinned.items() if mentions.fold(p) not in edited}
    coder = replace(coder, pinned=corrections.pinned | unedited)

    def assigned(coder: Coder) -> Topics:
        names = coder.assign(mentions, points, general)
        parents = _parents(seen.taxonomy, successors, set(names))
        return as_topics(names, mentions, parents, moves, other)

    root = successors.get(seen.taxonomy.root, seen.taxonomy.root)
    if (labels := corrections.labels(mentions.counts)) is not None:
        coder = _followed(
            coder,
            mentions,
            points,
            corrections,
            labels,
            was,
            {root, other},
            request.settings.neighbours,
        )
    topics = assigned(coder)
    most = request.groups and request.groups + (other in seen.groups and other in topics.groups)
    if labels is None and most and len(topics.groups) > most:
        centres = points.means(points.vectors, topics.labels, len(topics.groups))
        sizes, fixed = np.bincount(topics.labels + 1)[1:], {*corrections.names, root, other}
        coder = coder.renamed(making_way(most, topics.groups, centres, sizes, fixed))
        topics = assigned(coder)

    warnings = []
    if most and len(topics.groups) > most:
        warnings.append(
            f"Warning: the edits need {len(topics.groups):,} groups, not {request.groups:,}."
        )
    now = np.array([*topics.groups, IGNORE], object)[topics.of_phrase]
    followers = np.flatnonzero(~corrections.is_listed & (now != was))
    topics = replace(
        topics,
        notes=[*seen.notes, *corrections.notes, *announce(warnings)],
        suggestions=seen.suggestions,
        moved=[Move(mentions.phrases[i], was[i] or "(new)", now[i]) for i in followers],
    )
    return topics, pin_phrases(coder, mentions, points, topics, request.settings)


def _followed(
    coder: Coder,
    mentions: Mentions,
    points: Points,
    corrections: Corrections,
    labels: np.ndarray,
    was: np.ndarray,
    lasting: set[str],
    neighbours: int,
) -> Coder:
    """The coder once unlisted phrases have followed the listed ones. No edit replaces `lasting`."""
    counts = mentions.counts
    replaced = replaced_groups(was, corrections.listed, counts) - lasting
    vectors = points.means(points.vectors, mentions.phrase, len(counts))
    centre = coder.centre * (not coder.by_meaning)
    names = np.zeros((len(corrections.names), vectors.shape[1]), np.float32)
    if points.vectors is points.meanings:  # else names lie in a space of their own
        names = points.embed(corrections.names) - centre
    followed = follow(
        vectors - centre,
        names,
        counts,
        labels,
        was,
        neighbours,
        np.isin(was, list(replaced)),
    )
    now = np.where(labels >= 0, labels, followed)
    names = np.array([*corrections.names, None], object)[now]
    is_verdict = (was == coder.root) & (not mentions.given)
    follows = (now >= 0) & ~corrections.is_listed & ~is_verdict & (names != was)
    pinned = {form: names[i] for i in np.flatnonzero(follows) for form in mentions.forms[i]}
    # What is left of a replaced group goes where most of it went.
    votes = {
        group: np.bincount(now[was == group] + 1, counts[was == group])[1:] for group in replaced
    }
    heirs = {group: corrections.names[vote.argmax()] for group, vote in votes.items()}
    return replace(coder, pinned=coder.pinned | pinned).renamed(heirs)


def _parents(seen: Taxonomy, successors: dict[str, str], groups: set[str]) -> dict[str, str]:
    """A renamed group keeps its place, a merged one hands on its children, a new one is on top."""
    parents = dict(seen.parents)
    for old, new in successors.items():
        if old in groups or old not in parents:
            continue
        if new not in parents or old in lineage(parents, new):
            parents[new] = parents[old]
        parents = {
            node: new if above == old else above for node, above in parents.items() if node != old
        }
    return parents
