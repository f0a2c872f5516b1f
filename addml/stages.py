"""The stages that a recipe or a saved model calls for, each wrapped in the cache."""

from addml.analysis import Model
from addml.config import Config
from addml.encoder.hub import Source
from addml.pipeline import Stages
from addml.store.reuse import CachedEncoder, CachedLearner, CachedRuleFinder


def recipe_stages(config: Config, source: Source | None) -> Stages:
    encoder = CachedEncoder(source) if source else None
    return Stages(CachedRuleFinder(encoder, config.seed), encoder, CachedLearner(config))


def model_stages(model: Model, source: Source | None) -> Stages:
    encoder = CachedEncoder(source) if source else None
    finder = CachedRuleFinder(sentiment=model.sentiment)
    return Stages(finder, encoder, CachedLearner(model.metric.config))
