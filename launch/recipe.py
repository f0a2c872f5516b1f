"""What each part of a recipe adds, on whole sets as the product runs, over three seeds.

The rows from "no training on the input" to "no standardising" are parts of "trained on windows".

python -m launch.recipe --data data/sets
"""

from dataclasses import replace

from addml.config import RECIPES
from addml.research import baselines
from launch import grid, harness

harness.FLAGS.set_default("splits", 1)
harness.FLAGS.set_default("seeds", 3)

_DEFAULT = RECIPES["default"]
_WINDOWS = replace(_DEFAULT, vectors="windows")


METHODS = {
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
    "embeddings + k-means": baselines.embeddings,
    "embeddings + Ward": baselines.embeddings_ward,
    "embeddings + our clustering": baselines.embeddings_own_clustering,
}


def main() -> None:
    sets = [*harness.PAPER_SETS, *harness.at_hand(["restaurants", "phone-shop"])]
    grid.run_grid(METHODS, sets, "all", reference="default")


if __name__ == "__main__":
    harness.run(main)
