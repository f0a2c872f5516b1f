"""The costly stages, wrapped so that a rerun takes from the cache what edits do not change.

Each key lists all that its step reads, besides addml's own code.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from addml import devices
from addml.arrays import Nested, digest, flatten
from addml.corpus.reviews import Reviews
from addml.encoder.encoding import Encoder
from addml.features.records import Features, MentionArrays
from addml.learning.fitting import Learner
from addml.learning.inference import Pooled, embed_phrases
from addml.learning.record import Metric
from addml.metric import PairWeights
from addml.opinions.records import Mentions
from addml.opinions.rules.finder import RuleFinder
from addml.opinions.sentiment.model import Sentiment
from addml.opinions.tagger.finder import TaggerFinder
from addml.opinions.tagger.scoring import Tagger
from addml.opinions.tagger.words import Place
from addml.store import cache
from addml.topics.clustering import Clustering
from addml.topics.grouping import find_groups
from addml.topics.phrases import Phrases
from addml.topics.records import Groups
from addml.topics.vocabulary import Vocabulary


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

    def pooled(self, ids: list[list[int]]) -> np.ndarray:
        compute = super().pooled
        if devices.several_hosts():
            return compute(ids)
        name = cache.key("pooled", _identity(self), ids)
        return cache.cached(name, lambda: {"vectors": compute(ids)})["vectors"]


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


class CachedTagger(Tagger):
    def score_words(self, sentences: Sequence[str], places: Sequence[list[Place]]) -> np.ndarray:
        compute = super().score_words
        if devices.several_hosts():
            return compute(sentences, places)
        name = cache.key("score", _tagger_identity(self), *sentences)
        return cache.cached(name, lambda: {"scores": compute(sentences, places)})["scores"]


class CachedTaggerFinder(TaggerFinder):
    def tag(self, sentences: Sequence[str]) -> tuple[np.ndarray, list[str]]:
        tag = super().tag
        if devices.several_hosts():
            return tag(sentences)

        def compute() -> Nested:
            tags, notes = tag(sentences)
            return {"tags": tags, "notes": np.array(notes, str)}

        settings = _tagger_identity(self.tagger), int(self.budget), int(self.seed)
        kept = cache.cached(cache.key("tag", settings, digest(sentences)), compute)
        return kept["tags"], kept["notes"].tolist()


class CachedLearner(Learner):
    """A user's own code has no key, so it always runs."""

    def learn(self, features: Features, labels: np.ndarray | None = None) -> Metric:
        learn = super().learn
        if self.config.code or labels is not None or devices.several_hosts():
            return learn(features, labels)

        def compute() -> Nested:
            learned = learn(features)
            return {"params": learned.params, "views": learned.views}

        kept = cache.cached(cache.key("learn", *self._inputs(features)), compute)
        return Metric(self.config, kept["params"], kept.get("views", {}))

    def _inputs(self, features: Features) -> list[object]:
        return [asdict(self.config), features.phrases, *features.arrays, devices.stamp()]

    def prepare(self, features: Features) -> tuple[Metric, PairWeights | None]:
        prepare = super().prepare
        if self.config.code:
            return prepare(features)

        def compute() -> Nested:
            start, pairs = prepare(features)
            mined = pairs._asdict() if pairs else {}
            return {"params": start.params, "views": start.views, "pairs": mined}

        kept = cache.cached(cache.key("prepare", *self._inputs(features)), compute)
        pairs = PairWeights(**kept["pairs"]) if kept.get("pairs") else None
        return Metric(self.config, kept["params"], kept.get("views", {})), pairs


def cached_phrases(learned: Metric, arrays: MentionArrays) -> Pooled:
    """`embed_phrases`. A user's own code has no key, so it always runs."""
    if learned.config.code:
        return embed_phrases(learned, arrays)
    variables = _named_arrays({"params": learned.params, "views": learned.views})
    name = cache.key("phrases", asdict(learned.config), *variables, *arrays, devices.stamp())
    return Pooled(**cache.cached(name, lambda: embed_phrases(learned, arrays)._asdict()))


def cached_groups(
    phrases: Phrases,
    count: int | None,
    settings: Clustering,
    vocabulary: Vocabulary | None,
    root_name: str | None,
) -> Groups:
    """`find_groups`. Edits come after it, so they never change its answer."""

    def compute() -> Nested:
        groups = find_groups(phrases, count, settings, vocabulary, root_name)
        named = json.dumps([groups.names, groups.root, groups.other], default=int)
        return {"labels": groups.labels, "named": named.encode()}

    described = vars(phrases) | {"texts": phrases.texts.tolist()}
    known = vars(vocabulary).values() if vocabulary else ()
    name = cache.key("groups", *described.values(), count, settings, root_name, *known)
    kept = cache.cached(name, compute)
    names, root, other = json.loads(bytes(kept["named"]))
    return Groups(names, kept["labels"], root, other)


def _tagger_identity(tagger: Tagger) -> str:
    head, threshold = tagger.weights.arrays["head"], tagger.weights.settings["threshold"]
    return digest([_identity(tagger.encoder), threshold, *_named_arrays(head)])


def _identity(encoder: Encoder) -> str:
    """A hash of an encoder's weights, settings and adapter, wherever its files lie."""
    settings = asdict(encoder.source) | {"name": None, "folder": None, "revision": None}
    return digest([settings, encoder.precision, *_named_arrays(encoder.adapter)])


def _named_arrays(arrays: Nested) -> list[object]:
    return [part for pair in sorted(flatten(arrays).items()) for part in pair]
