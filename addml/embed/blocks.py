"""From mentions to features, a bounded block of phrases at a time."""

from collections.abc import Iterator

import numpy as np

from addml.config import Config
from addml.corpus.mentions import Mentions
from addml.embed.encoder import Encoder
from addml.embed.features import Features, featurise
from addml.embed.windows import sample, window
from addml.embed.words import WordVectors, word_vectors

Embedder = Encoder | WordVectors


def choose_embedder(config: Config, mentions: Mentions, encoder: Encoder | None) -> Embedder:
    """The encoder itself, or word vectors for these mentions."""
    if config.word_vectors:
        return word_vectors(config, mentions.spans.sentences, mentions.phrases, encoder)
    assert encoder is not None
    return encoder


def feature_blocks(
    config: Config, embedder: Embedder, mentions: Mentions, phrases: np.ndarray, size: int
) -> Iterator[Features]:
    """Features for the phrases at these rising positions, `size` at a time."""
    chosen = sample(mentions, config.mentions_per_phrase, config.mention_budget, config.seed)
    for start in range(0, len(phrases), size):
        block = phrases[start : start + size]
        taken = chosen[np.isin(mentions.phrase[chosen], block)]
        windows = [window(*span, config.window) for span in mentions.spans.take(taken)]
        owner = np.searchsorted(block, mentions.phrase[taken]).astype(np.int32)
        yield featurise(embedder, [mentions.phrases[i] for i in block], windows, owner)
