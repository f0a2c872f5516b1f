"""The names that addml knows for topics, and their headings."""

import functools
from dataclasses import dataclass
from importlib import resources

import numpy as np
from scipy.special import softmax

from addml.opinions.points import Embed
from addml.vectors import unit

_TEMPERATURE = 0.07
_UNSURE_TO_SURE = (0.35, 0.7)  # cosines with the nearest name


@dataclass(frozen=True)
class Vocabulary:
    """Known names, in the space of the pretrained metric."""

    names: list[str]
    is_general: np.ndarray  # [names] whether it may name a group that uses none of its words
    headings: list[str]
    heading_of: np.ndarray  # [names] a position in `headings`
    centre: np.ndarray  # [width] what all names share
    vectors: np.ndarray  # [names, width] centred, and of length 1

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


def load_vocabulary(embed: Embed) -> Vocabulary:
    names = known_names()
    headings, heading_of = np.unique(list(_entries().values()), return_inverse=True)
    vectors = embed(names)
    centre = vectors.mean(axis=0)
    is_general = np.array([not entry.endswith("*") for entry in _entries()])
    return Vocabulary(
        names, is_general, headings.tolist(), heading_of, centre, unit(vectors - centre)
    )


def known_names() -> list[str]:
    return [entry.removesuffix("*") for entry in _entries()]


@functools.cache
def _entries() -> dict[str, str]:
    """Each name as its file writes it, with its heading."""
    text = resources.files(__package__).joinpath("names.txt").read_text("utf-8")
    entries = (line.split(": ") for line in text.splitlines() if not line.startswith("#"))
    return {name: heading for heading, names in entries for name in names.split(", ")}
