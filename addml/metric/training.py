"""The one trainer: pure steps, scanned on the device."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from addml import devices
from addml.config import Config
from addml.embed.features import Arrays
from addml.metric.loss import LOSSES, squared_distance, weight_penalty
from addml.metric.network import Mention, Network
from addml.metric.padding import Bands, choose_bands, map_mentions
from addml.metric.pairs import Pairs
from addml.metric.threefry import fused_threefry

STEPS_AT_ONCE = 50
"""Steps between two returns to the host, where progress shows and checkpoints are written."""

_SMALL_NETWORK = 200_000  # parameters
_LONG_RUN = 50_000  # pairs; a shorter run does not repay the compiling of a faster step


class State(NamedTuple):
    """All that a step changes. Fine-tuned word vectors are `params["table"]`."""

    params: Any
    optimizer: Any
    step: Any


def _optimizer(config: Config) -> optax.GradientTransformation:
    return {"adam": optax.adam, "sgd": optax.sgd}[config.optimizer](config.learning_rate)


def initial_state(config: Config, params: Any) -> State:
    """The state before the first step."""
    shapes = jax.eval_shape(_optimizer(config).init, params)
    return State(params, jax.tree.map(lambda s: np.zeros(s.shape, s.dtype), shapes), np.int32(0))


def objective(
    params: Any,
    config: Config,
    views: Any,
    arrays: Arrays,
    batch: Pairs,
    key: jax.Array,
    bands: Bands = (),
) -> jax.Array:
    """J of Eq. 14, with the mean over the batch in place of the sum over all pairs."""
    arrays = arrays._replace(table=params.get("table", arrays.table))
    network = functools.partial(Network(config).apply, {"params": params, "views": views})

    def compose(mention: Mention, key: jax.Array) -> Any:
        return network(mention, method="views", rngs={"dropout": key})[0]

    def project(composed: Any, key: jax.Array) -> Any:
        return network(composed, True, method="project", rngs={"dropout": key})[0]

    def pair_loss(a: jax.Array, b: jax.Array, label: jax.Array) -> Any:
        return LOSSES.get(config.loss, config.loss)(squared_distance(a, b), label, config)

    which = jnp.stack([batch.left, batch.right], axis=1).ravel()
    keys = jax.random.split(key, len(which))
    vectors = jax.vmap(project)(map_mentions(compose, arrays, which, keys, bands), keys)
    losses = jax.vmap(pair_loss)(vectors[0::2], vectors[1::2], batch.label)
    penalty = config.regularisation and weight_penalty(params["mlp"], config.regularisation)
    return jnp.mean(batch.weight * losses) + penalty


def train_step(
    config: Config,
    views: Any,
    arrays: Arrays,
    state: State,
    batch: Pairs,
    key: jax.Array,
    bands: Bands = (),
) -> tuple[State, jax.Array]:
    """One update, and the loss before it."""
    inputs = config, views, arrays, batch, jax.random.fold_in(key, state.step), bands
    loss, gradient = jax.value_and_grad(objective)(state.params, *inputs)
    updates, optimizer = _optimizer(config).update(gradient, state.optimizer)
    return State(optax.apply_updates(state.params, updates), optimizer, state.step + 1), loss


def _steps(
    config: Config, bands: Bands, arrays: Arrays, views: Any, state: State, pairs: Pairs, seed: Any
) -> Any:
    key = jax.random.key(seed, impl=fused_threefry() if config.dropout else None)

    def step(state: State, batch: Pairs) -> tuple[State, jax.Array]:
        if config.batch_size % jax.device_count() == 0:
            batch = jax.lax.with_sharding_constraint(batch, devices.by_rows())
        return train_step(config, views, arrays, state, batch, key, bands)

    with jax.default_matmul_precision(devices.PRECISION):
        return jax.lax.scan(step, state, pairs)


def _tuning(config: Config, arrays: Arrays, state: State, pairs: Pairs) -> tuple[Bands, bool]:
    """For a long run on one CPU device: its bands, and whether its matrix products are small."""
    if pairs.label.size < _LONG_RUN or jax.default_backend() != "cpu" or not devices.is_single():
        return (), False
    size = sum(leaf.size for leaf in jax.tree.leaves(state.params)) // np.size(state.step)
    # The weights of a user's own composer may depend on the number of tokens.
    return () if callable(config.composer) else choose_bands(arrays, pairs), size < _SMALL_NETWORK


@functools.cache
def _compiled(config: Config, several: bool, bands: Bands, small: bool) -> Any:
    steps = functools.partial(_steps, config, bands)
    each = jax.vmap(steps, in_axes=(None, 0, 0, 0, 0)) if several else steps
    options = devices.small_product_options() if small else None
    return jax.jit(each, out_shardings=devices.everywhere(), compiler_options=options)


def train(
    config: Config,
    arrays: Arrays,
    views: Any,
    state: State,
    pairs: Pairs,
    seeds: Sequence[int] = (),
) -> Iterator[tuple[State, np.ndarray]]:
    """Go on from `state.step`, yielding the state and the losses every `STEPS_AT_ONCE` steps.

    With `seeds`, that many runs go together under `vmap`, and `views`, `state` and `pairs` have
    a leading axis of runs.
    """
    run = _compiled(replace(config, seed=0), bool(seeds), *_tuning(config, arrays, state, pairs))
    first, seed = int(np.max(state.step)), np.array(seeds or config.seed, np.uint32)
    arrays, views, state, seed = devices.place((arrays, views, state, seed), devices.everywhere())
    for start in range(first, config.steps, STEPS_AT_ONCE):
        batches = Pairs(*(x[..., start : start + STEPS_AT_ONCE, :] for x in pairs))
        state, losses = run(
            arrays, views, state, devices.place(batches, devices.everywhere()), seed
        )
        yield state, devices.to_host(losses)
