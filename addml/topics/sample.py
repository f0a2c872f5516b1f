"""The points that topics are fitted on, with all that fitting asks about each."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from addml.corpus.spelling import fold
from addml.opinions.points import Points, Rows
from addml.opinions.records import Mentions, Opinions, sampling_keys
from addml.vectors import mean_by, unit

_MENTIONS_SEARCHED = 200_000
_POINTER = re.compile(r"(?:\b(at|in|for|on|of|to|under|within) )?\b(?:this|these) $", re.IGNORECASE)
_LEAST_POINTED, _POINTED_SHARE = 3, 0.06
_WEIGHT_POWER = 0.6
SURELY_A_VERDICT = 0.65
_PRIOR_USES = 2


@dataclass(frozen=True)
class Sample:
    """Phrases, the most mentioned first; or mentions, in no order."""

    point: np.ndarray  # [points] a position in `Points`
    mention: np.ndarray  # [points] the first of its mentions
    texts: np.ndarray  # [points] each one's phrase, as a str object
    counts: np.ndarray  # [points] mentions
    weights: np.ndarray  # [points]
    vectors: np.ndarray  # [points, width], and so are the next two; see `Points`
    meanings: np.ndarray
    contexts: np.ndarray

    def __len__(self) -> int:
        return len(self.point)

    def take(self, which: np.ndarray) -> "Sample":
        return Sample(*_taken(vars(self).values(), which))

    def phrase_counts(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for text, count in zip(self.texts, self.counts.tolist(), strict=True):
            counts[text] += count
        return counts

    def centres(self, rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """[groups, width] the direction of each group's rows; those labelled -1 are left out."""
        kept = labels >= 0
        return unit(mean_by(labels[kept], rows[kept] * self.weights[kept, None]))


def _taken(columns: Collection[Rows], which: np.ndarray) -> list[np.ndarray]:
    """Some rows of each column. Columns that are one, as vectors and meanings may be, stay so."""
    distinct = {id(column): column for column in columns}
    taken = {key: column[which] for key, column in distinct.items()}
    return [taken[id(column)] for column in columns]


def weights_of(counts: np.ndarray) -> np.ndarray:
    """What is said often matters more than what is rare, but less than in proportion."""
    return (counts**_WEIGHT_POWER).astype(np.float32)


def draw_sample(opinions: Opinions, points: Points, among: np.ndarray, most: int) -> Sample:
    """Of the mentions `among`: all phrases, or at most so many points.

    Which points are drawn depends on their sentences alone, so that similar inputs share them.
    """
    mentions, which = opinions.mentions, np.flatnonzero(among)
    point, first, counts = np.unique(points.of[which], return_index=True, return_counts=True)
    mention, weights = which[first], weights_of(counts)
    chosen = np.arange(len(point))
    if not points.by_phrase:
        keys = sampling_keys(mentions.spans.sentences, seed=0)[mentions.spans.sentence[mention]]
        chosen = np.lexsort((mentions.spans.start[mention], keys))[:most]
        weights *= opinions.confidence[mention].clip(0.05)
    texts = np.array(mentions.phrases, object)[mentions.phrase[mention[chosen]]]
    rows = _taken((points.vectors, points.meanings, points.contexts), point[chosen])
    return Sample(point[chosen], mention[chosen], texts, counts[chosen], weights[chosen], *rows)


def general_mentions(opinions: Opinions, by_phrase: bool) -> np.ndarray:
    """[mentions] whether each only judges the thing reviewed as a whole, and so has no aspect.

    What is said of that thing decides, unless a phrase's mentions stay together. Where a person
    marked the phrases, the thing reviewed is one aspect among the others.
    """
    mentions, verdict = opinions.mentions, opinions.verdict
    if mentions.given:
        return np.zeros(len(mentions.row), bool)
    if verdict is not None and not by_phrase:
        return verdict > SURELY_A_VERDICT
    pointed = pointed_at(mentions)
    general = (pointed >= _LEAST_POINTED) & (pointed >= _POINTED_SHARE * mentions.counts)
    if verdict is not None:
        heads = [fold(phrase.split()[-1]) for phrase in mentions.phrases]
        subjects = {heads[i] for i in np.flatnonzero(general) if " " not in mentions.phrases[i]}
        general |= np.array([head in subjects for head in heads])  # "wireless keyboard"
        general |= np.bincount(mentions.phrase, verdict) > mentions.counts / 2
    return general[mentions.phrase]


def verdict_shares(opinions: Opinions) -> np.ndarray:
    """[mentions] how often each one's phrase is a verdict's, as "earphones" or a brand is."""
    mentions = opinions.mentions
    if opinions.verdict is None:
        return np.zeros(len(mentions.row))
    verdicts = np.bincount(mentions.phrase, opinions.verdict)
    return (verdicts / (mentions.counts + _PRIOR_USES))[mentions.phrase]


def pointed_at(mentions: Mentions) -> np.ndarray:
    """[phrases] how often each follows "this" or "these". "At this price" does not count."""
    step = len(mentions.phrase) // _MENTIONS_SEARCHED + 1
    spans = mentions.spans.take(slice(None, None, step))
    matches = (_POINTER.search(text, max(at - 14, 0), at) for text, at, _ in spans)
    hits = [bool(match and not match[1]) for match in matches]
    return step * np.bincount(mentions.phrase[::step], hits, len(mentions.phrases))


def subject_group(pointed: np.ndarray, counts: np.ndarray, labels: np.ndarray) -> int | None:
    """The group of phrases that reviews most point at, if any clearly is."""
    hits = np.bincount(labels, pointed)
    share = hits / (np.bincount(labels, counts) + 10)
    best = int((share * np.sqrt(hits)).argmax())
    return best if hits[best] >= _LEAST_POINTED and share[best] >= _POINTED_SHARE / 2 else None
