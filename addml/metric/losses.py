"""Losses over one pair (Eq. 6, 13 and 14), and over all pairs of a batch.

A batch loss takes `vectors` [batch, width], and `positive` and `negative` [batch, batch]: for each
anchor, in a row, which others belong with it and which do not. They are masks, or weights.
"""

import jax
import jax.numpy as jnp
import optax

from addml.metric.composers import normalise


def squared_distance(a: jax.Array, b: jax.Array) -> jax.Array:
    """Eq. 6: [..., width], [..., width] -> [...]. A norm, squared, has no gradient at a = b.

    >>> float(squared_distance(jnp.zeros(2), jnp.array([3.0, 4.0])))
    25.0
    """
    return jnp.sum((a - b) ** 2, axis=-1)


def pairwise_squared_distances(vectors: jax.Array) -> jax.Array:
    """Eq. 6 for every two rows: [batch, width] -> [batch, batch].

    >>> pairwise_squared_distances(jnp.array([[0.0], [2.0]])).tolist()
    [[0.0, 4.0], [4.0, 0.0]]
    """
    squares = jnp.sum(vectors**2, axis=-1)
    return jnp.maximum(squares[:, None] + squares - 2 * vectors @ vectors.T, 0)


def violation(distance: jax.Array, label: jax.Array | int, threshold: float) -> jax.Array:
    """ω = 1 - l (t - d²): by how much a pair misses the constraint of Eq. 13.

    >>> float(violation(jnp.array(2.5), 1, threshold=3))
    0.5
    """
    return 1 - label * (threshold - distance)


def logistic_loss(
    distance: jax.Array, label: jax.Array | int, threshold: float = 3.0, beta: float = 2.0
) -> jax.Array:
    """A pair's term of Eq. 14: σ(ω) / 2, where σ(ω) = log(1 + exp(β ω)) / β.

    Args:
        distance: [...] squared distances.
        label: [...] 1 for a pair that belongs together, -1 for one that does not.
        threshold: t of Eq. 13.
        beta: the larger, the nearer σ is to a hinge.

    >>> round(float(logistic_loss(jnp.array(2.0), 1, threshold=3, beta=2)), 3)
    0.173
    """
    return jax.nn.softplus(beta * violation(distance, label, threshold)) / beta / 2


def weight_penalty(params: optax.Params, regularisation: float) -> jax.Array:
    """The last term of Eq. 14: λ/2 times the squares of all weights and biases.

    >>> float(weight_penalty({"kernel": jnp.array([3.0, 4.0])}, regularisation=2))
    25.0
    """
    return regularisation / 2 * jnp.asarray(sum(jnp.vdot(w, w) for w in jax.tree.leaves(params)))


def batch_logistic_loss(
    vectors: jax.Array,
    positive: jax.Array,
    negative: jax.Array,
    threshold: float = 3.0,
    beta: float = 2.0,
) -> jax.Array:
    """Eq. 14 over all pairs of a batch. The two kinds of pair weigh the same in all.

    >>> vectors, apart = jnp.array([[0.0], [2.0]]), 1 - jnp.eye(2)
    >>> round(float(batch_logistic_loss(vectors, 0 * apart, apart)), 3)
    0.087
    """
    distances = pairwise_squared_distances(vectors)
    pull = _weighted_mean(logistic_loss(distances, 1, threshold, beta), positive)
    push = _weighted_mean(logistic_loss(distances, -1, threshold, beta), negative)
    return (pull + push) / 2


def triplet_loss(
    vectors: jax.Array, positive: jax.Array, negative: jax.Array, margin: float = 1.0
) -> jax.Array:
    """The mean of max(0, d²(anchor, positive) - d²(anchor, negative) + margin) over all triplets.

    After Schroff, Kalenichenko and Philbin (2015), Eq. 3.

    >>> vectors, labels = jnp.array([[0.0], [1.0], [2.0]]), jnp.array([0, 0, 1])
    >>> from addml.metric import label_pairs
    >>> float(triplet_loss(vectors, *label_pairs(labels)))
    0.5
    """
    distances = pairwise_squared_distances(vectors)
    hinges = jax.nn.relu(distances[:, :, None] - distances[:, None, :] + margin)
    return _weighted_mean(hinges, positive[:, :, None] * negative[:, None, :])


def supervised_contrastive_loss(
    vectors: jax.Array, positive: jax.Array, negative: jax.Array, temperature: float = 0.1
) -> jax.Array:
    """-log softmax(cosine / temperature) of each anchor's positives, among all its pairs.

    After Khosla et al. (2020), Eq. 2. Anchors with no positive do not count.

    >>> vectors, labels = jnp.array([[1.0, 0], [1, 0], [0, 1]]), jnp.array([0, 0, 1])
    >>> from addml.metric import label_pairs
    >>> round(float(supervised_contrastive_loss(vectors, *label_pairs(labels), temperature=1)), 3)
    0.313
    """
    directions = normalise(vectors)
    compared = (positive > 0) | (negative > 0)
    logits = jnp.where(compared, directions @ directions.T / temperature, -1e9)
    each = _weighted_mean(-jax.nn.log_softmax(logits), positive, axis=1)
    return _weighted_mean(each, positive.max(axis=1))


def _weighted_mean(values: jax.Array, weights: jax.Array, axis: int | None = None) -> jax.Array:
    """Zero where no value has a weight."""
    weights = weights.astype(values.dtype)
    return jnp.sum(values * weights, axis) / jnp.maximum(jnp.sum(weights, axis), 1e-9)
