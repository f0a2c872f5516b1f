"""The tagger's heads on the encoder's states: for spans, for sentences, and for vectors."""

from collections.abc import Callable
from typing import NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp

from addml import metric
from addml.tagger.outputs import OPINION, OUTPUTS, POLARITY, URGENT_KINDS
from addml.tagger.words import MOST_WORDS

COMPOSERS: dict[str, Callable[[int], nn.Module]] = {
    "attention": lambda width: metric.PhraseAttention(),
    "literal": lambda width: metric.LiteralAttention(),
    "cnn": metric.Convolution,
    "mean": lambda width: metric.Mean(),
    "min": lambda width: metric.Min(),
    "max": lambda width: metric.Max(),
}
"""Each composer of `addml.metric`, for states of a given width."""

_FARTHEST = 10  # tokens from the phrase, past which all distances are alike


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


def probabilities(logits: jax.Array) -> jax.Array:
    """[..., OUTPUTS] logits as probabilities."""
    return jax.nn.sigmoid(logits).at[..., POLARITY].set(jax.nn.softmax(logits[..., POLARITY]))


class UrgencyHead(nn.Module):
    """[..., kinds] each token's evidence for each of `URGENT_KINDS`, as a logit against "none".

    A sentence has the largest of its tokens'.
    """

    @nn.compact
    def __call__(self, states: jax.Array) -> jax.Array:
        hidden = nn.gelu(nn.Dense(64, name="hidden")(states))
        return nn.Dense(len(URGENT_KINDS), name="output")(hidden) - 6.0


class Span(NamedTuple):
    """A mention among the tokens of its passage."""

    states: jax.Array  # [tokens, width]
    mask: jax.Array  # [tokens] which belong to the passage
    in_span: jax.Array  # [tokens] which belong to the phrase
    alone: jax.Array  # [width] the sum or mean of the phrase's embeddings, before the first layer


class Meaning(NamedTuple):
    """What the vector head says of a mention."""

    topic: jax.Array  # [width] of length 1; near the mentions and the name of its topic
    issue: jax.Array  # [width] of length 1; near the mentions that say the same thing
    attention: jax.Array  # [tokens]


class VectorHead(nn.Module):
    """The grouping paper's network: compose the context c for the phrase p, then an MLP.

    A vector is p + c/2 + MLP([c; p; the phrase's own embeddings]), normalised. The sum keeps what
    the encoder knew, and the MLP adds what labels teach.

    Attributes:
        composer: a name in `COMPOSERS`.
        hidden: the width of the MLP's hidden layer; 0 leaves the MLP out.
    """

    composer: str = "attention"
    hidden: int = 384

    @nn.compact
    def __call__(self, span: Span) -> Meaning:
        states, width = span.states.astype("float32"), span.states.shape[-1]
        phrase = metric.normalise(span.in_span @ states)
        alone = metric.normalise(span.alone)
        distances = self.param("distances", nn.initializers.zeros, (2 * _FARTHEST + 1, width))
        words = states + jax.nn.one_hot(_distance(span.in_span), len(distances)) @ distances
        composer = COMPOSERS[self.composer](width).copy(name="composer")
        context, attention = composer(words, span.mask, phrase)
        context = metric.normalise(context)

        def vector(name: str, start: jax.Array) -> jax.Array:
            if not self.hidden:
                return metric.normalise(start)
            mlp = metric.MLP((self.hidden,), width, name=name)
            change = mlp(jnp.concatenate([context, phrase, alone]) * width**0.5)
            gain = self.param(f"{name}_gain", nn.initializers.constant(0.2), (width,))
            return metric.normalise(start + change * gain * width**-0.5)

        topic = vector("topic", phrase + context / 2)
        issue = vector("issue", phrase / 2 + context)
        return Meaning(topic, issue, attention)


def _distance(in_span: jax.Array) -> jax.Array:
    """[tokens] how far each is before or after the phrase, counted from -`_FARTHEST`."""
    column = jnp.arange(len(in_span))
    first, last = in_span.argmax(), len(in_span) - 1 - in_span[::-1].argmax()
    return jnp.clip(column - jnp.clip(column, first, last), -_FARTHEST, _FARTHEST) + _FARTHEST
