"""Gradient descent on any loss: pure steps, scanned on the devices."""

import contextlib
import functools
import math
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from operator import length_hint
from pathlib import Path

import jax
import numpy as np
import optax

from addml import devices
from addml.metric.state import STEPS_AT_ONCE, Batch, Params, State
from addml.progress import track


def train(
    loss: Callable[[Params, Batch, jax.Array], jax.Array],
    params: Params,
    optimizer: optax.GradientTransformation,
    batches: Iterable[Batch],
    *,
    seed: int = 0,
    workdir: str | os.PathLike[str] | None = None,
    settings: Mapping[str, object] | None = None,
    on_round: Callable[[Params, np.ndarray], None] | None = None,
) -> tuple[Params, np.ndarray]:
    """Take one step of the optimiser for each batch.

    Args:
        loss: a pure function of the parameters, a batch and a random key, to a scalar. Bind large
            arrays with `jax.tree_util.Partial`, so that they are not compiled in as constants.
        params: a pytree of the arrays to train.
        optimizer: any optax optimiser.
        batches: pytrees of arrays, all of one shape. Their first axis is split over the devices.
        seed: gives each step its key.
        workdir: a folder for checkpoints. The same call then goes on from the newest one, and a
            call with other data, shapes or `settings` is refused.
        settings: what else defines the run, as JSON values.
        on_round: called every 50 steps and at the end, with what `train` would then return.

    Returns:
        The trained parameters, and [steps] the loss before each step.

    >>> def loss(weight, batch, key):
    ...     return ((weight * batch - 3 * batch) ** 2).mean()
    >>> weight, history = train(loss, 0.0, optax.sgd(0.2), [np.ones(4)] * 30)
    >>> round(float(weight), 3), history.shape, float(history[0])
    (3.0, (30,), 9.0)
    """
    steps = length_hint(batches)
    stretches = _stretches(batches)
    objective = devices.place(_as_pytree(loss), devices.everywhere())
    state = State(params, optimizer.init(params), np.int32(0))
    history = np.zeros(0, np.float32)
    with contextlib.ExitStack() as stack:
        checkpoints = None
        if workdir is not None:
            from addml.metric.checkpoints import open_checkpoints  # Orbax takes seconds to load

            opened = open_checkpoints(Path(workdir), settings or {}, seed)
            checkpoints = stack.enter_context(opened)
            state, history, stretches = checkpoints.resume(objective, state, stretches)
        state = devices.place(state, devices.everywhere())
        left = max(math.ceil((steps - len(history)) / STEPS_AT_ONCE), 0)
        for stretch in track(stretches, f"Training, rounds of {STEPS_AT_ONCE} steps", left):
            placed = devices.place((stretch, np.uint32(seed)), devices.everywhere())
            state, losses = _run(optimizer, objective, state, *placed)
            history = np.concatenate([history, devices.to_host(losses)])
            if checkpoints:
                checkpoints.save(state, history, stretch)
            if on_round:
                on_round(jax.device_get(state.params), history)
    return jax.device_get(state.params), history


def train_step(
    loss: Callable[[Params, Batch, jax.Array], jax.Array],
    optimizer: optax.GradientTransformation,
    state: State[Params],
    batch: Batch,
    key: jax.Array,
) -> tuple[State[Params], jax.Array]:
    """One update, and the loss before it."""
    value, gradient = jax.value_and_grad(loss)(state.params, batch, key)
    updates, moments = optimizer.update(gradient, state.optimizer, state.params)
    params = optax.apply_updates(state.params, updates)
    return State(params, moments, state.step + 1), value


@functools.partial(jax.jit, static_argnums=0)
def _run(
    optimizer: optax.GradientTransformation,
    loss: Callable[[Params, Batch, jax.Array], jax.Array],
    state: State[Params],
    stretch: Batch,
    seed: jax.Array,
) -> tuple[State[Params], jax.Array]:
    def step(state: State[Params], batch: Batch) -> tuple[State[Params], jax.Array]:
        key = jax.random.fold_in(jax.random.key(seed), state.step)
        return train_step(loss, optimizer, state, jax.tree.map(_split_rows, batch), key)

    with jax.default_matmul_precision(devices.PRECISION):
        return jax.lax.with_sharding_constraint(
            jax.lax.scan(step, state, stretch), devices.everywhere()
        )


def _split_rows(array: jax.Array) -> jax.Array:
    if array.ndim == 0 or len(array) % jax.device_count():
        return array
    return jax.lax.with_sharding_constraint(array, devices.by_rows())


def _as_pytree(function: Callable[..., jax.Array]) -> Callable[..., jax.Array]:
    """A function in a form that `jit` takes as an argument."""
    is_plain = jax.tree_util.all_leaves([function])
    return jax.tree_util.Partial(function) if is_plain else function


def _stretches(batches: Iterable[Batch]) -> Iterator[Batch]:
    """The batches, stacked `STEPS_AT_ONCE` at a time."""
    remaining = iter(batches)
    while some := list(islice(remaining, STEPS_AT_ONCE)):
        yield jax.tree.map(lambda *leaves: np.stack(leaves), *some)
