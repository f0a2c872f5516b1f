"""What the tagger should say about each span of a labelled sentence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from addml.corpus.ratings import NEGATIVE, NEUTRAL
from addml.tagger.labels import OVERALL, Sentence
from addml.tagger.outputs import OPINION, OUTPUTS, POLARITY, VERDICT, WISH
from addml.tagger.words import MOST_WORDS, Place, words_within

_NEARLY_THE_PHRASE = 0.1  # the weight of a span that only overlaps a labelled one
_NO_OPINION = 0.5  # the weight of "neutral", over all spans of a sentence with no opinion


class Targets(NamedTuple):
    """[words, MOST_WORDS, OUTPUTS] for the spans at each word of a sentence."""

    values: np.ndarray  # probabilities
    weights: np.ndarray  # of each one's loss


def span_targets(sentence: Sentence, places: Sequence[Place], exact: bool) -> Targets:
    """Targets for the words at `places`. What the labels leave open has no weight."""
    values, weights = np.zeros((2, len(places), MOST_WORDS, OUTPUTS), np.float16)
    exists = _spans_touching(range(len(places)), len(places))
    if sentence.complete and all(label.phrase for label in sentence.labels):
        weights[exists, OPINION] = 1 if exact else 0.5
    if sentence.complete and not sentence.labels and len(places):
        values[..., POLARITY.start + NEUTRAL] = 1
        weights[exists, POLARITY] = _NO_OPINION / exists.sum()

    marked = [
        (label, place, words)
        for label in sentence.labels
        for place in (label.also, label.phrase)
        if place and (words := words_within(places, *place))
    ]
    judgements = []
    for label, _, words in marked:
        value, known = np.zeros((2, OUTPUTS))
        value[POLARITY.start + label.polarity], known[POLARITY] = 1, 1
        value[VERDICT], known[VERDICT] = label.topic == OVERALL, exact
        value[WISH] = bool(label.wish)
        known[WISH] = label.wish is not None and label.polarity == NEGATIVE
        judgements.append((value[VERDICT:], known[VERDICT:]))
        near = _spans_touching(words, len(places))
        values[near, VERDICT:] = value[VERDICT:]
        weights[near, VERDICT:] = _NEARLY_THE_PHRASE * known[VERDICT:]
        if len(words) > MOST_WORDS:  # the phrase is somewhere in there
            weights[near, OPINION] = 0
    for (label, place, words), judgement in zip(marked, judgements, strict=True):
        if len(words) <= MOST_WORDS:
            span = words.start, len(words) - 1
            values[span][VERDICT:], weights[span][VERDICT:] = judgement
            if place == label.phrase and label.polarity != NEUTRAL:
                values[span][OPINION], weights[span][OPINION] = 1, 1 if exact else 0.5
    return Targets(values, weights)


def _spans_touching(words: range, count: int) -> np.ndarray:
    """[count, MOST_WORDS] which spans of a sentence of `count` words overlap these."""
    first = np.arange(count)[:, None]
    last = first + np.arange(MOST_WORDS)
    return (last < count) & (first < words.stop) & (last >= words.start)
