"""The topics of one input."""

from dataclasses import dataclass, field

import numpy as np

from addml.topics.taxonomy import IGNORE, Taxonomy


@dataclass(frozen=True)
class Doubt:
    """A phrase that may be in the wrong group."""

    phrase: int
    alternatives: list[int]  # groups, the likeliest first


@dataclass(frozen=True)
class DoubtfulMention:
    """A mention that a person might check."""

    mention: int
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
    sentence: str = ""  # where it moved in one sentence alone


@dataclass(frozen=True)
class Topics:
    """Each mention's group, and the tree above the groups."""

    groups: list[str]
    labels: np.ndarray  # [mentions] a position in `groups`; -1 for an ignored phrase
    of_phrase: np.ndarray  # [phrases] the commonest label of its mentions
    taxonomy: Taxonomy
    places: dict[str, str]  # each node's parent, also of those that have no mention now
    notes: list[str] = field(default_factory=list)
    new_themes: list[str] | None = None  # None unless the groups were learned on other input
    suggestions: list[Suggestion] = field(default_factory=list)  # topics that a codebook lacks
    moved: list[Move] = field(default_factory=list)  # what followed the edits, unlisted

    @property
    def names(self) -> np.ndarray:
        """[mentions] the name of each one's group, or IGNORE."""
        return np.array([*self.groups, IGNORE], object)[self.labels]
