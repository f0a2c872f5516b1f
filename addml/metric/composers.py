"""Ways to turn a mention's context into one vector.

A composer is a Flax module. It maps `words` [tokens, width], `mask` [tokens] and `phrase` [width]
to a context vector and a weight for each token [tokens].
"""

import flax.linen as nn
import jax
import jax.numpy as jnp

Composed = tuple[jax.Array, jax.Array]
"""The context vector, and each token's weight."""


def weighted_context(words: jax.Array, mask: jax.Array, scores: jax.Array) -> Composed:
    """Eq. 1 and 2: the softmax of [tokens] scores, and the mean of [tokens, width] words under it.

    >>> context, weights = weighted_context(jnp.eye(3), jnp.array([True, True, False]), jnp.ones(3))
    >>> context.tolist()
    [0.5, 0.5, 0.0]
    """
    weights = jax.nn.softmax(scores, where=mask)
    return weights @ words, weights


def normalise(x: jax.Array) -> jax.Array:
    """[..., width] rows of length 1, with a finite gradient at zero.

    >>> normalise(jnp.array([0.0, 2.0])).round(3).tolist()
    [0.0, 1.0]
    """
    return x * jax.lax.rsqrt(jnp.sum(x * x, axis=-1, keepdims=True) + 1e-12)


class LiteralAttention(nn.Module):
    """Eq. 2 as printed: score = W_a · [word; phrase]. The phrase cancels in the softmax.

    >>> inputs = jnp.eye(3), jnp.ones(3, bool), jnp.ones(3)
    >>> LiteralAttention().init(jax.random.key(0), *inputs)["params"]["w_a"].shape
    (6, 1)
    """

    @nn.compact
    def __call__(self, words: jax.Array, mask: jax.Array, phrase: jax.Array) -> Composed:
        w_a = self.param("w_a", nn.initializers.glorot_uniform(), (2 * phrase.size, 1))
        for_word, for_phrase = w_a.reshape(2, -1)
        return weighted_context(words, mask, words @ for_word + phrase @ for_phrase)


class PhraseAttention(nn.Module):
    """score = word · (W phrase + b), over unit vectors, so the phrase changes the weights.

    W starts as `sharpness` times the identity: words that resemble the phrase weigh more.

    >>> inputs = jnp.eye(3), jnp.ones(3, bool), jnp.array([0.0, 1.0, 0.0])
    >>> (_, weights), _ = PhraseAttention().init_with_output(jax.random.key(0), *inputs)
    >>> int(weights.argmax())
    1
    """

    sharpness: float = 2.0

    @nn.compact
    def __call__(self, words: jax.Array, mask: jax.Array, phrase: jax.Array) -> Composed:
        phrase = normalise(phrase)
        learned = nn.Dense(phrase.size, kernel_init=nn.initializers.zeros, name="query")(phrase)
        query = self.sharpness * phrase + phrase.size**0.5 * learned
        lengths = jnp.sqrt(jnp.sum(words * words, axis=-1) + 1e-12)
        return weighted_context(words, mask, words @ query / lengths)


class Convolution(nn.Module):
    """The paper's `cnn`: tanh filters over three words, then the maximum over positions.

    >>> inputs = jnp.eye(3), jnp.ones(3, bool), jnp.ones(3)
    >>> (context, _), _ = Convolution(filters=5).init_with_output(jax.random.key(0), *inputs)
    >>> context.shape
    (5,)
    """

    filters: int = 100

    @nn.compact
    def __call__(self, words: jax.Array, mask: jax.Array, phrase: jax.Array) -> Composed:
        padded = jnp.pad(words * mask[:, None], ((1, 1), (0, 0)))
        trigrams = jnp.concatenate([padded[:-2], padded[1:-1], padded[2:]], axis=1)
        filters = nn.Dense(self.filters, kernel_init=nn.initializers.glorot_uniform())
        return _maximum(jnp.tanh(filters(trigrams)), mask)


class Mean(nn.Module):
    """AVG: every word weighs the same.

    >>> Mean().apply({}, jnp.array([[1.0], [3.0]]), jnp.ones(2, bool), jnp.ones(1))[0].tolist()
    [2.0]
    """

    def __call__(self, words: jax.Array, mask: jax.Array, phrase: jax.Array) -> Composed:
        return weighted_context(words, mask, jnp.zeros(mask.shape))


class Max(nn.Module):
    """MAX: the largest value in each dimension.

    >>> Max().apply({}, jnp.array([[1.0], [3.0]]), jnp.ones(2, bool), jnp.ones(1))[0].tolist()
    [3.0]
    """

    def __call__(self, words: jax.Array, mask: jax.Array, phrase: jax.Array) -> Composed:
        return _maximum(words, mask)


class Min(nn.Module):
    """MIN: the smallest value in each dimension.

    >>> Min().apply({}, jnp.array([[1.0], [3.0]]), jnp.ones(2, bool), jnp.ones(1))[0].tolist()
    [1.0]
    """

    def __call__(self, words: jax.Array, mask: jax.Array, phrase: jax.Array) -> Composed:
        negated, weights = _maximum(-words, mask)
        return -negated, weights


def _maximum(values: jax.Array, mask: jax.Array) -> Composed:
    """A token's weight is the share of dimensions in which it is the largest."""
    masked = jnp.where(mask[:, None], values, -1e9)
    top = masked.max(axis=0)
    return top * mask.any(), (masked == top).mean(axis=1) * mask
