"""From mentions to features, a bounded block of phrases at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from addml.config import Config
from addml.encoder.encoding import Encoder
from addml.encoder.words import word_vectors
from addml.opinions.records import Mentions
from addml.recipes.windows.features import Embedder, featurise
from addml.recipes.windows.records import Features
from addml.recipes.windows.windows import sample, window


@dataclass(frozen=True)
class Sampling:
    """How much of the input is encoded. `Config` describes each field."""

    mentions_per_phrase: int
    mention_budget: int
    window: int
    rare_window: int
    seed: int

    @classmethod
    def of(cls, config: Config) -> Self:
        return cls(*(getattr(config, field.name) for field in fields(cls)))

    def words_around(self, phrase: int) -> int:
        """For a mention of the phrase at this position."""
        is_rare = self.rare_window and phrase >= self.mention_budget // 2
        return self.rare_window if is_rare else self.window


def choose_embedder(
    config: Config, mentions: Mentions, encoder: Encoder | None, names: Sequence[str] = ()
) -> Embedder:
    """The encoder itself, or word vectors for these mentions and names."""
    if not config.word_vectors:
        assert encoder is not None
        return encoder
    return word_vectors(
        config.word_vectors,
        mentions.spans.sentences,
        [*mentions.phrases, *names],
        width=config.word_dim,
        seed=config.seed,
        encoder=encoder,
    )


def feature_blocks(
    embedder: Embedder,
    mentions: Mentions,
    sampling: Sampling,
    size: int,
) -> Iterator[Features]:
    """Features for all phrases, `size` at a time."""
    phrases = np.arange(len(mentions.phrases))
    chosen = sample(mentions, sampling.mentions_per_phrase, sampling.mention_budget, sampling.seed)
    for start in range(0, len(phrases), size):
        block = phrases[start : start + size]
        taken = chosen[np.isin(mentions.phrase[chosen], block)]
        spans = zip(mentions.spans.take(taken), mentions.phrase[taken].tolist(), strict=True)
        windows = [window(*span, sampling.words_around(phrase)) for span, phrase in spans]
        phrase_index = np.searchsorted(block, mentions.phrase[taken]).astype(np.int32)
        yield featurise(embedder, [mentions.phrases[i] for i in block], windows, phrase_index)
