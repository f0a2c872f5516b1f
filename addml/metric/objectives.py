"""A network and a loss, joined into the function that `train` minimises.

An objective is a pytree that holds the mentions' arrays. Calling it with the parameters, a batch
and a random key gives the batch's loss. Where the parameters have a "table", that is trained in
place of the arrays' own.
"""

from collections.abc import Callable

import jax
import jax.numpy as jnp
from flax import struct

from addml.arrays import Nested
from addml.metric.losses import squared_distance, weight_penalty
from addml.metric.mentions import MentionArrays
from addml.metric.network import Array, Mention, Network, gather
from addml.metric.samplers import MaskedBatch, Pairs


class _Objective(struct.PyTreeNode):
    network: Network = struct.field(pytree_node=False)
    arrays: MentionArrays
    loss: Callable[..., jax.Array] = struct.field(pytree_node=False)
    regularisation: float = struct.field(pytree_node=False, default=0.0)
    views: Nested | None = None

    def vectors(self, params: Nested, mentions: Array, key: jax.Array) -> jax.Array:
        """[mentions, width] vectors in training. Each mention has its own dropout mask."""
        arrays = self.arrays._replace(table=params.get("table", self.arrays.table))
        variables = {"params": params, "views": self.views or {}}

        def vector(mention: Mention, key: jax.Array) -> jax.Array:
            output, _ = self.network.apply(
                variables, mention, training=True, rngs={"dropout": key}, mutable=[]
            )
            return output.vector

        return jax.vmap(vector)(gather(arrays, mentions), jax.random.split(key, len(mentions)))

    def penalty(self, params: Nested) -> jax.Array | float:
        return self.regularisation and weight_penalty(params["mlp"], self.regularisation)


class PairObjective(_Objective):
    """J of Eq. 14, with the mean over a batch of `Pairs` in place of the sum over all pairs.

    Args:
        network: g.
        arrays: the mentions.
        loss: of one pair's squared distance and its label, such as `logistic_loss`.
        regularisation: λ, on the MLP.
        views: the network's collection of that name, if it has one.
    """

    def __call__(self, params: Nested, batch: Pairs, key: jax.Array) -> jax.Array:
        mentions = jnp.stack([batch.left, batch.right], axis=1).ravel()
        vectors = self.vectors(params, mentions, key)
        distances = squared_distance(vectors[0::2], vectors[1::2])
        losses = jax.vmap(self.loss)(distances, batch.label)
        return jnp.mean(batch.weight * losses) + self.penalty(params)


class BatchObjective(_Objective):
    """As `PairObjective`, over a `MaskedBatch` and with a batch loss such as `triplet_loss`."""

    def __call__(self, params: Nested, batch: MaskedBatch, key: jax.Array) -> jax.Array:
        vectors = self.vectors(params, batch.mentions, key)
        return self.loss(vectors, batch.positive, batch.negative) + self.penalty(params)
