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
from addml.vectors import mean_by, smooth, unit

# Edits teach if they place this many phrases one by one, a fair share of all phrases or mentions,
# and if some of those move.
_LEAST_PLACED, _PHRASE_SHARE, _MENTION_SHARE, _LEAST_MOVED = 10, 0.08, 0.3, 5
_JOINS, _VOTES, _STRONG = 0.4, 0.8, 0.95  # beside a cosine, which is at most 1


@dataclass(frozen=True)
class Corrections:
    """Edits as they bear on one input's phrases."""

    seen: np.ndarray  # [phrases] the name of each one's group before the edits, or None
    listed: np.ndarray  # [phrases] the name that the edits give it, IGNORE, or None
    successors: dict[str, str]  # for a group that was renamed or merged whole, its name now
    placed: np.ndarray  # [phrases] whether it is listed by itself, and not with its whole group
    notes: list[str]

    def lesson(self, counts: np.ndarray) -> np.ndarray | None:
        """[phrases] a number for each listed group, and -1 elsewhere; None for too few edits."""
        placed = self.placed
        is_much = placed.mean() >= _PHRASE_SHARE or placed @ counts >= _MENTION_SHARE * counts.sum()
        moved = placed & (self.listed != self.seen)
        if placed.sum() < _LEAST_PLACED or moved.sum() < _LEAST_MOVED or not is_much:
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
    is_grouped = np.array([name not in (None, IGNORE) for name in listed])
    whole = {
        group: names.most_common(1)[0][0] for group, names in votes.items() if None not in names
    }
    placed = is_grouped & (listed != np.array([whole.get(group) for group in before], object))
    return Corrections(before, listed, successors, placed, announce(_warnings(edits, mentions)))


def correct_topics(
    seen: Topics,
    mentions: Mentions,
    vectors: np.ndarray,
    corrections: Corrections,
    edits: Edits,
    settings: Clustering,
    most: int | None,
) -> Topics:
    """The topics after the edits. `vectors` are in the metric that any lesson taught.

    If the person asked for at `most` so many groups, the smallest make way for new ones.
    """
    successors, listed = corrections.successors, corrections.listed
    was = np.array([successors.get(group, group) for group in corrections.seen], object)
    is_listed = np.array([name is not None for name in listed])
    now = np.where(is_listed, listed, was)
    if (lesson := corrections.lesson(mentions.counts)) is not None:
        followed = _follow(vectors, mentions.counts, lesson, was, settings.neighbours)
        is_verdict = (corrections.seen == seen.taxonomy.root) & (not mentions.given)
        follows = (followed >= 0) & ~is_listed & ~is_verdict
        now[follows] = np.array(corrections.names, object)[followed[follows]]
    now[[name is None for name in now]] = seen.taxonomy.other or seen.groups[0]
    if most:
        fixed = {*listed, seen.taxonomy.root, IGNORE}
        now = _at_most(most, now, fixed, unit(vectors), mentions.counts)
    followers = np.flatnonzero(~is_listed & (now != was))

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
    if most and len(groups) > most:
        notes += announce(
            [f"Warning: the edits need {len(groups):,} groups, so there cannot be {most:,}."]
        )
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
    names, found = set(listed), {}
    for group, phrase in commonest.items():
        name = mentions.phrases[phrase]
        if (
            name in names
            and name not in seen.parents
            and listed[phrase] is None
            and group not in names
        ):
            found[group] = name
    return found


def _follow(
    vectors: np.ndarray, counts: np.ndarray, lesson: np.ndarray, was: np.ndarray, neighbours: int
) -> np.ndarray:
    """[phrases] the listed group that each phrase follows on strong evidence, or -1.

    Three signs add up: the phrase lies near those listed for a group; it joins them when all are
    clustered again; and listed phrases from the group that it `was` in went there.
    """
    is_listed, names = lesson >= 0, lesson.max() + 1
    x = unit(vectors)
    x = np.vstack([smooth(x[:CORE], neighbours, counts[:CORE]), x[CORE:]])
    nearness = x @ unit(mean_by(lesson[is_listed], x[is_listed])).T

    old_names, old = np.unique(was.astype(str), return_inverse=True)
    again = cluster(vectors, counts, Clustering(neighbours, "linkage"), len(old_names), lesson)
    votes = np.zeros((len(old_names), names))
    np.add.at(votes, (old[is_listed], lesson[is_listed]), 1)
    votes /= votes.sum(axis=1, keepdims=True) + 0.5

    evidence = nearness + _JOINS * (again[:, None] == np.arange(names)) + _VOTES * votes[old]
    return np.where(evidence.max(axis=1) >= _STRONG, evidence.argmax(axis=1), -1)


def _at_most(
    most: int, groups: np.ndarray, fixed: set[str | None], x: np.ndarray, counts: np.ndarray
) -> np.ndarray:
    """[phrases] group names, once the least mentioned groups that are not `fixed` are dissolved."""
    names, labels = np.unique(groups.astype(str), return_inverse=True)
    centres, sizes = unit(mean_by(labels, x)), np.bincount(labels, counts)
    is_open = names != IGNORE
    spare = [group for group in np.argsort(sizes, kind="stable") if names[group] not in fixed]
    is_open[spare[: max(is_open.sum() - most, 0)]] = False
    loose = ~is_open[labels] & (groups != IGNORE)
    labels[loose] = np.flatnonzero(is_open)[(x[loose] @ centres[is_open].T).argmax(axis=1)]
    return np.array(names.tolist(), object)[labels]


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
