"""From the probabilities of a sentence's spans to its opinions."""

import functools
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from addml.corpus.ratings import NEGATIVE, NEUTRAL, POSITIVE
from addml.opinions import lexicons
from addml.opinions.tagger.network import OPINION, POLARITY, VERDICT
from addml.opinions.tagger.words import MOST_WORDS, Place, words_within

_NEGLIGIBLE = 0.02
_JOINS_WORDS = re.compile(r" ?[ /&] ?|'?")


class Scored(NamedTuple):
    """A sentence as the tagger has read it."""

    sentence: str
    places: list[Place]  # of its words
    scores: np.ndarray  # [words, MOST_WORDS, OUTPUTS] probabilities of the spans at each word


class Tag(NamedTuple):
    """One opinion of a sentence."""

    start: int
    end: int
    polarity: int  # a position in SENTIMENTS
    confidence: float
    verdict: float  # the probability that it judges the thing as a whole


def find_tags(scored: Scored, threshold: float) -> list[Tag]:
    """Whole phrases that do not overlap, from left to right.

    One opinion's probability is often spread over its possible bounds, such as "battery" and
    "battery life". So the likeliest whole span takes the sum of those that overlap it.
    """
    sentence, places, scores = scored
    chances = scores[..., OPINION].astype(np.float32)
    firsts, extras = np.nonzero(chances > _NEGLIGIBLE)
    spans = [range(a, a + n + 1) for a, n in zip(firsts.tolist(), extras.tolist(), strict=True)]
    left = {span: chances[span.start, len(span) - 1] for span in spans if span.stop <= len(scores)}
    if sum(left.values()) < threshold:
        return []
    tags = []
    for span in sorted(left, key=lambda span: -left[span]):
        if span not in left or not is_whole_phrase(sentence, places[span.start : span.stop]):
            continue
        rivals = [other for other in left if other.start < span.stop and span.start < other.stop]
        chance = min(sum(left.pop(other) for other in rivals), 1)
        if chance >= threshold:
            outputs = scores[span.start, len(span) - 1].astype(np.float32)
            polarity, sureness = _side(outputs)
            place = places[span.start][0], places[span.stop - 1][1]
            tags.append(Tag(*place, polarity, float(chance * sureness), float(outputs[VERDICT])))
    return sorted(tags)


def judge_span(scored: Scored, start: int, end: int, neutral_above: float) -> Tag:
    """How a span that someone else chose is judged. A long one is judged by its last words."""
    words = words_within(scored.places, start, end)[-MOST_WORDS:]
    outputs = scored.scores[words.start, len(words) - 1].astype(np.float32) if words else None
    if outputs is None or not outputs.any():
        return Tag(start, end, NEUTRAL, 0.0, 0.0)
    neutral = float(outputs[POLARITY][NEUTRAL])
    polarity, confidence = (NEUTRAL, neutral) if neutral > neutral_above else _side(outputs)
    return Tag(start, end, polarity, confidence, float(outputs[VERDICT]))


def is_whole_phrase(sentence: str, places: Sequence[Place]) -> bool:
    """Whether these words stand together, and neither start nor end as a fragment does."""
    gaps = (sentence[a[1] : b[0]] for a, b in pairwise(places))
    if not all(map(_JOINS_WORDS.fullmatch, gaps)):
        return False
    words = [sentence[start:end].lower() for start, end in places]
    linking, leading = lexicons.word_list("linking"), lexicons.word_list("leading")
    if words[0] in linking or words[-1] in linking or words[-1] in leading:
        return False
    empty = _empty_words()
    is_telling = (
        len(word) > 1 or not word.isascii()
        for word in words
        if word not in empty and not word.isdigit()
    )
    return any(is_telling)


@functools.cache
def _empty_words() -> frozenset[str]:
    return frozenset().union(*map(lexicons.word_list, ("linking", "leading", "particles")))


def _side(outputs: np.ndarray) -> tuple[int, float]:
    """Praise or complaint, whichever is likelier, and how much so."""
    negative, positive = outputs[POLARITY][[NEGATIVE, POSITIVE]] + 1e-6
    share = float(positive / (negative + positive))
    return (POSITIVE, share) if share > 0.5 else (NEGATIVE, 1 - share)
