"""Table 3 of the grouping paper, on its recipe and on ours.

python -m launch.ablation --data data/sets
"""

from dataclasses import replace
from typing import Any

from addml.config import RECIPES, Config
from addml.research import baselines
from addml.research.supervised import gold_pairs
from launch import grid, harness
from launch.harness import FLAGS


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


PAPERS = {
    "AP": baselines.composed(None),
    **modules(RECIPES["paper"]),
    "atn+residual mlp+ml": replace(RECIPES["paper"], residual=True),
    "SUPERVISED: gold pairs of the training phrases": gold_pairs(RECIPES["paper"], sees_test=False),
    "SUPERVISED: gold pairs of the test phrases too": gold_pairs(RECIPES["paper"], sees_test=True),
}
_DEFAULT = replace(RECIPES["default"], vectors="windows")
OURS = {
    "default AP": baselines.embeddings,
    "frozen mean": replace(_DEFAULT, adapter="", composer="mean", steps=0),
    "frozen atn+mlp+ml": replace(_DEFAULT, adapter=""),
    "pretrained mean": replace(_DEFAULT, composer="mean", steps=0),
    "pretrained atn": replace(_DEFAULT, steps=0),
    **modules(_DEFAULT, "default "),
    "the tagger's head": RECIPES["default"],
}


def main() -> None:
    """--quick runs the paper's rows alone, unless --methods names others."""
    methods = PAPERS if FLAGS.quick and not FLAGS.methods else PAPERS | OURS
    grid.run_grid(methods, harness.PAPER_SETS, reference="AP")


if __name__ == "__main__":
    harness.run(main)
