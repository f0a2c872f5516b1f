"""A person's edits, applied to the topics that the person saw.

A listed phrase goes to the group of exactly that name, and nothing else changes, unless the edits
are so many that they can teach the metric.
"""

from dataclasses import replace

import numpy as np

from addml.errors import some
from addml.opinions.records import Mentions
from addml.progress import announce
from addml.topics import arranging, placement
from addml.topics.clustering import CORE
from addml.topics.discovery import Shape
from addml.topics.edits import IGNORE
from addml.topics.following import at_most, follow, replaced_groups
from addml.topics.matching import Corrections
from addml.topics.records import Move, Topics
from addml.topics.taxonomy import Taxonomy, lineage, spellings
from addml.vectors import unit


def correct_topics(
    seen: Topics, mentions: Mentions, vectors: np.ndarray, corrections: Corrections, shape: Shape
) -> Topics:
    """The topics after the edits. `vectors` are in the metric that any lesson taught."""
    successors, moves = corrections.successors, corrections.parents
    was = np.array([successors.get(group, group) for group in corrections.seen], object)
    now = _regrouped(seen, mentions, vectors, corrections, was, shape)
    groups = sorted(set(now) - {IGNORE})
    number = {name: i for i, name in enumerate(groups)}
    labels = np.array([number.get(name, -1) for name in now])

    other = successors.get(seen.taxonomy.other or "", seen.taxonomy.other)
    is_merged = other != seen.taxonomy.other and other in seen.groups
    parents, group_of = (
        _parents(seen.taxonomy, successors, groups),
        spellings(mentions.forms, groups, labels),
    )
    taxonomy = arranging.edited(parents, moves, group_of, None if is_merged else other)

    warnings = []
    if shape.groups and len(groups) > shape.groups:
        warnings.append(f"Warning: the edits need {len(groups):,} groups, not {shape.groups:,}.")
    if absent := [repr(name) for name in moves if name not in taxonomy.parents]:
        warnings.append(f"Warning: there is no group {some(absent)}; its parent is kept for later.")
    kept, settled = (
        np.flatnonzero(labels >= 0)[:CORE],
        corrections.is_listed | (now == taxonomy.root),
    )
    x, counts = unit(vectors[kept]), mentions.counts[kept]
    doubts = placement.doubts(x, labels[kept], counts, settled[kept])
    followers = np.flatnonzero(~corrections.is_listed & (now != was))
    return replace(
        seen,
        groups=groups,
        labels=labels,
        taxonomy=taxonomy,
        fit=placement.fits(vectors, labels, mentions.counts),
        doubts=[replace(doubt, phrase=int(kept[doubt.phrase])) for doubt in doubts],
        notes=[*seen.notes, *corrections.notes, *announce(warnings)],
        moved=[Move(mentions.phrases[i], was[i] or "(new)", now[i]) for i in followers],
    )


def _regrouped(
    seen: Topics,
    mentions: Mentions,
    vectors: np.ndarray,
    corrections: Corrections,
    was: np.ndarray,
    shape: Shape,
) -> np.ndarray:
    """[phrases] the name of each one's group now, or IGNORE."""
    now, root = np.where(corrections.is_listed, corrections.listed, was), seen.taxonomy.root
    if (lesson := corrections.lesson(mentions.counts)) is not None:
        replaced = replaced_groups(was, corrections.listed, mentions.counts) - {seen.taxonomy.other}
        homeless = np.array([name in replaced for name in was])
        neighbours = shape.clustering.neighbours
        followed = follow(vectors, mentions.counts, lesson, was, neighbours, homeless)
        is_verdict = (corrections.seen == root) & (not mentions.given)
        follows = (followed >= 0) & ~corrections.is_listed & ~is_verdict
        now[follows] = np.array(corrections.names, object)[followed[follows]]
    # Looking for an edited phrase may have cut another one short, which is then new.
    now[[name is None for name in now]] = seen.taxonomy.other or seen.groups[0]
    if shape.groups is None or lesson is not None:
        return now
    fixed = {*corrections.listed, root, IGNORE}
    return at_most(shape.groups, now, fixed, unit(vectors), mentions.counts)


def _parents(seen: Taxonomy, successors: dict[str, str], groups: list[str]) -> dict[str, str]:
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
    root = next(node for node, above in parents.items() if not above)
    return dict.fromkeys(groups, root) | parents
