"""The recipes that train on the input. A phrase is one point, read from some of its mentions."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from addml.encoder.encoding import Encoder
from addml.encoder.words import WordVectors
from addml.opinions.points import Points
from addml.opinions.records import Mentions, Opinions
from addml.progress import log
from addml.recipes.windows.attended import attended_words
from addml.recipes.windows.features import Embedder, featurise
from addml.recipes.windows.fitting import Learner
from addml.recipes.windows.inference import embed_phrases
from addml.recipes.windows.meanings import phrase_meanings, text_meanings
from addml.recipes.windows.records import Features, Metric
from addml.recipes.windows.sampling import Sampling, choose_embedder, feature_blocks
from addml.recipes.windows.windows import window

_PHRASES_AT_ONCE = 2000  # the metric is trained on the first block


@dataclass
class WindowsRecipe:
    learner: Learner
    encoder: Encoder | None  # with any pretrained adapter merged in
    names: Sequence[str] = ()  # texts that need word vectors too
    embedder: Embedder | None = None  # made from the first input, unless it is given
    metric: Metric | None = None  # the last one learned

    @property
    def word_vectors(self) -> WordVectors | None:
        return self.embedder if isinstance(self.embedder, WordVectors) else None

    def completed(self, opinions: Opinions) -> Opinions:
        return opinions

    def learn(self, opinions: Opinions, labels: np.ndarray | None = None) -> Points:
        """`labels` numbers the group that a person gave each phrase, or is -1."""
        mentions, config = opinions.mentions, self.learner.config
        self.embedder = self.embedder or choose_embedder(config, mentions, self.encoder, self.names)
        commonest = next(blocks := self._blocks(mentions))
        self.metric = self.learner.learn(commonest, labels)
        return phrase_points(self.metric, self.embedder, mentions, chain([commonest], blocks))

    def points(self, opinions: Opinions) -> Points:
        assert self.metric and self.embedder
        mentions = opinions.mentions
        return phrase_points(self.metric, self.embedder, mentions, self._blocks(mentions))

    def encode(self, spans: Sequence[tuple[str, int, int]]) -> np.ndarray:
        """[spans, width] vectors of mentions that a program gives."""
        assert self.metric and self.embedder
        windows = [window(*span, self.metric.config.window) for span in spans]
        phrases = [text[start:end].lower() for text, start, end in windows]
        features = featurise(self.embedder, phrases, windows, np.arange(len(spans), dtype=np.int32))
        return embed_phrases(self.metric, features.arrays).vector

    def _blocks(self, mentions: Mentions) -> Iterator[Features]:
        assert self.embedder
        log.info("Encoding %s phrases", f"{len(mentions.phrases):,}")
        sampling = Sampling.of(self.learner.config)
        return feature_blocks(self.embedder, mentions, sampling, _PHRASES_AT_ONCE)


def phrase_points(
    metric: Metric, embedder: Embedder, mentions: Mentions, blocks: Iterable[Features]
) -> Points:
    """The phrases of all blocks. Each block is dropped once it is done, so memory stays bounded."""
    parts, attended = [], None
    for features in blocks:
        pooled = embed_phrases(metric, features.arrays)
        parts.append((pooled.vector, phrase_meanings(features.arrays), pooled.context))
        attended = attended or attended_words(features, pooled.attention)
    vectors, meanings, contexts = map(np.concatenate, zip(*parts, strict=True))
    embed = functools.partial(text_meanings, embedder)
    pretrained = isinstance(embedder, Encoder) and bool(embedder.adapter)
    return Points(
        mentions.phrase, vectors, meanings, contexts, embed, True, pretrained, attended or ()
    )
