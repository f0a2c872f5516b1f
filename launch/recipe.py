"""What each part of a recipe adds, on whole sets as the product runs, over three seeds.

The rows from "no training on the input" to "no standardising" are parts of "trained on windows".

python -m launch.recipe --data data/sets
"""

from collections.abc import Callable
from dataclasses import replace

from addml.config import RECIPES, Config
from addml.research import baselines
from addml.research.protocol import Clusterings, Trial, run_recipe
from launch import grid, harness

SETS = (*harness.PAPER_SETS, "restaurants", "phone-shop")
_DEFAULT = RECIPES["default"]
_WINDOWS = replace(_DEFAULT, vectors="windows")


def reseeded(config: Config) -> Callable[[Trial], Clusterings]:
    """Each seed also draws its own sample of mentions, as `addml group --seed` does."""

    def method(trial: Trial) -> Clusterings:
        alone = ((s.seed, replace(trial, splits=[s._replace(seed=0)])) for s in trial.splits)
        return [run_recipe(replace(config, seed=seed), one)[0] for seed, one in alone]

    return method


CONFIGS = {
    "default": _DEFAULT,
    "trained on windows": _WINDOWS,
    "no training": RECIPES["untrained"],
    "no pretraining": replace(_DEFAULT, adapter=""),
    "no training on the input": replace(_WINDOWS, steps=0),
    "no hidden layer": replace(_DEFAULT, hidden=()),
    "no phrase view": replace(_DEFAULT, phrase_weight=0),
    "no span view": replace(_DEFAULT, span_weight=0),
    "no context view": replace(_DEFAULT, context_weight=0),
    "no spelling view": replace(_DEFAULT, spelling_weight=0),
    "mean for attention": replace(_DEFAULT, composer="mean"),
    "no standardising": replace(_DEFAULT, standardise=False),
    "no smoothing": replace(_DEFAULT, neighbours=0),
    "average linkage start": replace(_DEFAULT, start="linkage"),
    "random k-means start": replace(_DEFAULT, start="random"),
}
METHODS = {name: reseeded(config) for name, config in CONFIGS.items()}
METHODS["embeddings + k-means"] = baselines.embeddings
METHODS["embeddings + Ward"] = baselines.embeddings_ward
METHODS["embeddings + our clustering"] = baselines.embeddings_own_clustering

if __name__ == "__main__":
    harness.run(lambda: grid.publish_grid(grid.run_grid(METHODS, SETS, "all")))
