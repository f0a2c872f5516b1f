"""Miners say which pairs belong together, and which do not."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from addml.metric.losses import pairwise_squared_distances
from addml.vectors import neighbour_graph, smooth

_POSITIVE_NEIGHBOURS = 3
_NEVER_NEGATIVE = 0.06  # the share of phrases nearest to each
_CORRECTIONS_SHARE = 0.5


class PairWeights(NamedTuple):
    """[items, items] masks or weights: how much each two items count as a pair of each kind."""

    positive: np.ndarray
    negative: np.ndarray


def label_pairs(labels: np.ndarray) -> PairWeights:
    """Supervised: equal [items] labels are positives, and others negatives. -1 is unlabelled.

    It also works under `jit`.

    >>> label_pairs(np.array([0, 0, 1, -1])).negative[0].tolist()
    [False, False, True, False]
    """
    labelled = (labels[:, None] >= 0) & (labels >= 0) & ~np.eye(len(labels), dtype=bool)
    same = labels[:, None] == labels
    return PairWeights(labelled & same, labelled & ~same)


def neighbour_pairs(vectors: np.ndarray, neighbours: int = 8) -> PairWeights:
    """Positives are mutual near neighbours, and negatives are far from each other.

    Args:
        vectors: [items, width] rows of length 1.
        neighbours: each row is first smoothed towards this many others.

    >>> vectors = np.array([[1, 0], [0.8, 0.6], [-1, 0], [-0.8, -0.6]])
    >>> neighbour_pairs(vectors).positive[0].tolist()
    [False, True, False, False]
    """
    x = smooth(vectors, neighbours)
    near = neighbour_graph(x, min(_POSITIVE_NEIGHBOURS, len(x) // 8 + 1)) > 0
    not_far = neighbour_graph(x, int(_NEVER_NEGATIVE * len(x)) + 1) > 0
    itself = np.eye(len(x), dtype=bool)
    return PairWeights(near & near.T, ~(not_far | not_far.T | itself))


def same_phrase_pairs(
    similarity: np.ndarray, mentions: np.ndarray, eta: float = 0.3
) -> PairWeights:
    """§2.4: any two mentions of one phrase, against any two of phrases less similar than η.

    Args:
        similarity: [phrases, phrases], NaN where it is unknown. The paper's is Eq. 12.
        mentions: [phrases] how many each has.
        eta: η.

    >>> same_phrase_pairs(np.array([[1, 0.1], [0.1, 1]]), np.array([3, 2])).negative.tolist()
    [[0, 6], [6, 0]]
    """
    incompatible = (similarity < eta) & ~np.eye(len(mentions), dtype=bool)
    positive = np.diag(mentions * (mentions - 1) / 2)
    return PairWeights(positive, incompatible * np.outer(mentions, mentions))


def with_corrections(mined: PairWeights, labels: np.ndarray) -> PairWeights:
    """Add the must-links and cannot-links of a person's [items] labels, which overrule the mined.

    A few labels get a share in proportion, so that one of them cannot bend the whole metric.

    >>> mined = label_pairs(np.array([0, 0, 1]))
    >>> with_corrections(mined, np.array([0, 1, -1])).positive.any().item()
    False
    """
    must_link, cannot_link = label_pairs(labels)
    share = min(_CORRECTIONS_SHARE, 3 * np.mean(labels >= 0))

    def blend(found: np.ndarray, given: np.ndarray) -> np.ndarray:
        found = found * ~(must_link | cannot_link)
        evenly = given / np.maximum(given.sum(axis=1, keepdims=True), 1)
        return (1 - share) * found / max(found.sum(), 1) + share * evenly / max(evenly.sum(), 1)

    return PairWeights(blend(mined.positive, must_link), blend(mined.negative, cannot_link))


def hardest_pairs(
    vectors: jax.Array, positive: jax.Array, negative: jax.Array
) -> tuple[jax.Array, jax.Array]:
    """Of [batch, batch] masks, keep each anchor's farthest positive and nearest negative.

    The shapes stay fixed, so it works under `jit`. After Hermans, Beyer and Leibe (2017).

    >>> vectors = jnp.array([[0.0], [1.0], [2.0], [5.0]])
    >>> positive, negative = hardest_pairs(vectors, *label_pairs(np.array([0, 0, 1, 1])))
    >>> negative[0].tolist()
    [False, False, True, False]
    """
    distances = pairwise_squared_distances(vectors)
    farthest = jnp.where(positive > 0, distances, -jnp.inf).argmax(axis=1, keepdims=True)
    nearest = jnp.where(negative > 0, distances, jnp.inf).argmin(axis=1, keepdims=True)
    columns = jnp.arange(len(vectors))
    return positive * (columns == farthest), negative * (columns == nearest)
