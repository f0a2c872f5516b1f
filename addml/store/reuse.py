"""The costly stages, wrapped so that a rerun takes from the cache what edits do not change.

Each key lists all that its step reads, besides addml's own code.
"""

import json
from dataclasses import asdict

import numpy as np

from addml import devices
from addml.arrays import Nested, digest, flatten
from addml.corpus.reviews import Reviews
from addml.encoder.encoding import Encoder
from addml.features.records import Features
from addml.learning.fitting import Learner
from addml.learning.record import Metric
from addml.metric import PairWeights
from addml.opinions.finder import RuleFinder
from addml.opinions.records import Mentions
from addml.opinions.sentiment.model import Sentiment
from addml.store import cache


class CachedEncoder(Encoder):
    """Several hosts encode together, so none of them may skip it."""

    def states(self, ids: list[list[int]]) -> np.ndarray:
        compute = super().states
        if devices.several_hosts():
            return compute(ids)
        kept = cache.cached(
            cache.key("states", _identity(self), ids), lambda: {"states": compute(ids)}
        )
        return kept["states"]


class CachedRuleFinder(RuleFinder):
    def scan(self, reviews: Reviews, listed: list[str] | None) -> list[np.ndarray]:
        compute = super().scan
        kept = cache.cached(
            cache.key("scan", reviews.digest, listed),
            lambda: {str(i): places for i, places in enumerate(compute(reviews, listed))},
        )
        return list(kept.values())

    def teach(self, mentions: Mentions) -> Sentiment:
        teach = super().teach
        if devices.several_hosts():
            return teach(mentions)

        def compute() -> Nested:
            taught = teach(mentions)
            return vars(taught) | {"words": json.dumps(taught.words).encode()}

        encoder = self.encoder and _identity(self.encoder)
        kept = cache.cached(cache.key("teach", mentions.digest, encoder, int(self.seed)), compute)
        words = json.loads(bytes(kept["words"]))
        return Sentiment(words, kept["weights"], kept["opinion"], float(kept["bias"]))

    def judge(self, sentiment: Sentiment, mentions: Mentions) -> tuple[np.ndarray, np.ndarray]:
        compute = super().judge
        kept = cache.cached(
            cache.key("judge", mentions.digest, *vars(sentiment).values()),
            lambda: dict(
                zip(("polarity", "confidence"), compute(sentiment, mentions), strict=True)
            ),
        )
        return kept["polarity"], kept["confidence"]


class CachedLearner(Learner):
    """A user's own code has no key, so it always runs."""

    def prepare(self, features: Features) -> tuple[Metric, PairWeights | None]:
        prepare = super().prepare
        if self.config.code:
            return prepare(features)

        def compute() -> Nested:
            start, pairs = prepare(features)
            mined = pairs._asdict() if pairs else {}
            return {"params": start.params, "views": start.views, "pairs": mined}

        inputs = asdict(self.config), features.phrases, *features.arrays, devices.stamp()
        kept = cache.cached(cache.key("prepare", *inputs), compute)
        pairs = PairWeights(**kept["pairs"]) if kept.get("pairs") else None
        return Metric(self.config, kept["params"], kept.get("views", {})), pairs


def _identity(encoder: Encoder) -> str:
    """A hash of an encoder's weights, settings and adapter, wherever its files lie."""
    settings = asdict(encoder.source) | {"name": None, "folder": None, "revision": None}
    adapter = flatten(encoder.adapter)
    return digest([settings, list(adapter), *adapter.values()])
