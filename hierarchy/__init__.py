"""Multi-way agglomerative clustering of any vectors, with NumPy and SciPy alone.

After Malepathirana et al., "Adaptation of Multivariate Concept to Multi-Way Agglomerative
Clustering for Hierarchical Aspect Aggregation", 2019. The names below are the public interface.
"""

from hierarchy.compare import agreement, lca_distances, spearman
from hierarchy.costs import fit_cost, paper_cost, readable_cost
from hierarchy.distances import acd, atcd, tcd, wacd
from hierarchy.formats import from_json, from_table, to_json, to_newick, to_text
from hierarchy.replay import Candidates
from hierarchy.search import Result, build
from hierarchy.tree import Tree

__all__ = [
    "Candidates",
    "Result",
    "Tree",
    "acd",
    "agreement",
    "atcd",
    "build",
    "fit_cost",
    "from_json",
    "from_table",
    "lca_distances",
    "paper_cost",
    "readable_cost",
    "spearman",
    "tcd",
    "to_json",
    "to_newick",
    "to_text",
    "wacd",
]
