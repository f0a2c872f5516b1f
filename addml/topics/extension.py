"""Saved topics, extended to a new input. Known phrases stay put."""

from dataclasses import dataclass

import numpy as np

from addml.corpus.spelling import fold
from addml.errors import InputError
from addml.opinions.records import Mentions
from addml.progress import announce
from addml.topics import arranging, placement
from addml.topics.clustering import CORE, Clustering, cluster
from addml.topics.edits import IGNORE, Edits
from addml.topics.naming import name_groups
from addml.topics.records import Exemplars, Topics
from addml.topics.taxonomy import Taxonomy, spellings, unused
from addml.vectors import unit

NEW_THEMES = "new themes"


@dataclass(frozen=True)
class Recognised:
    """What saved topics already say about an input's phrases."""

    groups: list[str | None]  # [phrases] None for a new phrase
    to_encode: np.ndarray  # the new phrases, and the commonest known ones for the report's words


def recognise(mentions: Mentions, saved: Taxonomy, edits: Edits) -> Recognised:
    """By exact spelling, then by an edit, then by a spelling variant."""
    exact = saved.group_of
    variant = {fold(spelling): group for spelling, group in reversed(exact.items())}
    groups = [
        exact.get(phrase) or edits.group_of(phrase) or variant.get(fold(phrase))
        for phrase in mentions.phrases
    ]
    to_encode = [i for i, group in enumerate(groups) if group is None or i < CORE]
    return Recognised(groups, np.array(to_encode))


def extend_topics(
    mentions: Mentions,
    recognised: Recognised,
    vectors: np.ndarray,
    saved: Taxonomy,
    exemplars: Exemplars,
    edits: Edits,
) -> Topics:
    """Give each new phrase the nearest group or a new theme. `vectors` are of `to_encode`."""
    assigned = list(recognised.groups)
    is_new = np.array([assigned[i] is None for i in recognised.to_encode])
    new, vectors = recognised.to_encode[is_new], unit(vectors[is_new])
    themes: list[str] = []
    if len(new):
        homes, home_of = np.unique(
            [saved.group_of[phrase] for phrase in exemplars.phrases], return_inverse=True
        )
        placed = placement.place(vectors, exemplars.vectors.astype(np.float32), home_of)
        far = placed < 0
        if far.any():
            phrases, counts = [mentions.phrases[i] for i in new[far]], mentions.counts[new[far]]
            found = cluster(vectors[far], counts, Clustering(neighbours=0))
            reserved = [*saved.parents, *edits.groups.values()]
            themes = name_groups(phrases, counts, vectors[far], found, reserved=reserved)
            placed[far] = len(homes) + found
        names = [*homes.tolist(), *themes]
        for phrase, group in zip(new, placed, strict=True):
            assigned[phrase] = names[group]

    groups = sorted({group for group in assigned if group and group != IGNORE})
    if not groups:
        raise InputError("The model's edits ignore every phrase of this input.")
    number: dict[str | None, int] = {name: i for i, name in enumerate(groups)}
    labels = np.array([number.get(group, -1) for group in assigned])
    parents = _parents(saved, groups, themes)
    taxonomy = arranging.edited(parents, edits, spellings(mentions.forms, groups, labels))
    note = (
        f"{len(assigned) - len(new):,} phrases were known and {len(new):,} new; those near no "
        f"saved group make {len(themes):,} new theme(s)."
    )
    return Topics(groups, labels, taxonomy, [], themes, announce([note]))


def _parents(saved: Taxonomy, groups: list[str], themes: list[str]) -> dict[str, str]:
    """The saved tree, with the groups that only edits had named, and a heading for new themes."""
    parents = dict.fromkeys(groups, saved.root) | saved.parents
    heading = unused([NEW_THEMES], {name.lower() for name in parents})
    return parents | {heading: saved.root} | dict.fromkeys(themes, heading)
