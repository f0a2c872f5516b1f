"""Recurring issues: the few things that people say about a topic, with counts and quotes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from addml.corpus.ratings import NEGATIVE, POSITIVE
from addml.opinions.records import Opinions
from addml.progress import track
from addml.topics.records import Topics
from addml.topics.statements import statement
from addml.vectors import unit

_COMPARED = {NEGATIVE: 40, POSITIVE: 15}  # the commonest statements of a topic
_SHOWN = {NEGATIVE: 5, POSITIVE: 3}
_SAME_POINT = 0.85  # the cosine between two statements
_LEAST_REVIEWS = 2
_QUOTE_LENGTH = 70


@dataclass(frozen=True)
class Issue:
    group: int
    polarity: int  # NEGATIVE or POSITIVE
    text: str  # its commonest wording
    reviews: int
    mentions: np.ndarray
    mention: int  # one that shows it well


@dataclass
class _Point:
    """The mentions that make one statement."""

    wordings: Counter[str] = field(default_factory=Counter)
    mentions: list[int] = field(default_factory=list)

    @property
    def text(self) -> str:
        return min(self.wordings, key=lambda text: (-self.wordings[text], len(text), text))


def recurring_issues(opinions: Opinions, topics: Topics) -> list[Issue]:
    """For each group but the root, its commonest complaints and praise, the largest first.

    Statements in the same words are one point. With the tagger's vectors, so are those
    that mean the same.
    """
    points = _commonest_points(opinions, topics)
    vectors = {}
    if read := opinions.vectors:
        every = (point for found in points.values() for point in found)
        vectors = {x.text: unit(read.issues[read.row[x.mentions[:50]]].mean(axis=0)) for x in every}
    review = opinions.mentions.rows.review[opinions.mentions.row]
    issues = []
    for (group, polarity), found in sorted(points.items()):
        own = []
        for leader, *others in _alike(found, vectors):
            mentions = [mention for point in (leader, *others) for mention in point.mentions]
            reviews = len(np.unique(review[mentions]))
            if reviews >= _LEAST_REVIEWS:
                own.append(
                    Issue(
                        group,
                        polarity,
                        leader.text,
                        reviews,
                        np.array(mentions),
                        _quote(opinions, leader),
                    )
                )
        issues += sorted(own, key=lambda issue: -issue.reviews)[: _SHOWN[polarity]]
    return issues


def _commonest_points(opinions: Opinions, topics: Topics) -> dict[tuple[int, int], list[_Point]]:
    """For each group and polarity."""
    mentions = opinions.mentions
    group = topics.labels
    is_topic = np.array(
        [name != topics.taxonomy.root or len(topics.groups) == 1 for name in topics.groups]
    )
    chosen = np.flatnonzero(
        (group >= 0) & is_topic[group] & np.isin(opinions.polarity, list(_SHOWN))
    )
    cells = zip(group[chosen].tolist(), opinions.polarity[chosen].tolist(), strict=True)
    spans = track(mentions.spans.take(chosen), "Finding recurring issues", len(chosen))
    points: dict[tuple[int, int], dict[tuple[str, ...], _Point]] = defaultdict(
        lambda: defaultdict(_Point)
    )
    for mention, cell, span in zip(chosen.tolist(), cells, spans, strict=True):
        made = statement(*span)
        if not made.is_bare:
            points[cell][made.key].wordings[made.text] += 1
            points[cell][made.key].mentions.append(mention)
    return {
        cell: sorted(found.values(), key=lambda p: (-len(p.mentions), p.text))[: _COMPARED[cell[1]]]
        for cell, found in points.items()
    }


def _alike(points: Sequence[_Point], vectors: dict[str, np.ndarray]) -> list[list[_Point]]:
    """Each point joins the nearest commoner one that leads, if that means the same."""
    clusters: list[list[_Point]] = []
    for point in points:
        cosines = [vectors[point.text] @ vectors[c[0].text] for c in clusters] if vectors else []
        if cosines and max(cosines) >= _SAME_POINT:
            clusters[int(np.argmax(cosines))].append(point)
        else:
            clusters.append([point])
    return clusters


def _quote(opinions: Opinions, point: _Point) -> int:
    """A sure mention in a sentence of a readable length."""
    spans = opinions.mentions.spans
    lengths = np.array([len(spans.sentences[i]) for i in spans.sentence[point.mentions]])
    merit = opinions.confidence[point.mentions] - np.abs(np.log(lengths / _QUOTE_LENGTH)) / 2
    return point.mentions[int(merit.argmax())]
