"""The context words that attention weighed, for people to read."""

from collections import Counter, defaultdict

import numpy as np

from addml.corpus.spelling import fold
from addml.opinions import parts_of_speech
from addml.recipes.windows.records import Features

_MOST_WORDS = 12


def attended_words(features: Features, attention: np.ndarray) -> list[Counter[str]]:
    """For each phrase, the content words that weighed more than an even share, and by how much."""
    arrays = features.arrays
    outside = (arrays.context >= 0) & ~arrays.in_span
    even = (attention * outside).sum(axis=1) / np.maximum(outside.sum(axis=1), 1)
    excess = np.where(outside, attention - even[:, None], 0)
    found: list[dict[str, float]] = [defaultdict(float) for _ in features.phrases]
    for mention, token in zip(*np.nonzero(excess > 1e-6), strict=True):
        phrase, word = arrays.phrase_index[mention], features.words[mention][token]
        found[phrase][word] += float(excess[mention, token])
    result = []
    for phrase, weights in zip(features.phrases, found, strict=True):
        own = set(map(fold, phrase.split()))
        telling = {
            w: x
            for w, x in weights.items()
            if w and fold(w) not in own and parts_of_speech.is_content(w)
        }
        result.append(Counter(dict(Counter(telling).most_common(_MOST_WORDS))))
    return result
