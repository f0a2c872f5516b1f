"""The finder and the recipe that chosen or saved models call for, each wrapped in the cache."""

from collections.abc import Sequence

from addml.config import MULTILINGUAL_ENCODER, SHIPPED, Config
from addml.corpus.reviews import Reviews
from addml.encoder.description import Source
from addml.recipes.choice import Models, base_of
from addml.recipes.head import HeadRecipe
from addml.recipes.rules.finder import RuleFinder
from addml.recipes.windows.recipe import WindowsRecipe
from addml.store.models import Network
from addml.store.reuse import CachedEncoder, CachedLearner, CachedRuleFinder, CachedTagger
from addml.tagger.finder import TaggerFinder
from addml.tagger.reading import Tagger
from addml.tagger.weights import Weights

Finder = TaggerFinder | RuleFinder
Recipe = HeadRecipe | WindowsRecipe


def new_recipe(models: Models, names: Sequence[str] = ()) -> Recipe:
    """`names` are texts that will be compared with the mentions."""
    config, source, adapter = models.config, models.encoder, models.adapter
    if config.vectors == "windows":
        changes = adapter.expanded()["adapter"] if adapter else None
        encoder = CachedEncoder(source, changes, config.precision) if source else None
        return WindowsRecipe(CachedLearner(config), encoder, names)
    assert source and adapter
    return HeadRecipe(CachedTagger(source, adapter, config.precision), adapter is models.tagger)


def saved_recipe(network: Network, source: Source | None) -> Recipe:
    tagger = network.finder if isinstance(network.finder, Weights) else None
    recipe = new_recipe(Models(network.config, source, tagger, network.adapter, []))
    if isinstance(recipe, WindowsRecipe):
        recipe.metric, recipe.embedder = network.metric, network.word_vectors or recipe.encoder
    return recipe


def new_finder(reviews: Reviews, models: Models, recipe: Recipe) -> Finder:
    config, source = models.config, models.encoder
    if models.tagger:
        return _tagger_finder(reviews, config, models.tagger, source, recipe, config.tagger_budget)
    encoder = CachedEncoder(source, None, config.precision) if source else None
    return CachedRuleFinder(reviews, encoder, config.seed)


def saved_finder(
    reviews: Reviews, network: Network, source: Source | None, recipe: Recipe, budget: int
) -> Finder:
    if not isinstance(network.finder, Weights):
        return CachedRuleFinder(reviews, sentiment=network.finder)
    finder = _tagger_finder(reviews, network.config, network.finder, source, recipe, budget)
    finder.sought = network.sought
    return finder


def tagger_of(finder: Finder, recipe: Recipe) -> Tagger | None:
    """The one whose vectors the opinions have, if they have any."""
    if isinstance(recipe, HeadRecipe):
        return recipe.tagger
    return finder.tagger if isinstance(finder, TaggerFinder) else None


def as_saved(models: Models, finder: Finder, recipe: Recipe) -> Network:
    """What reads later reviews in the same way."""
    weights = finder.tagger.weights if isinstance(finder, TaggerFinder) else finder.sentiment
    assert weights is not None
    windows = recipe if isinstance(recipe, WindowsRecipe) else None
    return Network(
        config=models.config,
        encoder=models.encoder.stamp if models.encoder else None,
        finder=weights,
        sought=(finder.sought or []) if isinstance(finder, TaggerFinder) else [],
        adapter=models.adapter,
        metric=windows.metric if windows else None,
        word_vectors=windows.word_vectors if windows else None,
    )


def _tagger_finder(
    reviews: Reviews,
    config: Config,
    weights: Weights,
    source: Source | None,
    recipe: Recipe,
    budget: int,
) -> TaggerFinder:
    if isinstance(recipe, HeadRecipe) and recipe.is_finder:
        tagger = recipe.tagger
    else:
        tagger = CachedTagger(base_of(weights, source), weights, config.precision)
    # A user's own tagger may know another language.
    english_only = config.tagger == SHIPPED and weights.base.name != MULTILINGUAL_ENCODER
    return TaggerFinder(reviews, tagger, budget, config.seed, english_only)
