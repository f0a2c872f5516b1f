"""Teach the sentiment model with no labels: a lexicon, the ratings, and the encoder on a sample.

The encoder reads a fixed number of clauses however long the input is. The model copies its
answers into word weights, which are cheap to apply to every mention.
"""

from collections import Counter
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lsqr

from addml.corpus.ratings import NOT_GIVEN
from addml.corpus.scales import LOW, best_by_sentiment
from addml.encoder.encoding import Encoder
from addml.opinions import lexicons
from addml.opinions.records import Mentions, sampling_keys
from addml.recipes.rules.nearby import NEGATIONS, clause, nearby_words, sides
from addml.recipes.rules.sentiment import Sentiment
from addml.vectors import unit

_READ_BY_ENCODER = 1200
_READ_FOR_RATINGS = 30_000
_ENOUGH_TO_LEARN = 200
_UNDER_NEGATION = -0.7

_GOOD = """great excellent good perfect wonderful amazing comfortable friendly helpful reliable
beautiful lovely clean easy fast sturdy affordable clear pleasant impressive""".split()
_BAD = """terrible awful bad poor horrible disappointing uncomfortable rude useless unreliable
ugly nasty dirty difficult slow flimsy overpriced broken annoying mediocre""".split()
_PRAISE = [*_GOOD, *(f"it was {w}" for w in _GOOD), *(f"not {w} at all" for w in _BAD[:6])]
_PRAISE += ["i love it", "no problems", "works well", "highly recommended", "worth the money"]
_BLAME = [*_BAD, *(f"it was {w}" for w in _BAD), *(f"not very {w}" for w in _GOOD[2:14])]
_BLAME += ["i hate it", "had problems", "stopped working", "not recommended", "waste of money"]


def train_sentiment(mentions: Mentions, encoder: Encoder | None, seed: int) -> Sentiment:
    """A model for these reviews. With little text or no encoder, it is mostly the lexicon."""
    keys = sampling_keys(mentions.spans.sentences, seed)[mentions.spans.sentence]
    order = np.lexsort((mentions.spans.start, keys))[:_READ_FOR_RATINGS]
    spans = mentions.spans.take(order)
    counts = Counter(chain.from_iterable(before + after for before, after in sides(spans)))
    valence = lexicons.opinion_words() | dict.fromkeys([*NEGATIONS, "too"], -0.6)
    words = sorted({word for word, count in counts.items() if count > 1} | set(valence))
    lexicon = np.outer([valence.get(w, 0) for w in words], [1, _UNDER_NEGATION]).ravel() / 2
    if len(order) < _ENOUGH_TO_LEARN:
        return Sentiment(words, lexicon, np.abs(lexicon), 0.0)
    near = nearby_words(spans, {word: number for number, word in enumerate(words)})
    ratings = mentions.rows.ratings[mentions.row[order]]
    ratings = -ratings if best_by_sentiment(ratings, near @ lexicon) == LOW else ratings
    priors = np.stack([lexicon, _rating_weights(near, ratings)], 1)

    near, read = near[:_READ_BY_ENCODER], order[:_READ_BY_ENCODER]
    given = mentions.rows.polarity[mentions.row[read]]
    if encoder is None and (given == NOT_GIVEN).any():
        return Sentiment(words, priors.sum(axis=1), np.abs(lexicon), 0.0)
    target = given - 1.0
    if encoder is not None and (given == NOT_GIVEN).any():
        clauses = [clause(*span) for span in mentions.spans.take(read)]
        guess = np.tanh(near @ priors.sum(axis=1))
        target = np.where(given == NOT_GIVEN, _encoder_answers(encoder, clauses, guess), target)
    fitted, bias = _ridge(sparse.hstack([3 * (near @ priors), near]).tocsr(), target, 3)
    weights = 3 * priors @ fitted[:2] + fitted[2:]
    return Sentiment(words, weights, np.abs(lexicon), bias)


def _ridge(
    x: Any, y: np.ndarray, strength: float, importance: Any = 1.0
) -> tuple[np.ndarray, float]:
    """Weights and a bias that minimise the weighted squared error plus `strength` ‖w‖²."""
    root = np.sqrt(np.broadcast_to(importance, y.shape))
    design = sparse.diags_array(root) @ sparse.hstack([sparse.csr_array(x), np.ones((len(y), 1))])
    solution = lsqr(design, root * y, damp=strength**0.5, iter_lim=100)[0]
    return solution[:-1], float(solution[-1])


def _balanced(sign: np.ndarray) -> np.ndarray:
    """Weights under which praise and blame count alike, however lopsided the reviews are."""
    share = np.clip(np.mean(sign > 0), 0.1, 0.9)
    return np.where(sign > 0, 0.5 / share, 0.5 / (1 - share))


def _rating_weights(near: sparse.csr_array, ratings: np.ndarray) -> np.ndarray:
    """Which words stand in the better and the worse reviews. A rating never decides a mention."""
    rated = np.flatnonzero(~np.isnan(ratings))
    if len(rated) < _ENOUGH_TO_LEARN or not np.ptp(ratings[rated]):
        return np.zeros(near.shape[1])
    low, high = np.quantile(ratings[rated], [0.01, 0.99])
    sign = np.where(ratings[rated] > low + 0.6 * (high - low), 1.0, -1.0)
    return _ridge(near[rated], sign, 20, _balanced(sign))[0]


def _encoder_answers(encoder: Encoder, clauses: list[str], guess: np.ndarray) -> np.ndarray:
    """A probe on the clauses' vectors, fitted to where our examples and the word guess agree."""
    examples, vectors = unit(encoder.embed(_PRAISE + _BLAME)), unit(encoder.embed(clauses))
    weights, bias = _ridge(examples, np.repeat([1.0, -1.0], [len(_PRAISE), len(_BLAME)]), 1)
    first = np.tanh(guess + 1.5 * (vectors @ weights + bias))
    weights, bias = _ridge(vectors, np.sign(first), 3, np.abs(first) * _balanced(first))
    return vectors @ weights + bias + 0.3 * guess
