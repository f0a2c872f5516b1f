"""The stages that edits do not change, kept in the cache for a rerun.

Each key lists all that its stage reads, besides addml's own code.
"""

import json
from dataclasses import asdict

import numpy as np

from addml import cache, devices
from addml.arrays import Nested
from addml.config import Config
from addml.corpus.mentions import Mentions
from addml.embed.encoder import Encoder
from addml.embed.features import Features
from addml.metric import learning
from addml.metric.pairs import Odds
from addml.metric.record import Metric
from addml.sentiment import model, teaching
from addml.sentiment.model import Sentiment


def begin(config: Config, features: Features) -> tuple[Metric, Odds | None]:
    """`learning.begin`. A user's own code has no key, so it always runs."""
    if callable(config.composer) or callable(config.loss):
        return learning.begin(config, features)

    def compute() -> Nested:
        metric, odds = learning.begin(config, features)
        found = {"positive": odds.positive, "negative": odds.negative} if odds else {}
        return {"params": metric.params, "views": metric.views, "odds": found}

    inputs = asdict(config), features.phrases, *features.arrays, devices.stamp()
    kept = cache.cached(cache.key("begin", *inputs), compute)
    odds = Odds(**kept["odds"]) if kept.get("odds") else None
    return Metric(config, kept["params"], kept.get("views", {})), odds


def teach(mentions: Mentions, encoder: Encoder | None, seed: int) -> Sentiment:
    """`teaching.teach`. Several hosts encode together, so none of them may skip it."""
    if devices.several_hosts():
        return teaching.teach(mentions, encoder, seed)

    def compute() -> Nested:
        taught = teaching.teach(mentions, encoder, seed)
        return vars(taught) | {"words": json.dumps(taught.words).encode()}

    source = encoder and asdict(encoder.source) | {"folder": None}
    kept = cache.cached(cache.key("teach", mentions.digest, source, int(seed)), compute)
    words = json.loads(bytes(kept["words"]))
    return Sentiment(words, kept["weights"], kept["opinion"], float(kept["bias"]))


def judge(sentiment: Sentiment, mentions: Mentions) -> tuple[np.ndarray, np.ndarray]:
    """`model.judge`."""
    kept = cache.cached(
        cache.key("judge", mentions.digest, *vars(sentiment).values()),
        lambda: dict(zip(("labels", "scores"), model.judge(sentiment, mentions), strict=True)),
    )
    return kept["labels"], kept["scores"]
