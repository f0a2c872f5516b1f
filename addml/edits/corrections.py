"""What a person's edits mean for the phrases and the groups of one input."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from addml.corpus.spelling import lookup
from addml.edits.table import Edits
from addml.errors import some
from addml.opinions.records import Mentions
from addml.progress import announce
from addml.topics.coder import Coder
from addml.topics.records import Topics
from addml.topics.taxonomy import IGNORE, TOP, Taxonomy

# Edits teach if they place this many phrases one by one, a fair share of all phrases or mentions,
# and if some of those move.
_LEAST_PLACED, _PHRASE_SHARE, _MENTION_SHARE, _LEAST_MOVED = 10, 0.08, 0.3, 5


@dataclass(frozen=True)
class Corrections:
    """Edits as they bear on one input's phrases."""

    seen: np.ndarray  # [phrases] the name of each one's group before the edits, or None
    listed: np.ndarray  # [phrases] the name that the edits give it, IGNORE, or None
    successors: dict[str, str]  # for a group that was renamed or merged whole, its name now
    placed: np.ndarray  # [phrases] whether it is listed by itself, and not with its whole group
    pinned: dict[str, str]  # the edits that take along every mention of their phrase
    parents: dict[str, str]
    notes: list[str]

    @property
    def is_listed(self) -> np.ndarray:
        return np.array([name is not None for name in self.listed])

    def labels(self, counts: np.ndarray) -> np.ndarray | None:
        """[phrases] each listed group's number, or -1; None for too few edits to teach."""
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


def match_edits(edits: Edits, mentions: Mentions, seen: Taxonomy, coder: Coder) -> Corrections:
    """`seen` and `coder` are of the same reviews, read without the edits."""
    renamed = _renamed(edits, [*seen.parents, *filter(None, [*coder.groups, coder.root])])
    group_of = {spelling: renamed.get(group, group) for spelling, group in seen.group_of.items()}
    before = np.array(list(map(lookup(group_of, mentions.fold), mentions.phrases)), object)
    listed = np.array(list(map(lookup(edits.groups, mentions.fold), mentions.phrases)), object)
    whole = _listed_whole(before, listed, mentions.counts)
    remaining = set(before[before == listed])
    successors = {group: name for group, name in whole.items() if group not in remaining}
    successors = {old: successors.get(new, new) for old, new in renamed.items()} | successors
    is_grouped = np.array([name not in (None, IGNORE) for name in listed])
    # To list all of a group's phrases renames it. Their mentions in other groups stay there.
    heirs = {group: successors.get(group, group) for group in whole}
    placed = is_grouped & (listed != np.array([heirs.get(group) for group in before], object))
    keys = np.array([mentions.fold(phrase) for phrase in mentions.phrases], object)
    carried = set(keys[is_grouped & ~placed]) - set(keys[placed | (listed == IGNORE)])
    pinned = {p: name for p, name in edits.groups.items() if mentions.fold(p) not in carried}
    notes = announce(_warnings(edits, mentions))
    return Corrections(before, listed, successors, placed, pinned, edits.parents, notes)


def _listed_whole(before: np.ndarray, listed: np.ndarray, counts: np.ndarray) -> dict[str, str]:
    """For each group whose phrases are all listed, the name that most of its mentions get."""
    votes: dict[str, Counter[str | None]] = defaultdict(Counter)
    for group, name, count in zip(before, listed, counts, strict=True):
        if group is not None and name != IGNORE:
            votes[group][name] += count
    return {g: str(names.most_common(1)[0][0]) for g, names in votes.items() if None not in names}


def _renamed(edits: Edits, nodes: list[str]) -> dict[str, str]:
    """The new name of each node that has one, in the edits' order.

    A node that an edit spells in another case is that node, and takes that spelling.
    """
    names = set(edits.names())
    spelled = {name.lower(): name for name in sorted(names - {*nodes, IGNORE, TOP})}
    turn = {name.lower(): i for i, name in enumerate(edits.renames)}
    renamed = {}
    for node in sorted(nodes, key=lambda node: turn.get(node.lower(), -1)):
        name = edits.last_name(node)
        renamed[node] = name if name in names else spelled.get(name.lower(), name)
    return {node: name for node, name in renamed.items() if name != node}


def note_unmet(edits: Edits, topics: Topics) -> list[str]:
    """Of the parents and new names that found no group."""
    names = [*edits.parents, *map(edits.last_name, edits.renames)]
    absent = [repr(name) for name in dict.fromkeys(names) if name not in topics.taxonomy.parents]
    return [f"Warning: there is no group {some(absent)}; its edit is kept for later."] * bool(
        absent
    )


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
