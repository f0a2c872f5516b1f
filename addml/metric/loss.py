"""The pair loss: Eq. 6, 13 and 14."""

from typing import Any

import jax
import jax.numpy as jnp

from addml.config import Config


def squared_distance(a: jax.Array, b: jax.Array) -> jax.Array:
    """Eq. 6: [..., width], [..., width] -> [...]. A norm, squared, has no gradient at a = b."""
    return jnp.sum((a - b) ** 2, axis=-1)


def violation(distance: jax.Array, label: jax.Array, threshold: float) -> jax.Array:
    """ω = 1 - l (t - d²): by how much a pair misses the constraint of Eq. 13."""
    return 1 - label * (threshold - distance)


def logistic_loss(distance: jax.Array, label: jax.Array, config: Config) -> jax.Array:
    """A pair's term of Eq. 14: σ(ω) / 2, where σ(ω) = log(1 + exp(β ω)) / β.

    Args:
        distance: [...] squared distances.
        label: [...] 1 for a pair that belongs together, -1 for one that does not.
        config: gives t and β.

    >>> config = Config(threshold=3, beta=2)
    >>> round(float(logistic_loss(jnp.array(2.0), jnp.array(1), config)), 3)
    0.173
    """
    omega = violation(distance, label, config.threshold)
    return jax.nn.softplus(config.beta * omega) / config.beta / 2


def weight_penalty(mlp: Any, regularisation: float) -> jax.Array:
    """The last term of Eq. 14: λ/2 times the squares of the MLP's weights and biases."""
    return regularisation / 2 * jnp.asarray(sum(jnp.vdot(w, w) for w in jax.tree.leaves(mlp)))


LOSSES: dict[Any, Any] = {"logistic": logistic_loss}
