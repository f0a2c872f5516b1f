"""Table 3 of the grouping paper, on its recipe and on ours.

python -m launch.ablation --data data/sets
"""

from dataclasses import replace
from typing import Any

from addml.config import RECIPES, Config
from addml.research import baselines
from launch import grid, harness


def modules(recipe: Config, prefix: str = "") -> dict[str, Any]:
    """cnn or atn, with a linear metric (ml) or the MLP (mlp+ml); then the other attention."""
    other = {"literal": "attention", "attention": "literal"}[str(recipe.composer)]
    variants = {
        "cnn+ml": replace(recipe, composer="cnn", hidden=()),
        "atn+ml": replace(recipe, hidden=()),
        "cnn+mlp+ml": replace(recipe, composer="cnn"),
        "atn+mlp+ml": recipe,
        f"{other.replace('attention', 'phrase-aware')}+mlp+ml": replace(recipe, composer=other),
    }
    return {prefix + name: config for name, config in variants.items()}


METHODS = {
    "AP": baselines.composed(None),
    **modules(RECIPES["paper"]),
    "default AP": baselines.embeddings,
    **modules(RECIPES["default"], "default "),
}

if __name__ == "__main__":
    harness.run(lambda: grid.publish_grid(grid.run_grid(METHODS, harness.PAPER_SETS), "AP"))
