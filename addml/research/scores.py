"""How well found groups agree with gold ones."""

import numpy as np
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score
from sklearn.metrics.cluster import contingency_matrix

SCORES = ("purity", "entropy", "ARI", "AMI")


def purity(gold: np.ndarray, found: np.ndarray) -> float:
    """The share of phrases that have their found group's commonest gold label."""
    return float(contingency_matrix(gold, found).max(axis=0).sum() / len(gold))


def entropy(gold: np.ndarray, found: np.ndarray) -> float:
    """Bits of gold label left unknown by the found group, averaged over phrases."""
    table = contingency_matrix(gold, found)
    shares = table / table.sum(axis=0)
    return float((table * np.log2(1 / np.where(table > 0, shares, 1))).sum() / len(gold))


def all_scores(gold: np.ndarray, found: np.ndarray) -> dict[str, float]:
    measures = purity, entropy, adjusted_rand_score, adjusted_mutual_info_score
    return {name: float(f(gold, found)) for name, f in zip(SCORES, measures, strict=True)}
