"""Each group's name: a phrase that is frequent and central."""

from collections.abc import Collection, Sequence

import numpy as np

from addml.topics.taxonomy import unused
from addml.vectors import mean_by, unit


def name_groups(
    phrases: Sequence[str],
    counts: np.ndarray,
    vectors: np.ndarray,
    labels: np.ndarray,
    given: Sequence[str] = (),
    reserved: Collection[str] = (),
) -> list[str]:
    """Unique names. The first groups have the `given` ones, and `reserved` ones are avoided."""
    x = unit(vectors)
    centres = unit(mean_by(labels, x * np.sqrt(counts, dtype=np.float32)[:, None]))
    centrality = np.maximum(np.einsum("pd,pd->p", x, centres[labels]), 0.01)
    order = np.lexsort((-centrality * np.sqrt(counts), labels))
    members = np.split(order, np.cumsum(np.bincount(labels))[:-1])
    taken = {name.lower() for name in [*given, *reserved]}
    best = ((" ".join(phrases[i].split()) for i in group[:5]) for group in members[len(given) :])
    return [*given, *(unused(candidates, taken) for candidates in best)]
