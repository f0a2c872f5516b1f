"""The one network of every recipe: compose the context, concatenate, then the MLP."""

import inspect
from collections.abc import Callable
from typing import Any, NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np

from addml.metric.composers import Composed, normalise
from addml.metric.mentions import MentionArrays

Array = jax.Array | np.ndarray


class Mention(NamedTuple):
    """The network's input. `gather` gives these with a leading batch axis."""

    words: Array  # [tokens, width]
    mask: Array  # [tokens] false for padding
    in_span: Array  # [tokens] whether the token is part of the phrase
    phrase_words: Array  # [phrase tokens, width] the phrase on its own
    phrase_mask: Array  # [phrase tokens]
    spelling: Array  # [spelling width]


class Output(NamedTuple):
    """What the network gives for a mention."""

    vector: jax.Array  # g(x), in the learned space
    context: jax.Array  # c̃ of Eq. 1, as the MLP saw it
    attention: jax.Array  # [tokens]


class ViewWeights(NamedTuple):
    """The weights of a mention's four views, which are concatenated. A weight of 0 leaves one out.

    The default is the paper's x = [c̃; p].
    """

    context: float = 1.0
    phrase: float = 1.0
    span: float = 0.0
    spelling: float = 0.0


def gather(arrays: MentionArrays, which: Array | int) -> Mention:
    """Look up the vectors of the mentions at these positions, in NumPy or JAX arrays.

    >>> arrays = MentionArrays(
    ...     table=np.eye(3),
    ...     context=np.array([[0, 1, -1]]),
    ...     in_span=np.array([[True, False, False]]),
    ...     phrase_index=np.array([0]),
    ...     phrase_tokens=np.array([[0]]),
    ...     spelling=np.zeros((1, 0)),
    ... )
    >>> gather(arrays, 0).mask.tolist()
    [True, True, False]
    """
    context, phrase = arrays.context[which], arrays.phrase_index[which]
    phrase_tokens = arrays.phrase_tokens[phrase]
    return Mention(
        words=arrays.table[context],
        mask=context >= 0,
        in_span=arrays.in_span[which],
        phrase_words=arrays.table[phrase_tokens],
        phrase_mask=phrase_tokens >= 0,
        spelling=arrays.spelling[phrase],
    )


class MLP(nn.Module):
    """Eq. 7 to 9: tanh layers from a Glorot start, with dropout on the hidden ones.

    It maps [..., width] to [..., output_dim]. With no hidden layer it is Eq. 3's linear metric.
    A `residual` one adds to its input, so it starts as the identity, and gives vectors of the
    input's width and of length `radius`.

    >>> output, _ = MLP(hidden=(8,), output_dim=3).init_with_output(jax.random.key(0), jnp.ones(5))
    >>> output.shape
    (3,)
    """

    hidden: tuple[int, ...] = (200, 100)
    output_dim: int = 50
    dropout: float = 0.0
    residual: bool = False
    radius: float = 1.0

    @nn.compact
    def __call__(self, x: jax.Array, training: bool = False) -> jax.Array:
        glorot, width = nn.initializers.glorot_uniform(), x.shape[-1]
        x = normalise(x) if self.residual else x
        h = x * width**0.5 if self.residual else x  # a unit vector's entries are tiny
        for units in self.hidden:
            h = jnp.tanh(nn.Dense(units, kernel_init=glorot)(h))
            h = nn.Dropout(self.dropout, deterministic=not training)(h)
        if self.residual:
            change = nn.Dense(width, kernel_init=nn.initializers.zeros)(h) * h.shape[-1] ** -0.5
            return normalise(x + change) * self.radius
        h = nn.Dense(self.output_dim, kernel_init=glorot)(h)
        return jnp.tanh(h) if self.hidden else h


class Network(nn.Module):
    """g of Eq. 6, for one mention.

    With `standardise`, each view has length 1, and is then centred and scaled by the "centre" and
    "spread" that the collection "views" holds for it, if any. Those are measured, not trained.

    A composer may use dropout: `nn.Dropout` acts in training alone. A composer with an argument
    `training` is also told which it is.

    >>> from addml.metric import Mean
    >>> network, words, mask = Network(Mean(), MLP(output_dim=3)), jnp.eye(4), jnp.ones(4, bool)
    >>> mention = Mention(words, mask, mask, words[:1], mask[:1], jnp.zeros(0))
    >>> output, _ = network.init_with_output(jax.random.key(0), mention)
    >>> output.vector.shape, output.attention.tolist()
    ((3,), [0.25, 0.25, 0.25, 0.25])
    """

    composer: nn.Module
    mlp: nn.Module
    weights: ViewWeights = ViewWeights()
    standardise: bool = False

    def __call__(self, mention: Mention, training: bool = False) -> Output:
        views, attention = self.views(mention, training)
        for name, measured in self.variables.get("views", {}).items():
            views[name] = (views[name] - measured["centre"]) / measured["spread"]
        weights = self.weights._asdict()
        x = jnp.concatenate([weights[name] * view for name, view in views.items()])
        return Output(self.mlp(x, training), views.get("context", x), attention)

    def views(
        self, mention: Mention, training: bool = False
    ) -> tuple[dict[str, jax.Array], jax.Array]:
        """The views that have a weight, and the composer's weight for each token."""
        words = jnp.asarray(mention.words, jnp.float32)
        phrase = _mean(jnp.asarray(mention.phrase_words, jnp.float32), mention.phrase_mask)
        context, attention = self._compose(words, mention.mask, phrase, training)
        span = _mean(words, mention.in_span)
        every = context, phrase, span, jnp.asarray(mention.spelling)
        views = {}
        for name, weight, view in zip(ViewWeights._fields, self.weights, every, strict=True):
            if weight:
                views[name] = normalise(view) if self.standardise else view
        return views, attention

    def _compose(
        self, words: jax.Array, mask: Array, phrase: jax.Array, training: bool
    ) -> Composed:
        def switch_dropout(call: Callable[..., Any], args: Any, kwargs: Any, context: Any) -> Any:
            is_dropout = isinstance(context.module, nn.Dropout)
            if not is_dropout or context.method_name != "__call__":
                return call(*args, **kwargs)
            if not training:
                return args[0] if args else kwargs["inputs"]
            if context.module.deterministic is None and len(args) < 2:
                kwargs = {"deterministic": False} | kwargs
            return call(*args, **kwargs)

        asks = "training" in inspect.signature(self.composer.__call__).parameters
        with nn.intercept_methods(switch_dropout):
            return self.composer(words, mask, phrase, **({"training": training} if asks else {}))


def _mean(words: jax.Array, mask: Array) -> jax.Array:
    return jnp.dot(mask / jnp.maximum(mask.sum(), 1), words)
