"""The one network of every recipe: compose the context, concatenate, then the MLP."""

from typing import Any, NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp

from addml.config import Config
from addml.embed.features import Arrays
from addml.metric.composers import COMPOSERS, normalise


class Mention(NamedTuple):
    """The network's input. `gather` gives these with a leading batch axis."""

    words: Any  # [tokens, width]
    mask: Any  # [tokens] false for padding
    in_span: Any  # [tokens]
    phrase_words: Any  # [phrase tokens, width]
    phrase_mask: Any  # [phrase tokens]
    spelling: Any


class Output(NamedTuple):
    """What the network gives for a mention, or, pooled, for a phrase."""

    vector: Any  # g(x), in the learned space
    context: Any  # c̃ of Eq. 1, before the MLP
    attention: Any  # [tokens] always for each mention


def gather(arrays: Arrays, which: Any) -> Mention:
    """Look up some mentions' vectors, in NumPy or JAX arrays."""
    table, context, owner = arrays.table, arrays.context[which], arrays.owner[which]
    phrase, spelling = arrays.phrase[owner], arrays.spelling[owner]
    return Mention(
        table[context], context >= 0, arrays.in_span[which], table[phrase], phrase >= 0, spelling
    )


def _mean(words: jax.Array, mask: jax.Array) -> jax.Array:
    return (mask / jnp.maximum(mask.sum(), 1)) @ words


class MLP(nn.Module):
    """Eq. 7 to 9: tanh layers from a Glorot start, with dropout on the hidden ones."""

    config: Config

    @nn.compact
    def __call__(self, x: jax.Array, training: bool = False) -> jax.Array:
        config, glorot = self.config, nn.initializers.glorot_uniform()
        h = x * x.size**0.5 if config.residual else x  # a unit vector's entries are tiny
        for width in config.hidden:
            h = jnp.tanh(nn.Dense(width, kernel_init=glorot)(h))
            h = nn.Dropout(config.dropout, deterministic=not training)(h)
        if config.residual:
            change = nn.Dense(x.size, kernel_init=nn.initializers.zeros)(h) * h.size**-0.5
            # Unrelated unit vectors lie √2 apart. At this length they just clear the margin t + 1.
            return normalise(x + change) * ((config.threshold + 1) / 2) ** 0.5
        h = nn.Dense(config.output_dim, kernel_init=glorot)(h)
        return jnp.tanh(h) if config.hidden else h


class Network(nn.Module):
    """g of Eq. 6, for one mention.

    With `standardise`, the collection "views" holds each view's centre and spread. They are
    measured once over the phrases, and not trained.
    """

    config: Config

    def setup(self) -> None:
        self.composer: Any = COMPOSERS.get(self.config.composer, self.config.composer)(self.config)  # type: ignore[operator]
        self.mlp = MLP(self.config)

    def views(self, mention: Mention) -> tuple[dict[str, jax.Array], jax.Array]:
        """The views that have a weight, and the composer's weight for each token."""
        words = mention.words.astype(jnp.float32)
        phrase = _mean(mention.phrase_words.astype(jnp.float32), mention.phrase_mask)
        context, attention = self.composer(words, mention.mask, phrase)
        span = _mean(words, mention.in_span)
        views = {"context": context, "phrase": phrase, "span": span, "spelling": mention.spelling}
        scale = normalise if self.config.standardise else lambda view: view
        return {name: scale(v) for name, v in views.items() if self.config.weights[name]}, attention

    def project(self, views: dict[str, jax.Array], training: bool = False) -> Any:
        """The vector in the learned space, and the context as the MLP saw it."""
        if self.config.standardise and not self.is_initializing():
            measured = self.variables["views"]
            views = {
                k: (v - measured[k]["centre"]) / measured[k]["spread"] for k, v in views.items()
            }
        x = jnp.concatenate([w * views[name] for name, w in self.config.weights.items() if w])
        vector = self.mlp(normalise(x) if self.config.residual else x, training)
        return vector, views.get("context", x)

    def __call__(self, mention: Mention, training: bool = False) -> Output:
        views, attention = self.views(mention)
        return Output._make([*self.project(views, training), attention])
