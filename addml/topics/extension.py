"""Saved topics, extended to a new input."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from addml.corpus.spelling import lookup
from addml.opinions.points import Points
from addml.opinions.records import Opinions
from addml.progress import announce
from addml.topics.assignment import as_topics
from addml.topics.codebook import Codebook
from addml.topics.coder import Coder
from addml.topics.naming import Namer
from addml.topics.records import Topics
from addml.topics.sample import draw_sample, general_mentions
from addml.topics.settings import TopicSettings
from addml.topics.taxonomy import OTHER, Taxonomy, unused
from addml.topics.themes import all_as_themes, find_themes, suggest_topics

NEW_THEMES = "new themes"


@dataclass(frozen=True)
class SavedTopics:
    """What a model keeps of its topics."""

    taxonomy: Taxonomy
    coder: Coder
    codebook: Codebook | None  # where the topics are a person's own


def extend_topics(
    opinions: Opinions, points: Points, saved: SavedTopics, moves: Mapping[str, str]
) -> Topics:
    """Give each mention a saved group, a new theme or "other". `moves` are a person's parents."""
    mentions, settings, parents = opinions.mentions, TopicSettings(), saved.taxonomy.parents
    coder = saved.coder if opinions.verdict is not None else replace(saved.coder, root=None)
    names = coder.assign(mentions, points, general_mentions(opinions, points.by_phrase))
    reserved = [*parents, *coder.pinned.values()]
    other = saved.taxonomy.other or unused([OTHER], {name.lower() for name in reserved})
    is_far = ~names.astype(bool)
    unplaced = is_far.sum()
    if not saved.codebook:  # what the fit met and left in "other" is no new theme
        known = lookup(saved.taxonomy.group_of, mentions.fold)
        is_far &= np.array([not known(phrase) for phrase in mentions.phrases])[mentions.phrase]
    far = draw_sample(opinions, points, is_far, settings.sample)
    namer = Namer.of(mentions, points, settings)

    themes: list[str] = []
    suggestions = []
    if saved.codebook:
        suggestions = suggest_topics(far, len(names), namer, reserved)
    elif len(far):
        themes, labels = (
            find_themes(far, len(names), namer, [*reserved, other])
            if points.pretrained
            else all_as_themes(far, namer, [*reserved, other])
        )
        theme_of = np.full(points.of.max() + 1, None, object)
        theme_of[far.point] = np.array([*themes, None], object)[labels]
        names[is_far] = theme_of[points.of[is_far]]

    heading = unused([NEW_THEMES], {name.lower() for name in [*reserved, *themes]})
    parents = parents | {heading: saved.taxonomy.root} | dict.fromkeys(themes, heading)
    note = (
        f"{unplaced:,} of {len(names):,} mentions are near no saved group, and make "
        f"{len(themes):,} new theme(s)."
    )
    topics = as_topics(names, mentions, parents, moves, other)
    return replace(topics, new_themes=themes, suggestions=suggestions, notes=announce([note]))
