"""The tagger's network: an adapted encoder, and a head that scores every span of a few words."""

from typing import NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np

from addml.arrays import Nested
from addml.encoder.bert import Bert
from addml.opinions.tagger.words import MOST_WORDS

OPINION, VERDICT, POLARITY = 0, 1, slice(2, 5)
"""A span's outputs: whether it is an opinion's phrase; whether that opinion is a bare verdict on
the thing reviewed; and one for each of `SENTIMENTS`."""
OUTPUTS = 5


class Rows(NamedTuple):
    """[rows, tokens] packed passages."""

    ids: jax.Array | np.ndarray
    texts: jax.Array | np.ndarray  # the number of each token's passage; -1 for padding
    opens_word: jax.Array | np.ndarray  # whether the token is the first of a word


class SpanHead(nn.Module):
    """Scores a span from the states of its first and last words, and from its length."""

    hidden: int = 256

    @nn.compact
    def __call__(self, states: jax.Array, opens_word: jax.Array) -> jax.Array:
        """[rows, tokens, MOST_WORDS, OUTPUTS] logits of the spans that start at each token."""
        as_first = nn.Dense(self.hidden, name="first")(states)
        as_last = nn.Dense(self.hidden, name="last")(states)
        lengths = self.param("lengths", nn.initializers.normal(0.5), (MOST_WORDS, self.hidden))
        output = nn.Dense(OUTPUTS, kernel_init=nn.initializers.zeros, name="output")
        next_word, last, logits = _next_words(opens_word), as_last, []
        for length in lengths:
            logits.append(output(nn.gelu(as_first + last + length)))
            last = jnp.take_along_axis(last, next_word[..., None], axis=1)
        # Few spans are opinions, so that output starts low.
        return jnp.stack(logits, axis=2) - 4.0 * (jnp.arange(OUTPUTS) == OPINION)


def _next_words(opens_word: jax.Array) -> jax.Array:
    """[rows, tokens] the first token of the word after each token."""
    tokens = opens_word.shape[1]
    own = jnp.where(opens_word, jnp.arange(tokens), tokens - 1)
    after = jnp.pad(own[:, 1:], ((0, 0), (0, 1)), constant_values=tokens - 1)
    return jax.lax.cummin(after, axis=1, reverse=True)


def span_logits(
    bert: Bert, variables: Nested, head: Nested, rows: Rows, key: jax.Array | None = None
) -> jax.Array:
    """The head's output on the encoder's states. With a key, dropout acts."""
    rngs = {} if key is None else {"dropout": key}
    states = bert.apply(variables, rows.ids, rows.texts, rngs=rngs)
    return jnp.asarray(SpanHead().apply({"params": head}, states, rows.opens_word))


def probabilities(logits: jax.Array) -> jax.Array:
    """[..., OUTPUTS] logits as probabilities."""
    either_or = jax.nn.sigmoid(logits[..., : POLARITY.start])
    return jnp.concatenate([either_or, jax.nn.softmax(logits[..., POLARITY])], axis=-1)
