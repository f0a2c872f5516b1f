"""What the tagger should say about each span of a labelled sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from addml.corpus.ratings import NEUTRAL
from addml.opinions.tagger.network import OPINION, OUTPUTS, POLARITY, VERDICT
from addml.opinions.tagger.words import MOST_WORDS, Place, words_within
from addml.pretraining.labelled import OVERALL, Label, Sentence

POLARITY_LOSS = 2
"""The position of the polarity's weight, after those of `OPINION` and `VERDICT`."""

_NEARLY_THE_PHRASE = 0.1  # the weight of the polarity of a span that overlaps a labelled one
_NO_OPINION = 0.5  # the weight of "neutral", over all spans of a sentence with no opinion


class Targets(NamedTuple):
    """For the spans at each word of a sentence."""

    values: np.ndarray  # [words, MOST_WORDS, OUTPUTS] probabilities
    weights: np.ndarray  # [words, MOST_WORDS, 3] of the losses on opinion, verdict and polarity


def labelled_targets(sentence: Sentence, places: Sequence[Place], exact: bool) -> Targets:
    """Targets for the words at `places`. What the labels leave open has no weight."""
    values = np.zeros((len(places), MOST_WORDS, OUTPUTS), np.float32)
    weights = np.zeros((len(places), MOST_WORDS, 3), np.float32)
    exists = _spans_touching(range(len(places)), len(places))
    if sentence.complete and all(label.phrase for label in sentence.labels):
        weights[exists, OPINION] = 1
    if sentence.complete and not sentence.labels and len(places):
        values[..., POLARITY.start + NEUTRAL] = 1
        weights[exists, POLARITY_LOSS] = _NO_OPINION / exists.sum()

    marked = [(label, words) for label in sentence.labels for words in _marked(label, places)]
    for label, words in marked:
        near = _spans_touching(words, len(places))
        values[near, POLARITY] = np.eye(3)[label.polarity]
        weights[near, POLARITY_LOSS] = _NEARLY_THE_PHRASE
        if len(words) > MOST_WORDS:  # the phrase is somewhere in there
            weights[near, OPINION] = 0
    for label, words in marked:
        if len(words) <= MOST_WORDS:
            span = words.start, len(words) - 1
            values[span][POLARITY], weights[span][POLARITY_LOSS] = np.eye(3)[label.polarity], 1
            if words == _phrase_words(label, places, exact) and label.polarity != NEUTRAL:
                values[span][OPINION], weights[span][OPINION] = 1, 1
                values[span][VERDICT], weights[span][VERDICT] = label.topic == OVERALL, exact
    return Targets(values, weights)


def run_together(sentences: Sequence[Sentence]) -> Sentence:
    """Sentences as a hasty reviewer types them: in lower case, with no full stop between."""
    text, labels = "", []

    def moved(place: Place | None) -> Place | None:
        return place and (place[0] + len(text), place[1] + len(text))

    for sentence in sentences:
        labels += [replace(x, target=moved(x.target), cue=moved(x.cue)) for x in sentence.labels]
        text += sentence.text.rstrip(".!?… ") + " "
    lowered = text.lower() if len(text.lower()) == len(text) else text
    return Sentence(lowered.rstrip(), tuple(labels), all(s.complete for s in sentences))


def _marked(label: Label, places: Sequence[Place]) -> Iterator[range]:
    """The words of a label's cue and of its target."""
    spans = (words_within(places, *place) for place in (label.cue, label.target) if place)
    return (words for words in spans if words)


def _phrase_words(label: Label, places: Sequence[Place], exact: bool) -> range:
    """In a loose set, a target that is only the thing reviewed tells less than the cue."""
    place = label.cue if label.cue and label.topic == OVERALL and not exact else label.phrase
    return words_within(places, *place) if place else range(0)


def _spans_touching(words: range, count: int) -> np.ndarray:
    """[count, MOST_WORDS] which spans of a sentence of `count` words overlap these."""
    first = np.arange(count)[:, None]
    last = first + np.arange(MOST_WORDS)
    return (last < count) & (first < words.stop) & (last >= words.start)
