"""What gives each mention its topic, in the run that fitted it and in every later one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from scipy.special import softmax

from addml.corpus.spelling import lookup
from addml.opinions.points import Points
from addml.opinions.records import Mentions
from addml.vectors import mean_by, nearest, unit

VOTERS = 10
"""How many of the known phrases vote on a new one."""

_TEMPERATURE = 0.1
_STRANGEST_SHARE = 0.03


@dataclass(frozen=True)
class Coder:
    """A pinned phrase has its group, and a verdict the root's. Others join their nearest exemplars.

    Those are the topics' centres or, where a phrase's mentions stay together, the known phrases.
    """

    pinned: dict[str, str]  # lower-cased spellings, each with its group or IGNORE
    root: str | None  # the group of verdicts, if they have one
    groups: list[str | None]  # [exemplars] None for what fits nowhere
    exemplars: np.ndarray  # [exemplars, width] of length 1
    centre: np.ndarray  # [width] what all vectors share, which is taken off first
    by_meaning: bool = False  # whether the exemplars are comparable with names, as a codebook's are
    voters: int = 1
    least_likeness: float = -1  # the cosine that a mention needs with its nearest exemplar
    least_fit: float = -1  # and with the mean of that group's exemplars
    rest: str | None = None  # the group of what is near none, once a person has merged "other"
    subjects: np.ndarray = field(default_factory=lambda: np.zeros(0))  # see `without_subjects`
    least_chance: float = 0  # above 0, the exemplars are a regression's, which tells verdicts too

    @classmethod
    def of_phrases(
        cls, groups: Sequence[str | None], vectors: np.ndarray, centre: np.ndarray, least_fit: float
    ) -> Self:
        """Known phrases vote. "Near" is as close as nearly all of them have a neighbour."""
        known = unit(unit(vectors) - centre)
        least = np.quantile(nearest(known, known, 2)[1][:, -1], _STRANGEST_SHARE)
        likeness = float(np.clip(least, 0.25, 0.5))
        return cls(
            {},
            None,
            list(groups),
            known.astype(np.float16),
            centre,
            False,
            VOTERS,
            likeness,
            least_fit,
        )

    def renamed(self, successors: Mapping[str, str]) -> Self:
        """The coder after some groups were renamed or merged."""

        def name(group: str | None) -> str | None:
            return successors.get(group or "", group)

        pinned = {phrase: successors.get(group, group) for phrase, group in self.pinned.items()}
        return replace(
            self,
            pinned=pinned,
            root=name(self.root),
            rest=name(self.rest),
            groups=list(map(name, self.groups)),
        )

    def assign(self, mentions: Mentions, points: Points, general: np.ndarray) -> np.ndarray:
        """[mentions] the name of each one's group; IGNORE; or None where it fits none."""
        of_point = np.full(points.of.max() + 1, None, object)
        for block in points.blocks():
            of_point[block] = self.nearest(
                (points.meanings if self.by_meaning else points.vectors)[block]
            )
        names = of_point[points.of]
        if self.root and not self.least_chance:
            names[general] = self.root
        pinned = np.array(list(map(lookup(self.pinned, mentions.fold), mentions.phrases)), object)
        return np.where(pinned.astype(bool)[mentions.phrase], pinned[mentions.phrase], names)

    def nearest(self, vectors: np.ndarray) -> np.ndarray:
        """[vectors] the group that the nearest exemplars vote for, or None."""
        x, known = unit(unit(vectors) - self.centre), self.exemplars.astype(np.float32)
        x = without_subjects(x, self.subjects, known)
        names = list(dict.fromkeys(self.groups))
        labels = np.array([names.index(group) for group in self.groups])
        neighbours, cosines = nearest(x, known, self.voters)
        voted = votes(labels[neighbours], cosines, len(names)).argmax(axis=1)
        is_near = cosines[:, 0] >= self.least_likeness
        if self.least_chance:
            is_near = softmax(x @ known.T, axis=1).max(axis=1) >= self.least_chance
        if self.least_fit > -1:
            is_near &= (
                np.einsum("pd,pd->p", x, unit(mean_by(labels, known))[voted]) >= self.least_fit
            )
        return np.array([*names, self.rest], object)[np.where(is_near, voted, -1)]


def without_subjects(x: np.ndarray, subjects: np.ndarray, topics: np.ndarray) -> np.ndarray:
    """The rows, less the name of the thing reviewed where that is nearer than any topic.

    What is left is what is said of it, as in "the earphones are not working". All are unit rows.
    """
    if not len(subjects):
        return x
    subject = subjects[(x @ subjects.T).argmax(axis=1)]
    likeness = np.sum(x * subject, axis=1, keepdims=True)
    is_swamped = likeness > (x @ topics.T).max(axis=1, keepdims=True)
    return unit(x - is_swamped * likeness * subject)


def votes(groups: np.ndarray, cosines: np.ndarray, count: int) -> np.ndarray:
    """[items, count] each group's share of the vote of [items, voters], the nearest first."""
    weights = np.exp((cosines - cosines[:, :1]) / _TEMPERATURE)
    totals = np.zeros((len(groups), count), np.float32)
    np.add.at(totals, (np.arange(len(groups))[:, None], groups), weights)
    return totals / totals.sum(axis=1, keepdims=True)
