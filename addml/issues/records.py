"""The issues of one input, and what finds them again in a later one."""

from dataclasses import dataclass

import numpy as np

from addml.vectors import unit


@dataclass(frozen=True)
class Issue:
    """Something that several reviews say, in whatever words."""

    label: str  # in a reviewer's words; unique in the run
    polarity: int  # NEGATIVE or POSITIVE
    is_wish: bool  # whether its mentions ask for something
    group: int  # the commonest of its mentions
    quote: int  # a mention that shows it well
    is_new: bool  # whether the saved run lacks it


@dataclass(frozen=True)
class Issues:
    found: list[Issue]
    of: np.ndarray  # [mentions] a position in `found`, or -1
    fit: np.ndarray  # [mentions] the cosine with its issue's centre, if it has one


@dataclass(frozen=True)
class IssueCoder:
    """For one kind of issue: a mention has that of its nearest exemplar, if it is near enough."""

    labels: list[str]  # [exemplars] empty for what is too vague to be an issue
    exemplars: np.ndarray  # [exemplars, width] of length 1
    centre: np.ndarray  # [width] what all vectors share, which is taken off first
    least_fit: float
    topic_weight: float  # as the vectors were made

    def nearest(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """[vectors] the position of each one's exemplar or -1, and its cosine with the nearest."""
        if not self.labels:
            return np.full(len(vectors), -1), np.zeros(len(vectors), np.float32)
        cosines = unit(vectors - self.centre) @ self.exemplars.T.astype(np.float32)
        fit = cosines.max(axis=1)
        return np.where(fit >= self.least_fit, cosines.argmax(axis=1), -1), fit


Coders = dict[str, IssueCoder]
"""For each of "complaints", "wishes" and "praise". A model of format 1 or 2 has none."""
