"""The encoder on the devices: packed batches to token states, or to one vector for each text."""

import functools
from collections.abc import Iterator

import jax
import jax.numpy as jnp
import numpy as np

from addml import devices
from addml.arrays import Nested
from addml.encoder.bert import Bert
from addml.encoder.description import Source
from addml.encoder.packing import Batch, pack
from addml.encoder.weights import in_precision
from addml.hardware import overlapped
from addml.progress import track


class EncoderOnDevices:
    def __init__(self, source: Source, bert: Bert, params: Nested, precision: str) -> None:
        self._source, self._bert = source, bert
        self._params = devices.place(in_precision(params, precision), devices.everywhere())

    def run(self, ids: list[list[int]], pooled: bool) -> Iterator[tuple[Batch, np.ndarray]]:
        """Each batch of these texts, with its states or, if `pooled`, its texts' vectors."""
        batches = pack(ids, devices.tokens_per_batch(), self._source.max_tokens)

        def forward(batch: Batch) -> np.ndarray:
            rows = devices.place((batch.ids, batch.texts), devices.by_rows())
            result = last_states(self._bert, self._params, *rows)
            if pooled:
                members, count = batch.members()
                members = devices.place(members, devices.by_rows())
                result = _pool(self._source.pooling, count, result, members)
            return devices.to_host(result)

        results = track(overlapped(forward, batches), "Encoding", len(batches))
        return zip(batches, results, strict=True)


@functools.partial(jax.jit, static_argnums=0)
def last_states(bert: Bert, params: Nested, ids: jax.Array, texts: jax.Array) -> jax.Array:
    """[rows, tokens, width] float16 states of one packed batch."""
    with jax.default_matmul_precision(devices.precision_of(params["layer_0"]["up"]["kernel"])):
        return jnp.asarray(bert.apply({"params": params}, ids, texts), "float16")


@functools.partial(jax.jit, static_argnums=(0, 1))
def _pool(how: str, count: int, states: jax.Array, members: jax.Array) -> jax.Array:
    """[count, width] from [rows, tokens, width] states and each token's text; -1 is padding."""
    states, members = states.reshape(members.size, -1).astype("float32"), members.ravel()
    if how == "max":
        return jax.ops.segment_max(states, members, count)
    weights = members >= 0 if how == "mean" else members != jnp.roll(members, 1).at[0].set(-1)
    sums = jax.ops.segment_sum(states * weights[:, None], members, count)
    return (
        sums
        / jnp.maximum(jax.ops.segment_sum(weights.astype("float32"), members, count), 1)[:, None]
    )
