"""Samplers draw batches of fixed shape on the host, one for each step of training."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from addml.metric.miners import PairWeights


class Pairs(NamedTuple):
    """[batch] two mentions, 1 if they belong together or -1 if not, and the pair's weight."""

    left: np.ndarray
    right: np.ndarray
    label: np.ndarray
    weight: np.ndarray


class MaskedBatch(NamedTuple):
    """[batch] mentions, and [batch, batch] weights of their positive and negative pairs."""

    mentions: np.ndarray
    positive: np.ndarray
    negative: np.ndarray


def sample_pairs(
    weights: PairWeights,
    phrase_index: np.ndarray,
    steps: int,
    batch_size: int = 64,
    seed: int = 0,
    importance: np.ndarray | None = None,
) -> list[Pairs]:
    """Batches of pairs of mentions, half of them positive; none if one kind of pair is lacking.

    Args:
        weights: [phrases, phrases] how likely two phrases are to be drawn as each kind of pair.
        phrase_index: [mentions] each mention's phrase, in rising order.
        steps: how many batches.
        batch_size: pairs in each.
        seed: of the draws.
        importance: [phrases, phrases] each pair's weight in the loss; 1 by default.

    >>> weights = PairWeights(positive=np.eye(2), negative=1 - np.eye(2))
    >>> (batch,) = sample_pairs(weights, np.array([0, 0, 1, 1]), steps=1, batch_size=4)
    >>> batch.label.tolist()
    [1, 1, -1, -1]
    """
    if not weights.positive.any() or not weights.negative.any():
        return []
    random, phrases = np.random.default_rng(seed), len(weights.positive)

    def draw(kind: np.ndarray, size: int) -> np.ndarray:
        return random.choice(phrases**2, (steps, size), p=kind.ravel() / kind.sum(dtype=float))

    half = batch_size // 2
    drawn = np.hstack([draw(weights.positive, half), draw(weights.negative, batch_size - half)])
    a, b = np.divmod(drawn, phrases)

    counts = np.bincount(phrase_index, minlength=phrases)
    firsts = np.cumsum(counts) - counts
    left = random.integers(counts[a])
    another = (left + 1 + random.integers(np.maximum(counts[a] - 1, 1))) % counts[a]
    right = np.where(a == b, another, random.integers(counts[b]))
    left, right = (firsts[a] + left).astype(np.int32), (firsts[b] + right).astype(np.int32)

    label = np.where(np.arange(batch_size) < half, 1, -1).astype(np.int32)
    weight = (np.ones(a.shape) if importance is None else importance[a, b]).astype(np.float32)
    return [Pairs(left[step], right[step], label, weight[step]) for step in range(steps)]


def masked_batches(
    batches: Iterable[Pairs],
    weights: PairWeights,
    phrase_index: np.ndarray,
    importance: np.ndarray | None = None,
) -> list[MaskedBatch]:
    """For a batch loss: the mentions of each batch of pairs, with every pair that they make.

    The arguments are those of `sample_pairs`.

    >>> weights, phrase_index = PairWeights(np.eye(2), 1 - np.eye(2)), np.array([0, 0, 1, 1])
    >>> pairs = sample_pairs(weights, phrase_index, steps=1, batch_size=4)
    >>> masked_batches(pairs, weights, phrase_index)[0].positive.shape
    (8, 8)
    """
    masked = []
    for batch in batches:
        mentions = np.concatenate([batch.left, batch.right])
        cells = np.ix_(phrase_index[mentions], phrase_index[mentions])
        worth = (mentions[:, None] != mentions) * (1 if importance is None else importance[cells])
        positive, negative = ((worth * (kind[cells] > 0)).astype(np.float32) for kind in weights)
        masked.append(MaskedBatch(mentions, positive, negative))
    return masked


def sample_by_label(
    labels: np.ndarray, steps: int, classes: int = 8, per_class: int = 4, seed: int = 0
) -> np.ndarray:
    """[steps, classes * per_class] positions, so that each item has positives in its batch.

    Args:
        labels: [items] each one's class, or -1 to leave it out.
        steps: how many batches.
        classes: in each batch, or all where there are fewer.
        per_class: items of each; a smaller class repeats some.
        seed: of the draws.

    >>> labels = np.array([0, 0, 1, 1, 2, 2])
    >>> np.bincount(labels[sample_by_label(labels, steps=1, classes=3, per_class=2)[0]]).tolist()
    [2, 2, 2]
    """
    random = np.random.default_rng(seed)
    members = [np.flatnonzero(labels == label) for label in np.unique(labels[labels >= 0])]
    batches = []
    for _ in range(steps):
        chosen = random.permutation(len(members))[:classes]
        batches.append([np.resize(random.permutation(members[c]), per_class) for c in chosen])
    return np.reshape(batches, (steps, -1))
