"""The names that addml knows for topics, and their headings."""

import functools
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import resources
from typing import Self

import numpy as np
from scipy.special import softmax

from addml.opinions.inflection import fold_inflections
from addml.opinions.points import Embed
from addml.vectors import unit

_TEMPERATURE = 0.07
_UNSURE_TO_SURE = (0.35, 0.7)  # cosines with the nearest name
_JOINING = frozenset(["and", "of", "for", "on", "to"])
_OF_A_TRADE = "*"
_LEAST_NAMES = 2  # that a file must use, of those under a trade's heading


@dataclass(frozen=True)
class Usage:
    """The words of one group's phrases."""

    shares: dict[str, float]  # of the mentions that use each word, less one that may be chance

    @classmethod
    def of(cls, phrase_counts: Mapping[str, int]) -> Self:
        mentions: Counter[str] = Counter()
        for phrase, count in phrase_counts.items():
            mentions.update(dict.fromkeys(_words(phrase), count))
        total = sum(phrase_counts.values())
        return cls({word: (count - 1) / total for word, count in mentions.items()})

    def coverage(self, name: str) -> float:
        """The share of mentions that use a name's least used word."""
        return min(self.shares.get(word, 0) for word in _words(name))


@dataclass(frozen=True)
class Vocabulary:
    """Known names, in the space of the pretrained metric."""

    names: list[str]
    is_general: np.ndarray  # [names] whether it may name a group that uses none of its words
    headings: list[str]
    is_general_heading: np.ndarray  # [headings] whether it suits any trade
    heading_of: np.ndarray  # [names] a position in `headings`
    centre: np.ndarray  # [width] what all names share
    vectors: np.ndarray  # [names, width] centred, and of length 1
    embed: Embed

    def centred(self, meanings: np.ndarray) -> np.ndarray:
        """Meanings as `vectors` are, so that a cosine says the same in any input."""
        return unit(meanings - self.centre)

    def heading_shares(self, centred: np.ndarray) -> np.ndarray:
        """[items, headings] how far each item belongs under each heading.

        A row sums to 1, or to less for an item that is far from every known name.
        """
        cosines = centred @ self.vectors.T
        by_name = softmax(cosines / _TEMPERATURE, axis=1)
        sureness = np.interp(cosines.max(axis=1, keepdims=True), _UNSURE_TO_SURE, (0.05, 1))
        return sureness * by_name @ np.eye(len(self.headings))[self.heading_of]

    def is_borne_out(self, heading: int, groups: Sequence[Usage], least: float) -> bool:
        """Whether a heading suits the file in which these groups lean to it.

        For a trade's heading they must use its words, and the first words of several of its
        names, each in the share `least` of a group's mentions. "Leg room" alone makes no "Rooms".
        """

        def is_used(word: str) -> bool:
            return any(group.coverage(word) >= least for group in groups)

        under = np.flatnonzero(self.heading_of == heading)
        names = {fold_inflections(self.names[i].split()[0]) for i in under}
        return self.is_general_heading[heading] or (
            all(map(is_used, _words(self.headings[heading].lower())))
            and sum(map(is_used, names)) >= _LEAST_NAMES
        )


def load_vocabulary(embed: Embed) -> Vocabulary:
    headings, heading_of = np.unique(list(_entries().values()), return_inverse=True)
    vectors = embed(known_names())
    centre = vectors.mean(axis=0)
    return Vocabulary(
        names=known_names(),
        is_general=~np.char.endswith(list(_entries()), _OF_A_TRADE),
        headings=[heading.removesuffix(_OF_A_TRADE) for heading in headings.tolist()],
        is_general_heading=~np.char.endswith(headings, _OF_A_TRADE),
        heading_of=heading_of,
        centre=centre,
        vectors=unit(vectors - centre),
        embed=embed,
    )


def known_names() -> list[str]:
    return [entry.removesuffix(_OF_A_TRADE) for entry in _entries()]


@functools.cache
def trade_names() -> list[str]:
    """Further names, which have no heading."""
    return _lines("trade_names.txt")


@functools.lru_cache(maxsize=8192)
def _words(text: str) -> set[str]:
    return {fold_inflections(word) for word in text.split() if word not in _JOINING} or {text}


@functools.cache
def _entries() -> dict[str, str]:
    """Each name with its heading, as their file writes them."""
    entries = (line.split(": ") for line in _lines("names.txt"))
    return {name: heading for heading, names in entries for name in names.split(", ")}


def _lines(file: str) -> list[str]:
    text = resources.files(__package__).joinpath(file).read_text("utf-8")
    return [line for line in text.splitlines() if not line.startswith("#")]
