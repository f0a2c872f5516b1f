"""The finder and the recipe that chosen or saved models call for, each wrapped in the cache."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from addml.config import MULTILINGUAL_ENCODER, SHIPPED
from addml.corpus.reviews import Reviews
from addml.encoder.description import Source
from addml.opinions.points import Points
from addml.opinions.records import Opinions, Search
from addml.recipes.choice import Models, base_of
from addml.recipes.head import HeadRecipe
from addml.recipes.rules.finder import RuleFinder
from addml.store.models import Network
from addml.store.reuse import CachedEncoder, CachedRuleFinder, CachedTagger
from addml.tagger.finder import TaggerFinder
from addml.tagger.reading import Tagger
from addml.tagger.weights import Weights

if TYPE_CHECKING:
    from addml.recipes.windows.recipe import WindowsRecipe

    Recipe = HeadRecipe | WindowsRecipe


@dataclass(frozen=True)
class Stages:
    """What takes one input to opinions, and those to points."""

    models: Models
    finder: TaggerFinder | RuleFinder
    recipe: Recipe

    @classmethod
    def new(cls, reviews: Reviews, models: Models, names: Sequence[str] = ()) -> Stages:
        """`names` are texts that will be compared with the mentions."""
        config, source, recipe = models.config, models.encoder, new_recipe(models, names)
        if models.tagger:
            return cls(
                models, _tagger_finder(reviews, models, recipe, config.tagger_budget), recipe
            )
        encoder = CachedEncoder(source, None, config.precision) if source else None
        return cls(models, CachedRuleFinder(reviews, encoder, config.seed), recipe)

    @classmethod
    def saved(
        cls, reviews: Reviews, network: Network, source: Source | None, budget: int
    ) -> Stages:
        models, recipe = _models(network, source), saved_recipe(network, source)
        if not isinstance(network.finder, Weights):
            return cls(models, CachedRuleFinder(reviews, sentiment=network.finder), recipe)
        finder = _tagger_finder(reviews, models, recipe, budget)
        finder.sought = network.sought
        return cls(models, finder, recipe)

    @property
    def tagger(self) -> Tagger | None:
        """The one whose vectors the opinions have, if they have any."""
        if isinstance(self.recipe, HeadRecipe):
            return self.recipe.tagger
        return self.finder.tagger if isinstance(self.finder, TaggerFinder) else None

    def find(self, search: Search) -> Opinions:
        return self.recipe.completed(self.finder.find(search))

    def located(self, opinions: Opinions) -> tuple[Opinions, Points]:
        """Opinions with all that the recipe adds, and their points. Nothing is trained."""
        opinions = self.recipe.completed(opinions)
        return opinions, self.recipe.points(opinions)

    def with_tagger(self, tagger: Tagger) -> Stages:
        """With a tuned tagger in place of the one that gives the vectors."""
        assert isinstance(self.recipe, HeadRecipe)
        models, finder = replace(self.models, adapter=tagger.weights), self.finder
        if self.recipe.is_finder and isinstance(finder, TaggerFinder):
            models = replace(models, tagger=tagger.weights)
            finder = replace(finder, tagger=tagger, sought=None)
        return Stages(models, finder, replace(self.recipe, tagger=tagger))

    def as_saved(self) -> Network:
        """What reads later reviews in the same way."""
        models, finder = self.models, self.finder
        weights = finder.tagger.weights if isinstance(finder, TaggerFinder) else finder.sentiment
        assert weights is not None
        windows = None if isinstance(self.recipe, HeadRecipe) else self.recipe
        return Network(
            config=models.config,
            encoder=models.encoder.stamp if models.encoder else None,
            finder=weights,
            sought=(finder.sought or []) if isinstance(finder, TaggerFinder) else [],
            adapter=models.adapter,
            metric=windows.metric if windows else None,
            word_vectors=windows.word_vectors if windows else None,
        )


def new_recipe(models: Models, names: Sequence[str] = ()) -> Recipe:
    config, source, adapter = models.config, models.encoder, models.adapter
    if config.vectors == "windows":  # these import JAX, which a rerun of the default recipe spares
        from addml.recipes.windows.recipe import WindowsRecipe
        from addml.store.reused_metric import CachedLearner

        changes = adapter.expanded()["adapter"] if adapter else None
        encoder = CachedEncoder(source, changes, config.precision) if source else None
        return WindowsRecipe(CachedLearner(config), encoder, names)
    assert source and adapter
    return HeadRecipe(CachedTagger(source, adapter, config.precision), adapter is models.tagger)


def saved_recipe(network: Network, source: Source | None) -> Recipe:
    recipe = new_recipe(_models(network, source))
    if not isinstance(recipe, HeadRecipe):
        recipe.metric, recipe.embedder = network.metric, network.word_vectors or recipe.encoder
    return recipe


def _models(network: Network, source: Source | None) -> Models:
    tagger = network.finder if isinstance(network.finder, Weights) else None
    return Models(network.config, source, tagger, network.adapter, [])


def _tagger_finder(reviews: Reviews, models: Models, recipe: Recipe, budget: int) -> TaggerFinder:
    config, weights = models.config, models.tagger
    assert weights is not None
    if isinstance(recipe, HeadRecipe) and recipe.is_finder:
        tagger = recipe.tagger
    else:
        tagger = CachedTagger(base_of(weights, models.encoder), weights, config.precision)
    # A user's own tagger may know another language.
    english_only = config.tagger == SHIPPED and weights.base.name != MULTILINGUAL_ENCODER
    return TaggerFinder(reviews, tagger, budget, config.seed, english_only)
