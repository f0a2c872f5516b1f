"""The sentiment model, and its answers."""

from dataclasses import dataclass

import numpy as np

from addml.corpus.ratings import NOT_GIVEN
from addml.opinions.records import Mentions
from addml.progress import track
from addml.recipes.rules.nearby import nearby_words

_AT_ONCE = 20_000
_EVIDENCE = 0.1
# How strong a score must be to count, with an opinion word near and without. People mostly tag
# phrases that carry an opinion, whereas many that we find are only mentioned in passing.
_CLEAR_IF_GIVEN, _CLEAR_IF_FOUND = (0.0, 0.1), (0.15, 0.45)


@dataclass(frozen=True)
class Sentiment:
    """A weight for each word near a mention. A positive sum is praise."""

    words: list[str]
    weights: np.ndarray  # [2 * words] as each word stands, then under negation
    opinion: np.ndarray  # [2 * words] how much opinion the word carries, either way
    bias: float


def judge(model: Sentiment, mentions: Mentions) -> tuple[np.ndarray, np.ndarray]:
    """[mentions] positions in `SENTIMENTS`, and the confidence in each. A given polarity wins.

    A mention is neutral when its score is weak.
    """
    labels = mentions.rows.polarity[mentions.row]
    confidence = np.ones(len(labels), np.float32)
    vocabulary = {word: number for number, word in enumerate(model.words)}
    unlabelled = np.flatnonzero(labels == NOT_GIVEN)
    clear = _CLEAR_IF_GIVEN if mentions.given else _CLEAR_IF_FOUND
    starts = range(0, len(unlabelled), _AT_ONCE)
    for start in track(starts, "Judging sentiment", len(starts)):
        which = unlabelled[start : start + _AT_ONCE]
        near = nearby_words(mentions.spans.take(which), vocabulary)
        score = near @ model.weights + model.bias
        felt = np.abs(score) > np.where(near @ model.opinion > _EVIDENCE, *clear)
        labels[which] = 1 + np.sign(score) * felt
        strength = np.tanh(np.abs(score))
        confidence[which] = np.where(felt, strength, 1 - strength)
    return labels, confidence
