"""The sentiment model, and its answers."""

from dataclasses import dataclass

import numpy as np

from addml.corpus.mentions import NOT_GIVEN, Mentions
from addml.progress import track
from addml.sentiment.nearby import nearby_words

_AT_ONCE = 20_000
_EVIDENCE = 0.1
# How strong a score must be to count, with an opinion word near and without. People mostly tag
# phrases that carry an opinion, whereas many that we find are only mentioned in passing.
_CLEAR_IF_TAGGED, _CLEAR_IF_FOUND = (0.0, 0.1), (0.15, 0.45)


@dataclass(frozen=True)
class Sentiment:
    """A weight for each word near a mention. A positive sum is praise."""

    words: list[str]
    weights: np.ndarray  # [2 * words] as each word stands, then under negation
    opinion: np.ndarray  # [2 * words] how much opinion the word carries, either way
    bias: float


def judge(model: Sentiment, mentions: Mentions) -> tuple[np.ndarray, np.ndarray]:
    """[mentions] positions in `SENTIMENTS`, and the scores behind them. A given polarity wins.

    A mention is neutral when its score is weak.
    """
    labels = mentions.rows.polarity[mentions.row]
    scores = labels.astype(np.float32) - 1
    vocabulary = {word: number for number, word in enumerate(model.words)}
    unlabelled = np.flatnonzero(labels == NOT_GIVEN)
    clear = _CLEAR_IF_TAGGED if mentions.tagged else _CLEAR_IF_FOUND
    starts = range(0, len(unlabelled), _AT_ONCE)
    for start in track(starts, "Judging sentiment", len(starts)):
        which = unlabelled[start : start + _AT_ONCE]
        near = nearby_words(mentions.spans.take(which), vocabulary)
        scores[which] = score = near @ model.weights + model.bias
        felt = np.abs(score) > np.where(near @ model.opinion > _EVIDENCE, *clear)
        labels[which] = 1 + np.sign(score) * felt
    return labels, scores
