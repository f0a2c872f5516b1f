"""The BERT encoder in Flax, over rows that each hold several packed texts."""

import functools
from collections.abc import Mapping
from typing import Any

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np

from addml.devices import PRECISION


class Layer(nn.Module):
    """One transformer layer. A token attends only to the tokens of its own text."""

    heads: int
    hidden: int
    epsilon: float

    @nn.compact
    def __call__(self, states: jax.Array, texts: jax.Array) -> jax.Array:
        """[rows, tokens, width] states and [rows, tokens] text numbers -> new states."""
        rows, tokens, width = states.shape
        dense = functools.partial(nn.Dense, precision=PRECISION)
        norm = functools.partial(nn.LayerNorm, self.epsilon)
        x = states.reshape(rows * tokens, width)

        def by_head(name: str) -> jax.Array:
            return dense(width, name=name)(x).reshape(rows, tokens, self.heads, -1).swapaxes(1, 2)

        query, key, value = by_head("query"), by_head("key"), by_head("value")
        scores = jnp.einsum("rhqd,rhkd->rhqk", query, key, precision=PRECISION)
        same_text = (texts[:, :, None] == texts[:, None, :])[:, None]
        scores = scores * key.shape[-1] ** -0.5 + jnp.where(same_text, 0, -1e9)
        weights = jnp.exp(scores - scores.max(axis=-1, keepdims=True))
        mixed = jnp.einsum("rhqk,rhkd->rhqd", weights, value, precision=PRECISION)
        mixed /= weights.sum(axis=-1, keepdims=True)  # the softmax's division, on fewer numbers
        mixed = mixed.swapaxes(1, 2).reshape(x.shape)
        x = norm(name="mix_norm")(x + dense(width, name="mix")(mixed))
        up = dense(self.hidden, name="up")(x)
        up = 0.5 * up * (1 + jax.lax.erf(up * 0.5**0.5))  # GELU; nn.gelu's erfc is slower on CPU
        return norm(name="out_norm")(x + dense(width, name="down")(up)).reshape(states.shape)


@functools.partial(jax.jit, static_argnums=0)
def apply_layer(layer: Layer, params: Any, states: jax.Array, texts: jax.Array) -> Any:
    """Compiled once for a row length, then run with each layer's weights in turn."""
    return layer.apply({"params": params}, states, texts)


def embed_tokens(
    weights: Mapping[str, np.ndarray], ids: np.ndarray, positions: np.ndarray, epsilon: float
) -> np.ndarray:
    """The input of the first layer. It is looked up on the host, where the vocabulary stays."""
    x = weights["embeddings.word_embeddings.weight"][ids]
    x += weights["embeddings.position_embeddings.weight"][positions]
    x += weights["embeddings.token_type_embeddings.weight"][0]
    x -= x.mean(-1, keepdims=True)
    x /= np.sqrt(np.square(x).mean(-1, keepdims=True) + np.float32(epsilon))
    return x * weights["embeddings.LayerNorm.weight"] + weights["embeddings.LayerNorm.bias"]


def layer_params(weights: Mapping[str, np.ndarray], index: int) -> dict[str, Any]:
    """One layer's weights, from Hugging Face's names and layout to those of `Layer`."""
    prefix = f"encoder.layer.{index}"

    def dense(name: str) -> dict[str, np.ndarray]:
        kernel = np.ascontiguousarray(weights[f"{prefix}.{name}.weight"].T)
        return {"kernel": kernel, "bias": weights[f"{prefix}.{name}.bias"]}

    def norm(name: str) -> dict[str, np.ndarray]:
        stem = f"{prefix}.{name}.LayerNorm"
        return {"scale": weights[f"{stem}.weight"], "bias": weights[f"{stem}.bias"]}

    return {
        **{name: dense(f"attention.self.{name}") for name in ("query", "key", "value")},
        "mix": dense("attention.output.dense"),
        "mix_norm": norm("attention.output"),
        "up": dense("intermediate.dense"),
        "down": dense("output.dense"),
        "out_norm": norm("output"),
    }
