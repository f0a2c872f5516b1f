"""The BERT encoder in Flax: one pure function from token ids to states."""

import flax.linen as nn
import jax
import jax.numpy as jnp

ADAPTER = "adapter"
"""The variable collection that holds a low-rank adapter."""


@jax.custom_vjp
def _rounded_product(x: jax.Array, kernel: jax.Array) -> jax.Array:
    """[rows, inputs] times a bfloat16 [inputs, outputs], summed in float32."""
    return jnp.dot(x.astype(kernel.dtype), kernel, preferred_element_type=jnp.float32)


def _rounded_gradients(inputs: tuple[jax.Array, jax.Array], dy: jax.Array) -> tuple[jax.Array, ...]:
    """JAX's own rule would do these two products in float32, at half the speed."""
    x, kernel = inputs
    dy = dy.astype(kernel.dtype)
    # A CPU multiplies fast only where the transpose is written out first.
    transposed = jax.lax.optimization_barrier(x.T)
    return _rounded_product(dy, kernel.T), _rounded_product(transposed, dy).astype(kernel.dtype)


_rounded_product.defvjp(
    lambda x, kernel: (_rounded_product(x, kernel), (x.astype(kernel.dtype), kernel)),
    _rounded_gradients,
)


class AdaptedDense(nn.Module):
    """x W + b, plus x A B where the adapter has A ("down") and B ("up") for this product.

    The product runs in the precision of W, and is summed in float32.
    """

    features: int

    @nn.compact
    def __call__(self, x: jax.Array) -> jax.Array:
        kernel = self.param("kernel", nn.initializers.lecun_normal(), (x.shape[-1], self.features))
        bias = self.param("bias", nn.initializers.zeros, (self.features,))
        y = (_rounded_product(x, kernel) if kernel.dtype == jnp.bfloat16 else x @ kernel) + bias
        if self.has_variable(ADAPTER, "down"):
            y += x @ self.get_variable(ADAPTER, "down") @ self.get_variable(ADAPTER, "up")
        return y


class Layer(nn.Module):
    """One transformer layer. A token attends only to the tokens of its own text."""

    heads: int
    hidden: int
    epsilon: float
    dropout: float

    @nn.compact
    def __call__(self, states: jax.Array, texts: jax.Array) -> jax.Array:
        """[rows, tokens, width] states and [rows, tokens] text numbers -> new states."""
        rows, tokens, width = states.shape
        drop = nn.Dropout(self.dropout, deterministic=not self.has_rng("dropout"))
        x = states.reshape(rows * tokens, width)

        def by_head(name: str) -> jax.Array:
            projected = AdaptedDense(width, name=name)(x)
            return projected.reshape(rows, tokens, self.heads, -1).swapaxes(1, 2)

        query, key, value = by_head("query"), by_head("key"), by_head("value")
        scores = jnp.einsum("rhqd,rhkd->rhqk", query, key) * key.shape[-1] ** -0.5
        same_text = (texts[:, :, None] == texts[:, None, :])[:, None]
        scores += jnp.where(same_text, 0, -1e9)
        weights = jnp.exp(scores - jax.lax.stop_gradient(scores.max(axis=-1, keepdims=True)))
        mixed = jnp.einsum("rhqk,rhkd->rhqd", weights, value)
        mixed /= weights.sum(axis=-1, keepdims=True)  # the softmax's division, on fewer numbers
        mixed = AdaptedDense(width, name="mix")(mixed.swapaxes(1, 2).reshape(x.shape))
        x = nn.LayerNorm(self.epsilon, name="mix_norm")(x + drop(mixed))

        up = AdaptedDense(self.hidden, name="up")(x)
        up = 0.5 * up * (1 + jax.lax.erf(up * 0.5**0.5))  # GELU; nn.gelu's erfc is slower on CPU
        down = AdaptedDense(width, name="down")(up)
        return nn.LayerNorm(self.epsilon, name="out_norm")(x + drop(down)).reshape(states.shape)


class Bert(nn.Module):
    """Token ids to the states after `depth` layers.

    Apply it to `{"params": params}`, or to `{"params": params, "adapter": adapter}` for gradients
    that reach a low-rank adapter. `bert.clone(depth=3)` runs the first three layers of the same
    parameters. Dropout acts only when `apply` is given a "dropout" key.

    >>> bert = Bert(vocabulary=50, positions=16, width=8, heads=2, hidden=16, depth=2)
    >>> ids = jnp.array([[2, 7, 9, 3]])
    >>> variables = bert.init(jax.random.key(0), ids)
    >>> bert.clone(depth=1).apply(variables, ids).shape
    (1, 4, 8)
    """

    vocabulary: int
    positions: int
    width: int
    heads: int
    hidden: int
    depth: int
    epsilon: float = 1e-12
    first_position: int = 0  # RoBERTa counts positions from after its padding id
    dropout: float = 0.1

    @nn.compact
    def __call__(self, ids: jax.Array, texts: jax.Array | None = None) -> jax.Array:
        """The last layer's states.

        Args:
            ids: [rows, tokens] token ids.
            texts: [rows, tokens] equal along each text of a row, and different for its next text
                and for its padding. A mask of the real tokens will do for one text a row.

        Returns:
            [rows, tokens, width]
        """
        texts = jnp.zeros_like(ids) if texts is None else texts
        words = nn.Embed(self.vocabulary, self.width, name="words")(ids)
        places = jnp.minimum(self.first_position + _positions_in_text(texts), self.positions - 1)
        positions = nn.Embed(self.positions, self.width, name="positions")(places)
        token_type = self.param("token_type", nn.initializers.zeros, (self.width,))
        states = nn.LayerNorm(self.epsilon, name="norm")(words + positions + token_type)
        for number in range(self.depth):
            layer = Layer(
                self.heads, self.hidden, self.epsilon, self.dropout, name=f"layer_{number}"
            )
            states = layer(states, texts)
        return states


def _positions_in_text(texts: jax.Array) -> jax.Array:
    """[rows, tokens] each token's distance from the start of its text."""
    column = jnp.arange(texts.shape[1])
    opens = texts != jnp.roll(texts, 1, axis=1)
    return column - jax.lax.cummax(jnp.where(opens, column, 0), axis=1)
