"""Mentions as vectors that lie together where they say the same thing."""

import zlib
from collections.abc import Iterator

import numpy as np

from addml.issues.statements import clause, telling_words
from addml.opinions.records import Opinions, Spans
from addml.vectors import unit

_HASHED_WIDTH = 512
_AT_ONCE = 20_000


def issue_vectors(opinions: Opinions, which: np.ndarray, topic_weight: float) -> np.ndarray:
    """[which, width] from the tagger or, without one, from the words of each mention's clause."""
    if (vectors := opinions.vectors) is None:
        return _hashed_words(opinions.mentions.spans.take(which))
    rows = vectors.row[which]
    return blended(vectors.issues[rows], vectors.topics[rows], topic_weight)


def blended(issues: np.ndarray, topics: np.ndarray, topic_weight: float) -> np.ndarray:
    """[mentions, width] the tagger's two vectors of each mention as one."""
    return unit(unit(issues) + topic_weight * unit(topics))


def blocks(which: np.ndarray) -> Iterator[np.ndarray]:
    """These mentions, as many at a time as have room for their vectors."""
    return (which[start : start + _AT_ONCE] for start in range(0, len(which), _AT_ONCE))


def _hashed_words(spans: Spans) -> np.ndarray:
    vectors = np.zeros((len(spans), _HASHED_WIDTH), np.float32)
    for vector, (sentence, start, end) in zip(vectors, spans, strict=True):
        for word in telling_words(sentence[clause(sentence, start, end)]):
            sign, place = divmod(zlib.crc32(word.encode()) % (2 * _HASHED_WIDTH), _HASHED_WIDTH)
            vector[place] += 2 * sign - 1
    return unit(vectors)
