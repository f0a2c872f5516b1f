"""The grouping paper's protocol: three 30/50/20 splits of the phrases, ten clusterings each."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from sklearn.cluster import KMeans

from addml.config import Config
from addml.embed.blocks import choose_embedder, feature_blocks
from addml.embed.encoder import Encoder
from addml.embed.features import Features
from addml.embed.hub import locate
from addml.grouping.clustering import cluster
from addml.metric.inference import embed_phrases, initial_metric
from addml.metric.learning import find_odds, learn_together
from addml.metric.pairs import Odds, Pairs, draw_pairs
from addml.metric.record import Metric
from addml.research.scores import SCORES, all_scores
from addml.research.sets import LabelledSet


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


def kmeans_runs(vectors: np.ndarray, split: Split, runs: int) -> list[np.ndarray]:
    """Plain k-means on the scored phrases' rows, from one start for each run."""
    x = vectors[split.scored]
    return [KMeans(split.groups, n_init=1, random_state=run).fit_predict(x) for run in range(runs)]


@functools.lru_cache(maxsize=1)
def load_encoder(name: str) -> Encoder:
    return Encoder(locate(name))


def features_of(data: LabelledSet, config: Config) -> Features:
    """Features of all phrases, kept for the next method that reads the same way."""
    reading = "seed encoder word_vectors word_dim mentions_per_phrase mention_budget window"
    return _features(data, Config(**{name: getattr(config, name) for name in reading.split()}))


@functools.lru_cache(maxsize=3)
def _features(data: LabelledSet, config: Config) -> Features:
    encoder = load_encoder(config.encoder) if config.needs_encoder else None
    embedder, count = choose_embedder(config, data.mentions, encoder), len(data.gold)
    return next(feature_blocks(config, embedder, data.mentions, np.arange(count), count))


def pairs_within(metric: Metric, features: Features, phrases: np.ndarray) -> Pairs | None:
    """Training pairs in which both mentions are of these phrases."""
    odds, inside = find_odds(metric, features), np.isin(range(len(features.phrases)), phrases)
    both = np.outer(inside, inside)
    within = Odds(odds.positive * both, odds.negative * both)
    return draw_pairs(within, features.arrays.owner, metric.config)


def learn_splits(config: Config, features: Features, splits: Sequence[Split]) -> list[Metric]:
    """A metric for each split, all trained together. One with no pairs stays untrained."""
    seeded = (replace(config, seed=config.seed + split.seed) for split in splits)
    metrics = [initial_metric(each, features.arrays) for each in seeded]
    drawn = {
        i: pairs
        for i, split in enumerate(splits if config.steps else [])
        if (pairs := pairs_within(metrics[i], features, split.train)) is not None
    }
    if drawn:
        trained = learn_together([metrics[i] for i in drawn], features, list(drawn.values()))
        for i, metric in zip(drawn, trained, strict=True):
            metrics[i] = metric
    return metrics


def group_scored(
    metric: Metric, features: Features, counts: np.ndarray, split: Split, runs: int
) -> list[np.ndarray]:
    """A split's scored phrases, clustered as the metric's recipe says."""
    config, vectors = metric.config, embed_phrases(metric, features.arrays).vector
    if config.start == "random":
        return kmeans_runs(vectors, split, runs)
    return [
        cluster(vectors[split.scored], counts[split.scored], config, split.groups)
    ]  # all runs agree


def run_recipe(config: Config, trial: Trial) -> Clusterings:
    """The method that any config of the one model is."""
    config = trial.adjust(config)
    features = features_of(trial.data, config)
    metrics = zip(learn_splits(config, features, trial.splits), trial.splits, strict=True)
    return [
        group_scored(metric, features, trial.data.mentions.counts, split, trial.runs)
        for metric, split in metrics
    ]
