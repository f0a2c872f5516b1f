"""Saved topics, extended to a new input. Known phrases stay put."""

from dataclasses import dataclass

import numpy as np

from addml.corpus.spelling import lookup
from addml.errors import InputError
from addml.learning.record import Embedded
from addml.opinions.records import Mentions, Opinions
from addml.progress import announce
from addml.topics import arranging, placement
from addml.topics.clustering import CORE, Clustering, cluster
from addml.topics.coding import Coder
from addml.topics.edits import IGNORE, Edits
from addml.topics.naming import name_by_phrases
from addml.topics.phrases import Phrases, describe_phrases
from addml.topics.records import Exemplars, Groups, Topics
from addml.topics.settling import LEAST_FIT, MISFIT
from addml.topics.taxonomy import OTHER, Taxonomy, spellings, unused
from addml.topics.themes import find_themes, suggest_topics
from addml.topics.vocabulary import Vocabulary
from addml.vectors import mean_by, unit

NEW_THEMES = "new themes"


@dataclass(frozen=True)
class SavedTopics:
    """What a model keeps of its topics."""

    taxonomy: Taxonomy
    exemplars: Exemplars
    coder: Coder | None  # where the topics are a person's own

    @property
    def moves(self) -> dict[str, str]:
        """The parents that a codebook gives."""
        return self.coder.codebook.parents if self.coder else {}


@dataclass(frozen=True)
class Recognised:
    """What saved topics already say about an input's phrases."""

    groups: list[str | None]  # [phrases] None for a new phrase
    to_encode: np.ndarray  # the new phrases, and the commonest known ones for the report's words


def recognise(mentions: Mentions, saved: Taxonomy, edits: Edits) -> Recognised:
    """By exact spelling, then by an edit, then by a spelling variant."""
    edited, variant = lookup(edits.groups, mentions.fold), lookup(saved.group_of, mentions.fold)
    groups = [saved.group_of.get(p) or edited(p) or variant(p) for p in mentions.phrases]
    to_encode = [i for i, group in enumerate(groups) if group is None or i < CORE]
    return Recognised(groups, np.array(to_encode))


def extend_topics(
    opinions: Opinions,
    recognised: Recognised,
    embedded: Embedded,
    saved: SavedTopics,
    edits: Edits,
    vocabulary: Vocabulary | None,
) -> Topics:
    """Give each new phrase a saved group, a new theme or "other". `embedded` is of `to_encode`."""
    mentions, assigned = opinions.mentions, np.array(recognised.groups, object)
    is_new = np.array([assigned[i] is None for i in recognised.to_encode])
    encoded = describe_phrases(opinions, embedded, recognised.to_encode)
    new, taxonomy = encoded.take(is_new), saved.taxonomy
    reserved = [*taxonomy.parents, *edits.groups.values()]

    homes = _place(new, saved, vocabulary) if new else np.zeros(0, object)
    if opinions.verdict is not None and taxonomy.root in taxonomy.group_of.values():
        homes[new.general] = taxonomy.root
    far = np.array([home is None for home in homes], bool)
    themes, suggestions, other = [], [], taxonomy.other
    if far.any() and (saved.coder or vocabulary):
        other = other or unused([OTHER], {name.lower() for name in reserved})
        homes[far] = other
    if far.any() and saved.coder:
        suggestions = suggest_topics(new.take(far), len(mentions.row), vocabulary, reserved)
    elif far.any():
        found = _themes(
            new.take(far), len(mentions.row), vocabulary, [*reserved, *filter(None, [other])]
        )
        themes, homes[far] = found.names, np.array([*found.names, other], object)[found.labels]
    assigned[recognised.to_encode[is_new]] = homes

    groups = sorted(set(assigned) - {IGNORE})
    if not groups:
        raise InputError("The model's edits ignore every phrase of this input.")
    number = {name: i for i, name in enumerate(groups)}
    labels = np.array([number.get(group, -1) for group in assigned])
    group_of = spellings(mentions.forms, groups, labels)
    extended = arranging.edited(
        _parents(saved, groups, themes), saved.moves | edits.parents, group_of, other
    )
    note = (
        f"{len(assigned) - len(new):,} phrases were known and {len(new):,} new; those near no "
        f"saved group make {len(themes):,} new theme(s)."
    )
    fit = np.ones(len(labels))
    encoded_labels = labels[recognised.to_encode]
    fit[recognised.to_encode] = placement.fits(encoded.vectors, encoded_labels, encoded.counts)
    return Topics(groups, labels, extended, fit, [], themes, suggestions, announce([note]))


def _place(new: Phrases, saved: SavedTopics, vocabulary: Vocabulary | None) -> np.ndarray:
    """[phrases] the name of each one's saved group, or None where it is near none."""
    if saved.coder:
        return np.array([*saved.coder.codebook.topics, None], object)[
            saved.coder.code(new.meanings)
        ]
    group_of, known = saved.taxonomy.group_of, saved.exemplars.vectors.astype(np.float32)
    names, labels = np.unique([group_of[p] for p in saved.exemplars.phrases], return_inverse=True)
    vectors = unit(new.vectors)
    placed = placement.place(vectors, known, labels)
    if vocabulary:  # a long tail of known phrases has a neighbour for anything
        fit = np.einsum("pd,pd->p", vectors, unit(mean_by(labels, known))[placed])
        placed[(fit < LEAST_FIT) | (names[placed] == saved.taxonomy.other)] = MISFIT
    return np.array([*names.tolist(), None], object)[placed]


def _themes(
    far: Phrases, mentions: int, vocabulary: Vocabulary | None, reserved: list[str]
) -> Groups:
    """Without the pretrained metric, nothing tells which are coherent, so all phrases join one."""
    if vocabulary:
        return find_themes(far, mentions, vocabulary, reserved)
    labels = cluster(unit(far.vectors), far.counts, Clustering(neighbours=0, start="linkage"))
    return Groups(name_by_phrases(far, labels, reserved=reserved), labels)


def _parents(saved: SavedTopics, groups: list[str], themes: list[str]) -> dict[str, str]:
    """The saved tree, with the groups that had no phrase then, and a heading for new themes."""
    root = saved.taxonomy.root
    parents = dict.fromkeys(groups, root) | saved.taxonomy.parents
    heading = unused([NEW_THEMES], {name.lower() for name in parents})
    return parents | {heading: root} | dict.fromkeys(themes, heading)
