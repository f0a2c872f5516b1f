"""The stages that a recipe or a saved model calls for, each wrapped in the cache."""

from addml import devices
from addml.analysis import Model
from addml.config import MULTILINGUAL_ENCODER, SHIPPED, Config
from addml.encoder.description import Source
from addml.opinions.finder import Finder, SavedRules
from addml.pipeline import Stages
from addml.pretrained.choice import Models, base_of
from addml.pretrained.weights import Weights
from addml.progress import announce
from addml.store.reuse import (
    CachedEncoder,
    CachedLearner,
    CachedRuleFinder,
    CachedTagger,
    CachedTaggerFinder,
    cached_groups,
    cached_phrases,
)


def recipe_stages(models: Models) -> Stages:
    config, source, tagger, adapter = models.config, models.encoder, models.tagger, models.adapter
    finder: Finder
    if tagger.weights and tagger.base:
        finder = _tagger_finder(config, tagger.base, tagger.weights)
    else:
        finder = CachedRuleFinder(metric_encoder(config, source, None), config.seed)
    encoder = metric_encoder(config, source, adapter.weights)
    learner, notes = CachedLearner(config), announce(models.notes)
    return Stages(finder, encoder, adapter.weights, learner, cached_phrases, cached_groups, notes)


def model_stages(model: Model, config: Config, source: Source | None) -> Stages:
    finder: Finder
    if isinstance(saved := model.finder, SavedRules):
        finder = CachedRuleFinder(sentiment=saved.sentiment)
    else:
        finder = _tagger_finder(config, base_of(saved.weights, source), saved.weights, saved.sought)
    encoder = metric_encoder(config, source, model.adapter)
    return Stages(
        finder, encoder, model.adapter, CachedLearner(config), cached_phrases, cached_groups, []
    )


def metric_encoder(
    config: Config, source: Source | None, adapter: Weights | None
) -> CachedEncoder | None:
    arrays = adapter.arrays["adapter"] if adapter else None
    return CachedEncoder(source, arrays, config.precision) if source else None


def _tagger_finder(
    config: Config, base: Source, weights: Weights, sought: list[str] | None = None
) -> Finder:
    # A user's own tagger may know another language.
    english_only = config.tagger == SHIPPED and weights.base.name != MULTILINGUAL_ENCODER
    tagger = CachedTagger(base, weights, config.precision)
    budget = config.tagger_budget * devices.budget_factor()
    return CachedTaggerFinder(tagger, budget, config.seed, english_only, sought)
