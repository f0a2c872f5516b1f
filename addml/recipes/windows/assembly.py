"""The network, the objective and the optimiser that a `Config` describes."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import flax.linen as nn
import jax
import optax

from addml import metric
from addml.config import Config
from addml.recipes.windows.records import Metric

_COMPOSERS = {
    "literal": metric.LiteralAttention,
    "cnn": metric.Convolution,
    "mean": metric.Mean,
    "min": metric.Min,
    "max": metric.Max,
}
_BATCH_LOSSES: dict[str, Callable[..., jax.Array]] = {
    "triplet": metric.triplet_loss,
    "contrastive": metric.supervised_contrastive_loss,
}
_OPTIMIZERS: dict[str, Callable[..., optax.GradientTransformation]] = {
    "adam": optax.adam,
    "sgd": optax.sgd,
}


def network(config: Config) -> metric.Network:
    # Unrelated unit vectors lie √2 apart. At this radius they just clear the margin t + 1.
    radius = ((config.threshold + 1) / 2) ** 0.5
    mlp = metric.MLP(config.hidden, config.output_dim, config.dropout, config.residual, radius)
    weights = metric.ViewWeights(**config.weights)
    return metric.Network(_composer(config), mlp, weights, config.standardise)


def _composer(config: Config) -> nn.Module:
    if isinstance(config.composer, nn.Module):
        return config.composer
    if callable(config.composer):
        takes_config = "config" in getattr(config.composer, "__dataclass_fields__", ["config"])
        return config.composer(config) if takes_config else config.composer()
    if config.composer == "attention":
        return metric.PhraseAttention(config.sharpness)
    return _COMPOSERS[config.composer]()


def objective(
    start: Metric, arrays: metric.MentionArrays
) -> metric.PairObjective | metric.BatchObjective:
    config = start.config
    kind = metric.BatchObjective if config.batch_loss else metric.PairObjective
    return kind(network(config), arrays, _loss(config), config.regularisation, start.views)


@dataclass(frozen=True)
class _PairLoss:
    """A loss with its last arguments bound. Equal ones share a compiled program."""

    function: Callable[..., jax.Array]
    settings: tuple[object, ...]

    def __call__(self, distance: jax.Array, label: jax.Array) -> jax.Array:
        return self.function(distance, label, *self.settings)


def _loss(config: Config) -> Callable[..., jax.Array]:
    if callable(config.batch_loss):
        return config.batch_loss
    if config.batch_loss:
        return _BATCH_LOSSES[config.batch_loss]
    if callable(config.loss):
        return _PairLoss(config.loss, (config,))
    return _PairLoss(metric.logistic_loss, (config.threshold, config.beta))


@functools.lru_cache(maxsize=16)  # the same optimiser object reuses its compiled program
def optimizer(
    kind: str | Callable[..., optax.GradientTransformation], learning_rate: float
) -> optax.GradientTransformation:
    return (kind if callable(kind) else _OPTIMIZERS[kind])(learning_rate)
