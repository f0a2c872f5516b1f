"""The grouping paper's protocol: three 30/50/20 splits of the phrases, ten clusterings each."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from addml.config import Config
from addml.corpus.ratings import NEUTRAL
from addml.encoder.encoding import Encoder
from addml.encoder.hub import locate
from addml.features.blocks import Sampling, choose_embedder, feature_blocks
from addml.features.meanings import text_meanings
from addml.features.records import Features
from addml.learning.fitting import Learner, fit
from addml.learning.inference import embed
from addml.learning.record import Metric
from addml.metric import PairWeights
from addml.opinions.records import Mentions, Opinions
from addml.pretrained.choice import choose_adapter
from addml.research.scores import SCORES, all_scores
from addml.research.sets import LabelledSet
from addml.stages import metric_encoder
from addml.store.reuse import CachedEncoder
from addml.topics.clustering import Clustering
from addml.topics.grouping import find_groups
from addml.topics.phrases import describe_phrases
from addml.topics.vocabulary import load_vocabulary


class Split(NamedTuple):
    """Positions of phrases. A method may learn from the mentions of `train`, never from gold."""

    seed: int
    train: np.ndarray
    scored: np.ndarray  # the test phrases, or the development ones
    groups: int  # how many gold groups `scored` has


@dataclass(frozen=True)
class Trial:
    """What a method is given."""

    data: LabelledSet
    splits: Sequence[Split]
    runs: int
    adjust: Callable[[Config], Config] = lambda config: config
    """Applies the settings that were given as flags."""


Clusterings = list[list[np.ndarray]]
"""For each split and each run, a group number for each scored phrase."""
Method = Callable[[Trial], Clusterings]


def make_splits(data: LabelledSet, count: int = 3, part: str = "test") -> list[Split]:
    """`part` is "test", "dev", or "all": no split, as when the product runs."""
    labelled, splits = np.flatnonzero(data.gold >= 0), []
    for seed in range(count):
        order = np.random.default_rng(seed).permutation(labelled)
        train, test, dev = map(np.sort, np.split(order, (len(order) * np.array([3, 8])) // 10))
        scored = {"test": test, "dev": dev, "all": np.arange(len(data.gold))}[part]
        groups = len(set(data.gold[scored]) - {-1})
        splits.append(Split(seed, scored if part == "all" else train, scored, groups))
    return splits


def evaluate(method: Method | Config, trial: Trial) -> list[dict[str, float]]:
    """For each split, each score's mean over the runs."""
    found = run_recipe(method, trial) if isinstance(method, Config) else method(trial)
    return [score_runs(trial.data, *pair) for pair in zip(trial.splits, found, strict=True)]


def score_runs(data: LabelledSet, split: Split, runs: list[np.ndarray]) -> dict[str, float]:
    """Phrases with no gold group may have been clustered, but do not count."""
    gold = data.gold[split.scored]
    scores = [all_scores(gold[gold >= 0], labels[gold >= 0]) for labels in runs]
    return {"split": split.seed} | {n: float(np.mean([s[n] for s in scores])) for n in SCORES}


@functools.lru_cache(maxsize=1)
def load_encoder(name: str) -> Encoder:
    return CachedEncoder(locate(name))


def recipe_encoder(config: Config) -> Encoder | None:
    """The encoder that a recipe's features come from, with its adapter if that fits."""
    source = load_encoder(config.encoder).source if config.needs_encoder else None
    return metric_encoder(config, source, choose_adapter(config, source).weights)


def features_of(data: LabelledSet, config: Config) -> Features:
    """Features of all phrases, kept for the next method that reads the same way."""
    reading = "seed encoder adapter word_vectors word_dim mentions_per_phrase mention_budget window"
    return _features(data, Config(**{name: getattr(config, name) for name in reading.split()}))


@functools.lru_cache(maxsize=3)
def _features(data: LabelledSet, config: Config) -> Features:
    embedder = choose_embedder(config, data.mentions, recipe_encoder(config))
    return next(feature_blocks(embedder, data.mentions, Sampling.of(config), len(data.gold)))


def pairs_within(pairs: PairWeights, phrases: np.ndarray) -> PairWeights:
    """The pairs in which both phrases are among these."""
    inside = np.isin(range(len(pairs.positive)), phrases)
    both = np.outer(inside, inside)
    return PairWeights(pairs.positive * both, pairs.negative * both)


def learn_split(config: Config, features: Features, split: Split) -> Metric:
    """A metric from the pairs of a split's training phrases, with the split's own seed."""
    start, pairs = Learner(replace(config, seed=config.seed + split.seed)).prepare(features)
    return start if pairs is None else fit(start, features, pairs_within(pairs, split.train))


def group_scored(
    metric: Metric, features: Features, mentions: Mentions, split: Split, runs: int
) -> list[np.ndarray]:
    """A split's scored phrases in a metric's space, grouped as the product groups them."""
    encoder, settings = recipe_encoder(metric.config), Clustering.of(metric.config)
    vocabulary = None
    if encoder and encoder.adapter:
        vocabulary = load_vocabulary(functools.partial(text_meanings, encoder))
    unjudged = Opinions(mentions, np.full(len(mentions.row), NEUTRAL), np.zeros(len(mentions.row)))
    phrases = describe_phrases(unjudged, embed(metric, [features])).take(split.scored)
    seeds = range(runs if settings.start == "random" else 1)  # other starts always agree
    return [
        find_groups(phrases, split.groups, replace(settings, seed=seed), vocabulary).labels
        for seed in seeds
    ]


def run_recipe(config: Config, trial: Trial) -> Clusterings:
    """The method that any config of the one model is."""
    config = trial.adjust(config)
    features, mentions = features_of(trial.data, config), trial.data.mentions
    return [
        group_scored(learn_split(config, features, split), features, mentions, split, trial.runs)
        for split in trial.splits
    ]
