"""The topics of one input."""

from dataclasses import dataclass, field

import numpy as np

from addml.topics.placement import Doubt
from addml.topics.taxonomy import Taxonomy


@dataclass(frozen=True)
class Groups:
    """Named groups of some phrases, before they are arranged."""

    names: list[str]
    labels: np.ndarray  # [phrases] a position in `names`
    root: int | None = None  # the group of the thing reviewed
    other: int | None = None  # the group of what fits nowhere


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
    """Each phrase's group, and the tree above the groups."""

    groups: list[str]
    labels: np.ndarray  # [phrases] a position in `groups`; -1 for an ignored phrase
    taxonomy: Taxonomy
    fit: np.ndarray  # [phrases] the cosine between each and its group's centre
    doubts: list[Doubt]
    new_themes: list[str] | None  # None unless the groups were learned on other input
    suggestions: list[Suggestion]  # topics that a codebook lacks
    notes: list[str]
    moved: list[Move] = field(default_factory=list)  # unlisted phrases that followed the edits


@dataclass(frozen=True)
class Exemplars:
    """The commonest grouped phrases, which new ones are compared with."""

    phrases: list[str]
    vectors: np.ndarray  # [phrases, width] of length 1, in the learned space
