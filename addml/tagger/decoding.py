"""From the probabilities of a sentence's spans to its opinions."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from addml.corpus.ratings import NEGATIVE, NEUTRAL, POSITIVE
from addml.opinions import lexicons, parts_of_speech
from addml.tagger.outputs import OPINION, POLARITY, VERDICT, WISH
from addml.tagger.words import MOST_WORDS, Place, words_within

_NEGLIGIBLE, _DOUBTFUL = 0.02, 0.5
_PREDICATED = re.compile(r"\b([a-z]+) (?:is|was|are|were) $", re.IGNORECASE)
_LOOKED_BACK = 30  # characters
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
    polarity: int = NEUTRAL  # a position in SENTIMENTS
    confidence: float = 0
    neutral: float = 1  # the probability that it is only mentioned, whichever way it leans
    verdict: float = 0  # that it judges the thing as a whole
    wish: float = 0  # that it asks for something, if it is a complaint
    attended: int = -1  # where the word starts that attention weighed most
    row: int = -1  # where its vectors are kept
    bare: bool = False  # whether it is a mere noun, and so an opinion only as an answer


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
            place = places[span.start][0], places[span.stop - 1][1]
            tags.append(_tag(place, scores[span.start, len(span) - 1], float(chance)))
    return sorted(tags)


def one_for_neighbours(sentence: str, tags: list[Tag]) -> list[Tag]:
    """Pieces of one unspaced word are joined, and a doubtful word beside a surer one is dropped."""
    kept = tags[:1]
    for tag in tags[1:]:
        last, gap = kept[-1], sentence[kept[-1].end : tag.start]
        weaker, surer = sorted((last, tag), key=lambda each: each.confidence)
        if not gap and last.polarity == tag.polarity:
            kept[-1] = surer._replace(start=last.start, end=tag.end)
        elif gap == " " and last.polarity == tag.polarity and weaker.confidence < _DOUBTFUL:
            kept[-1] = surer
        else:
            kept.append(tag)
    return kept


def with_subjects(tags: np.ndarray, sentences: Sequence[str]) -> None:
    """Widen a bare adjective to the noun that it is said of: "hard" tells a reader too little."""
    places = tags[["sentence", "start", "end"]].tolist()
    for i, (number, start, end) in enumerate(places):
        text = sentences[number]
        free = places[i - 1][2] if i and places[i - 1][0] == number else 0
        noun = _PREDICATED.search(text, max(start - _LOOKED_BACK, free), start)
        if noun and re.fullmatch("NBR?[JO]", parts_of_speech.tag(text[noun.start() : end].split())):
            tags["start"][i] = noun.start()


def judge_span(scored: Scored, start: int, end: int) -> Tag:
    """How a span that someone else chose is judged. A long one is judged by its last words."""
    words = words_within(scored.places, start, end)[-MOST_WORDS:]
    if not words or not (outputs := scored.scores[words.start, len(words) - 1]).any():
        return Tag(start, end)
    return _tag((start, end), outputs, chance=1)


def is_whole_phrase(sentence: str, places: Sequence[Place]) -> bool:
    """Whether these words stand together, and neither start nor end as a fragment does."""
    gaps = (sentence[a[1] : b[0]] for a, b in pairwise(places))
    if not all(map(_JOINS_WORDS.fullmatch, gaps)):
        return False
    words = [sentence[start:end].lower() for start, end in places]
    linking, leading = lexicons.word_list("linking"), lexicons.word_list("leading")
    if words[0] in linking or words[-1] in linking or words[-1] in leading:
        return False
    empty = lexicons.empty_words()
    is_telling = (
        len(word) > 1 or not word.isascii()
        for word in words
        if word not in empty and not word.isdigit()
    )
    return any(is_telling)


def _tag(place: Place, outputs: np.ndarray, chance: float) -> Tag:
    """Praise or complaint, whichever is likelier."""
    outputs = outputs.astype(np.float32)
    negative, neutral, positive = outputs[POLARITY][[NEGATIVE, NEUTRAL, POSITIVE]].tolist()
    share = (positive + 1e-6) / (negative + positive + 2e-6)
    polarity, sureness = (POSITIVE, share) if share > 0.5 else (NEGATIVE, 1 - share)
    return Tag(*place, polarity, chance * sureness, neutral, *outputs[[VERDICT, WISH]].tolist())
