"""The costly stages, wrapped so that a rerun takes from the cache what edits do not change.

Each key lists all that its step reads, besides addml's own code.
"""

import functools
import json
from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np

from addml.arrays import Nested, digest, flatten
from addml.encoder.encoding import Encoder
from addml.opinions.records import Mentions
from addml.recipes.rules.finder import RuleFinder
from addml.recipes.rules.sentiment import Sentiment
from addml.store.cache import kept
from addml.tagger.labels import Sentence
from addml.tagger.reading import Tagged, Tagger
from addml.tagger.settings import TuningSettings


class CachedEncoder(Encoder):
    def states(self, ids: list[list[int]]) -> np.ndarray:
        compute = super().states
        return kept(("states", _identity(self), ids), lambda: {"states": compute(ids)})["states"]

    def pooled(self, ids: list[list[int]]) -> np.ndarray:
        compute = super().pooled
        return kept(("pooled", _identity(self), ids), lambda: {"vectors": compute(ids)})["vectors"]


class CachedTagger(Tagger):
    def read_block(self, sentences: Sequence[str], places: np.ndarray | None) -> Tagged:
        compute, inputs = super().read_block, ("tag", self.identity, places, *sentences)
        return Tagged(**kept(inputs, lambda: compute(sentences, places)._asdict()))

    @functools.cached_property
    def identity(self) -> str:
        weights = self.weights
        return digest([_identity(self.encoder), weights.settings, *_named_arrays(weights.arrays)])


def tuned_tagger(tagger: Tagger, sentences: Sequence[Sentence], settings: TuningSettings) -> Tagger:
    """The tagger after more training on these sentences."""
    assert isinstance(tagger, CachedTagger)
    source, precision, weights = tagger.encoder.source, tagger.encoder.precision, tagger.weights

    def compute() -> Nested:
        from addml.tagger.training import tune_tagger

        return tune_tagger(Encoder(source, None, precision), weights, sentences, settings)

    arrays = kept(("tune", tagger.identity, asdict(settings), *map(repr, sentences)), compute)
    threshold = weights.settings["threshold"] * settings.threshold_share
    tuned = replace(weights, arrays=arrays, settings=weights.settings | {"threshold": threshold})
    return CachedTagger(source, tuned, precision)


class CachedRuleFinder(RuleFinder):
    def scan(self, listed: list[str] | None) -> list[np.ndarray]:
        compute, inputs = super().scan, ("scan", self.reviews.digest, listed)
        return list(
            kept(inputs, lambda: {str(i): x for i, x in enumerate(compute(listed))}).values()
        )

    def train(self, mentions: Mentions) -> Sentiment:
        train = super().train

        def compute() -> Nested:
            trained = train(mentions)
            return vars(trained) | {"words": json.dumps(trained.words).encode()}

        encoder = self.encoder and _identity(self.encoder)
        arrays = kept(("sentiment", mentions.digest, encoder, int(self.seed)), compute)
        words = json.loads(bytes(arrays["words"]))
        return Sentiment(words, arrays["weights"], arrays["opinion"], float(arrays["bias"]))

    def judge(self, sentiment: Sentiment, mentions: Mentions) -> tuple[np.ndarray, np.ndarray]:
        compute, names = super().judge, ("polarity", "confidence")
        inputs = "judge", mentions.digest, *vars(sentiment).values()
        arrays = kept(inputs, lambda: dict(zip(names, compute(sentiment, mentions), strict=True)))
        return arrays["polarity"], arrays["confidence"]


def _identity(encoder: Encoder) -> str:
    """A hash of an encoder's weights, settings and adapter, wherever its files lie."""
    settings = asdict(encoder.source) | {"name": None, "folder": None, "revision": None}
    return digest([settings, encoder.precision, *_named_arrays(encoder.adapter)])


def _named_arrays(arrays: Nested) -> list[object]:
    return [part for pair in sorted(flatten(arrays).items()) for part in pair]
