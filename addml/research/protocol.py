"""The grouping paper's protocol: three 30/50/20 splits of the phrases, ten clusterings each."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from addml.config import SHIPPED, Config
from addml.corpus.ratings import NEUTRAL
from addml.encoder.encoding import Encoder
from addml.encoder.hub import locate
from addml.metric import PairWeights
from addml.opinions.points import Points
from addml.opinions.records import Mentions, Opinions
from addml.recipes.choice import models_of
from addml.recipes.head import HeadRecipe
from addml.recipes.windows.features import Embedder
from addml.recipes.windows.fitting import Learner, fit
from addml.recipes.windows.recipe import WindowsRecipe, phrase_points
from addml.recipes.windows.records import Features, Metric
from addml.recipes.windows.sampling import Sampling, choose_embedder, feature_blocks
from addml.research.scores import SCORES, all_scores
from addml.research.sets import LabelledSet
from addml.store.reuse import CachedEncoder
from addml.store.stages import new_recipe
from addml.topics.grouping import cluster_phrases
from addml.topics.sample import draw_sample
from addml.topics.settings import TopicSettings

UNUSED_FIELDS = ("finder", "tagger_budget", "correction_weight", "tree_cost")
"""Those of `Config` for stages that the protocol lacks. Every other field reaches the run."""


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

    @property
    def seed(self) -> int:
        return self.adjust(Config()).seed

    @property
    def seeds(self) -> range:
        """One for each run of a method that starts at random."""
        return _seeds(self.seed, self.runs)


def _seeds(seed: int, runs: int) -> range:
    """Two seeds share no run."""
    first = seed * runs % 2**31
    return range(first, first + runs)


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
def load_encoder(name: str, precision: str) -> Encoder:
    return CachedEncoder(locate(name), None, precision)


def recipe_of(config: Config) -> HeadRecipe | WindowsRecipe:
    """What gives a config's vectors, for mentions that are given."""
    finder = "rules" if config.tagger == SHIPPED else "tagger"  # one's own gives the vectors too
    return new_recipe(models_of(replace(config, finder=finder)))


def recipe_embedder(data: LabelledSet, config: Config) -> Embedder:
    """What a recipe's windows are read with."""
    return _read(data, _reading(config))[0]


def features_of(data: LabelledSet, config: Config) -> Features:
    """Features of all phrases, kept for the next method that reads the same way."""
    return _read(data, _reading(config))[1]


def _reading(config: Config) -> Config:
    """With the defaults for the network and all that follows it, so that methods share features."""
    names = list(vars(config))
    later = {name: getattr(Config, name) for name in names[names.index("composer") :]}
    return replace(config, vectors="windows", **later)


@functools.lru_cache(maxsize=3)
def _read(data: LabelledSet, config: Config) -> tuple[Embedder, Features]:
    recipe = recipe_of(config)
    assert isinstance(recipe, WindowsRecipe)
    embedder = choose_embedder(config, data.mentions, recipe.encoder)
    return embedder, next(
        feature_blocks(embedder, data.mentions, Sampling.of(config), len(data.gold))
    )


def unjudged(mentions: Mentions) -> Opinions:
    count = len(mentions.row)
    return Opinions(mentions, np.full(count, NEUTRAL), np.ones(count), np.zeros(count, bool))


def metric_points(metric: Metric, data: LabelledSet) -> Points:
    """A set's phrases in a metric that was trained on them."""
    embedder, features = _read(data, _reading(metric.config))
    return phrase_points(metric, embedder, data.mentions, [features])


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
    points: Points, config: Config, data: LabelledSet, split: Split, runs: int
) -> list[np.ndarray]:
    """A split's scored phrases, grouped as the product groups them."""
    settings = TopicSettings(config.neighbours, config.start)
    among = np.isin(data.mentions.phrase, split.scored)
    sample = draw_sample(unjudged(data.mentions), points, among, settings.sample)
    seeds = _seeds(config.seed, runs if settings.start == "random" else 1)  # others always agree
    return [
        cluster_phrases(sample, split.groups, points.pretrained, replace(settings, seed=seed))
        for seed in seeds
    ]


def run_recipe(config: Config, trial: Trial) -> Clusterings:
    """The method that any config of the one model is."""
    config, data = trial.adjust(config), trial.data
    recipe = recipe_of(config)
    if isinstance(recipe, HeadRecipe):
        spaces = [recipe.points(recipe.completed(unjudged(data.mentions)))] * len(trial.splits)
    else:
        config = recipe.learner.config
        learned = (learn_split(config, features_of(data, config), split) for split in trial.splits)
        spaces = [metric_points(replace(metric, config=config), data) for metric in learned]
    pairs = zip(spaces, trial.splits, strict=True)
    return [group_scored(points, config, data, split, trial.runs) for points, split in pairs]
