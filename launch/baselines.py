"""Table 2 of the grouping paper, and today's alternatives beside it.

python -m launch.baselines --data data/sets
"""

import numpy as np

from addml.config import RECIPES
from addml.research import baselines
from addml.research.dflda import df_lda
from addml.research.lem import l_em
from launch import grid, harness

METHODS = {
    "Kmeans": baselines.bag_of_words,
    "DF-LDA": df_lda,
    "L-EM": l_em,
    "CC-Kmeans": baselines.cc_kmeans,
    "AVG": baselines.composed(np.mean),
    "MIN": baselines.composed(np.min),
    "MAX": baselines.composed(np.max),
    "AP": baselines.composed(None),
    "ADDML": RECIPES["paper"],
    "embeddings": baselines.embeddings,
    "embeddings + Ward": baselines.embeddings_ward,
    "embeddings + our clustering": baselines.embeddings_own_clustering,
    "untrained": RECIPES["untrained"],
    "default": RECIPES["default"],
}


def main() -> None:
    grid.run_grid(METHODS, harness.PAPER_SETS, reference="ADDML")


if __name__ == "__main__":
    harness.run(main)
