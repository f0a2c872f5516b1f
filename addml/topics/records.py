"""The topics of one input."""

from dataclasses import dataclass, field

import numpy as np

from addml.topics.taxonomy import Taxonomy


@dataclass(frozen=True)
class Doubt:
    """A phrase that may be in the wrong group."""

    phrase: int
    alternatives: list[int]  # groups, the likeliest first


@dataclass(frozen=True)
class Suggestion:
    topic: str
    mentions: int
    phrases: list[str]  # the commonest


@dataclass(frozen=True)
class Move:
    phrase: str
    was: str
    now: str


@dataclass(frozen=True)
class Topics:
    """Each mention's group, and the tree above the groups."""

    groups: list[str]
    labels: np.ndarray  # [mentions] a position in `groups`; -1 for an ignored phrase
    of_phrase: np.ndarray  # [phrases] the commonest label of its mentions
    taxonomy: Taxonomy
    notes: list[str] = field(default_factory=list)
    new_themes: list[str] | None = None  # None unless the groups were learned on other input
    suggestions: list[Suggestion] = field(default_factory=list)  # topics that a codebook lacks
    moved: list[Move] = field(default_factory=list)  # unlisted phrases that followed the edits
