"""A person's edits, applied to the topics that the person saw.

A listed phrase goes to the group of exactly that name, and nothing else changes, unless the edits
move so many phrases that they can teach the metric.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace

import numpy as np

from addml.corpus.spelling import lookup
from addml.errors import InputError, some
from addml.opinions.records import Mentions
from addml.progress import announce
from addml.topics import arranging, placement
from addml.topics.clustering import CORE, Clustering, cluster
from addml.topics.edits import IGNORE, TOP, Edits
from addml.topics.records import Move, Topics
from addml.topics.taxonomy import Taxonomy, lineage, spellings
from addml.vectors import mean_by, unit

# Edits teach if they move this many phrases, which are a fair share of all phrases or mentions.
_LEAST_MOVES, _PHRASE_SHARE, _MENTION_SHARE = 10, 0.08, 0.3
_STRONG_FIT = 0.25  # the cosine between an unlisted phrase and the listed ones that it follows


@dataclass(frozen=True)
class Corrections:
    """Edits as they bear on one input's phrases."""

    seen: np.ndarray  # [phrases] the name of each one's group before the edits, or None
    listed: np.ndarray  # [phrases] the name that the edits give it, IGNORE, or None
    successors: dict[str, str]  # for a group that was renamed or merged whole, its name now
    moves: np.ndarray  # [phrases] whether it is listed apart from its group
    notes: list[str]

    def lesson(self, counts: np.ndarray) -> np.ndarray | None:
        """[phrases] a number for each listed group, and -1 elsewhere; None for too few moves."""
        enough = (
            self.moves.mean() >= _PHRASE_SHARE
            or self.moves @ counts >= _MENTION_SHARE * counts.sum()
        )
        if self.moves.sum() < _LEAST_MOVES or not enough:
            return None
        number = {name: i for i, name in enumerate(self.names)}
        return np.array([number.get(name, -1) for name in self.listed])

    @property
    def names(self) -> list[str]:
        return sorted(set(self.listed) - {None, IGNORE})


def match_edits(edits: Edits, mentions: Mentions, seen: Taxonomy) -> Corrections:
    """`seen` is of the same reviews, read without the edits."""
    before = np.array(list(map(lookup(seen.group_of, mentions.fold), mentions.phrases)), object)
    listed = np.array(list(map(lookup(edits.groups, mentions.fold), mentions.phrases)), object)
    if all(name == IGNORE for name in listed):
        raise InputError("The edits ignore every phrase. Give at least one a group.")
    votes: dict[str, Counter[str | None]] = defaultdict(Counter)
    for group, name, count in zip(before, listed, mentions.counts, strict=True):
        if group is not None and name != IGNORE:
            votes[group][name] += count
    successors = _renamed_in_case(edits, seen) | _namesakes(mentions, before, listed, seen)
    for group, names in votes.items():
        if None not in names and group not in names:
            successors[group] = str(names.most_common(1)[0][0])
    stays = np.array([successors.get(group, group) for group in before], object)
    moves = np.array([name not in (None, IGNORE) for name in listed]) & (listed != stays)
    return Corrections(before, listed, successors, moves, announce(_warnings(edits, mentions)))


def correct_topics(
    seen: Topics,
    mentions: Mentions,
    vectors: np.ndarray,
    corrections: Corrections,
    edits: Edits,
    settings: Clustering,
) -> Topics:
    """The topics after the edits. `vectors` are in the metric that any lesson taught."""
    successors, listed = corrections.successors, corrections.listed
    was = np.array([successors.get(group, group) for group in corrections.seen], object)
    is_listed = np.array([name is not None for name in listed])
    now = np.where(is_listed, listed, was)
    followers = np.zeros(0, int)
    if (lesson := corrections.lesson(mentions.counts)) is not None:
        free = ~is_listed & (corrections.seen != seen.taxonomy.root if not mentions.given else True)
        followed = _follow(vectors, mentions.counts, lesson, free, len(seen.groups), settings)
        now[followed >= 0] = np.array(corrections.names, object)[followed[followed >= 0]]
        followers = np.flatnonzero(~is_listed & (now != was))
    now[[name is None for name in now]] = seen.taxonomy.other or seen.groups[0]

    groups = sorted(set(now) - {IGNORE})
    number = {name: i for i, name in enumerate(groups)}
    labels = np.array([number.get(name, -1) for name in now])
    parents = _parents(seen.taxonomy, successors, groups)
    other = successors.get(seen.taxonomy.other or "", seen.taxonomy.other)
    other = None if other in set(seen.groups) - {seen.taxonomy.other} else other
    taxonomy = arranging.edited(
        parents, edits.parents, spellings(mentions.forms, groups, labels), other
    )
    notes = [*seen.notes, *corrections.notes]
    if absent := [repr(name) for name in edits.parents if name not in taxonomy.parents]:
        notes += announce(
            [f"Warning: there is no group {some(absent)}; its parent is kept for later."]
        )

    kept = np.flatnonzero(labels >= 0)[:CORE]
    settled = is_listed | (now == taxonomy.root)
    doubts = placement.doubts(
        unit(vectors[kept]), labels[kept], mentions.counts[kept], settled[kept]
    )
    return replace(
        seen,
        groups=groups,
        labels=labels,
        taxonomy=taxonomy,
        fit=placement.fits(vectors, labels, mentions.counts),
        doubts=[replace(doubt, phrase=int(kept[doubt.phrase])) for doubt in doubts],
        notes=notes,
        moved=[Move(mentions.phrases[i], was[i], now[i]) for i in followers],
    )


def _renamed_in_case(edits: Edits, seen: Taxonomy) -> dict[str, str]:
    """ "Price" means the node "price", and is its name from then on."""
    names = {*edits.groups.values(), *edits.parents, *edits.parents.values()}
    spelled = {name.lower(): name for name in sorted(names - {*seen.parents, IGNORE, TOP})}
    return {
        node: spelled[node.lower()]
        for node in seen.parents
        if node.lower() in spelled and node not in names
    }


def _namesakes(
    mentions: Mentions, before: np.ndarray, listed: np.ndarray, seen: Taxonomy
) -> dict[str, str]:
    """A new name that is a group's commonest phrase, as "battery" may be, means that group."""
    commonest = {group: i for i, group in reversed(list(enumerate(before)))}
    leaders = {mentions.fold(mentions.phrases[i]): i for i in commonest.values()}
    found = {}
    for name in sorted(set(listed) - {None, IGNORE, *seen.parents}):
        leader = leaders.get(mentions.fold(name))
        if leader is not None and listed[leader] is None and before[leader] not in set(listed):
            found[before[leader]] = name
    return found


def _follow(
    vectors: np.ndarray,
    counts: np.ndarray,
    lesson: np.ndarray,
    free: np.ndarray,
    groups: int,
    settings: Clustering,
) -> np.ndarray:
    """[phrases] the listed group that each free phrase follows, or -1.

    The evidence must be strong: the phrase joins that group when all are clustered again in the
    taught metric, and it lies near the phrases that were listed.
    """
    used, names = np.flatnonzero(free | (lesson >= 0)), lesson.max() + 1
    x, pinned = unit(vectors[used]), lesson[used]
    found = cluster(x, counts[used], settings, max(groups, names), pinned)
    centres = unit(mean_by(pinned[pinned >= 0], x[pinned >= 0]))
    fit = np.einsum("pd,pd->p", x, centres[np.minimum(found, names - 1)])
    followed = np.full(len(lesson), -1)
    followed[used] = np.where((found < names) & (fit >= _STRONG_FIT), found, -1)
    return followed


def _parents(seen: Taxonomy, successors: dict[str, str], groups: list[str]) -> dict[str, str]:
    """A renamed group keeps its place, a merged one hands on its children, and a new one stands
    under the root."""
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


def _warnings(edits: Edits, mentions: Mentions) -> list[str]:
    keys, notes = [mentions.fold(phrase) for phrase in mentions.phrases], []
    present = Counter(keys)
    if absent := [repr(phrase) for phrase in edits.groups if mentions.fold(phrase) not in present]:
        notes.append(
            f"Warning: {len(absent):,} edited phrase(s) are not in this input; their edits are "
            f"kept for later data: {some(absent)}."
        )
    if split := [
        repr(p) for p, key in zip(mentions.phrases, keys, strict=True) if present[key] > 1
    ]:
        notes.append(f"Warning: the edits put spellings of one phrase apart: {some(split)}.")
    return notes
