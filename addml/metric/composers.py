"""Ways to turn a mention's context into one vector.

A composer is a Flax module built from the config. It maps `words` [tokens, width], `mask` [tokens]
and `phrase` [width] to a context vector and a weight for each token [tokens].
"""

from typing import Any

import flax.linen as nn
import jax
import jax.numpy as jnp

from addml.config import Config

_FILTERS = 100


def weighted_context(words: jax.Array, mask: jax.Array, scores: jax.Array) -> Any:
    """Eq. 1 and 2: the softmax of the scores, and the mean of the words under it."""
    weights = jax.nn.softmax(scores, where=mask)
    return weights @ words, weights


def normalise(x: jax.Array) -> jax.Array:
    """Length 1, with a finite gradient at zero."""
    return x * jax.lax.rsqrt(jnp.sum(x * x, axis=-1, keepdims=True) + 1e-12)


class Composer(nn.Module):
    """What every composer is built from."""

    config: Config


class LiteralAttention(Composer):
    """Eq. 2 as printed: score = W_a · [word; phrase]. The phrase cancels in the softmax."""

    @nn.compact
    def __call__(self, words: jax.Array, mask: jax.Array, phrase: jax.Array) -> Any:
        w_a = self.param("w_a", nn.initializers.glorot_uniform(), (2 * phrase.size, 1))
        for_word, for_phrase = w_a.reshape(2, -1)
        return weighted_context(words, mask, words @ for_word + phrase @ for_phrase)


class PhraseAttention(Composer):
    """score = word · (W phrase + b), over unit vectors, so the phrase changes the weights.

    W starts as `sharpness` times the identity: words that resemble the phrase weigh more.
    """

    @nn.compact
    def __call__(self, words: jax.Array, mask: jax.Array, phrase: jax.Array) -> Any:
        phrase = normalise(phrase)
        learned = nn.Dense(phrase.size, kernel_init=nn.initializers.zeros, name="query")(phrase)
        query = self.config.sharpness * phrase + phrase.size**0.5 * learned
        lengths = jnp.sqrt(jnp.sum(words * words, axis=-1) + 1e-12)
        return weighted_context(words, mask, words @ query / lengths)


class Convolution(Composer):
    """The paper's `cnn`: tanh filters over three words, then the maximum over positions."""

    @nn.compact
    def __call__(self, words: jax.Array, mask: jax.Array, phrase: jax.Array) -> Any:
        padded = jnp.pad(words * mask[:, None], ((1, 1), (0, 0)))
        trigrams = jnp.concatenate([padded[:-2], padded[1:-1], padded[2:]], axis=1)
        filters = nn.Dense(_FILTERS, kernel_init=nn.initializers.glorot_uniform())
        return _maximum(jnp.tanh(filters(trigrams)), mask)


class Mean(Composer):
    """AVG: every word weighs the same."""

    def __call__(self, words: jax.Array, mask: jax.Array, phrase: jax.Array) -> Any:
        return weighted_context(words, mask, jnp.zeros(mask.shape))


class Max(Composer):
    """MAX: the largest value in each dimension."""

    def __call__(self, words: jax.Array, mask: jax.Array, phrase: jax.Array) -> Any:
        return _maximum(words, mask)


class Min(Composer):
    """MIN: the smallest value in each dimension."""

    def __call__(self, words: jax.Array, mask: jax.Array, phrase: jax.Array) -> Any:
        negated, weights = _maximum(-words, mask)
        return -negated, weights


def _maximum(values: jax.Array, mask: jax.Array) -> Any:
    """A token's weight is the share of dimensions in which it is the largest."""
    masked = jnp.where(mask[:, None], values, -1e9)
    top = masked.max(axis=0)
    return top * mask.any(), (masked == top).mean(axis=1) * mask


COMPOSERS: dict[Any, type[Composer]] = {
    "attention": PhraseAttention,
    "literal": LiteralAttention,
    "cnn": Convolution,
    "mean": Mean,
    "min": Min,
    "max": Max,
}
