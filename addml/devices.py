"""Where arrays live: one mesh axis over every device, of one host or of several."""

import functools
import re
from typing import Any

import jax
import numpy as np
from jax.sharding import AxisType, Mesh, NamedSharding, PartitionSpec

from addml.errors import InputError
from addml.hardware import several_hosts
from addml.progress import log

PRECISION = "highest"
"""float32 products are full float32 on every device; GPUs and TPUs would otherwise round inputs."""


def precision_of(kernel: jax.Array) -> str:
    """What JAX is told for a network with such matrices."""
    return PRECISION if kernel.dtype == np.float32 else "default"


@functools.cache
def _mesh() -> Mesh:
    log.info("Computing on %s", describe())
    # Explicit axes, the default of jax.make_mesh, break vmap over random keys.
    return Mesh(np.array(jax.devices()), ("rows",), axis_types=(AxisType.Auto,))


def by_rows() -> NamedSharding:
    """Split the first axis over the devices."""
    return NamedSharding(_mesh(), PartitionSpec("rows"))


def everywhere() -> NamedSharding:
    """Keep a whole copy on each device."""
    return NamedSharding(_mesh(), PartitionSpec())


def place(tree: Any, sharding: NamedSharding) -> Any:
    """Put arrays on the devices. Every host must hold the same values."""

    def put(leaf: Any) -> jax.Array:
        if isinstance(leaf, jax.Array) and leaf.sharding == sharding:
            return leaf
        value = np.asarray(leaf)
        return jax.make_array_from_callback(value.shape, sharding, lambda part: value[part])

    return jax.tree.map(put, tree)


def to_host(array: jax.Array) -> np.ndarray:
    """The whole of an array, wherever its parts are."""
    if array.is_fully_addressable or array.is_fully_replicated:
        return np.asarray(array)
    return np.asarray(jax.jit(lambda x: x, out_shardings=everywhere())(array))


def tokens_per_batch() -> int:
    """A batch that stays in a CPU's cache, or that keeps an accelerator busy."""
    return (1024 if jax.default_backend() == "cpu" else 16384) * jax.device_count()


def join(where: str) -> bool:
    """Join other processes, given "host:port,count,index". True for the first of them."""
    if not (parts := re.fullmatch(r"(.+:\d+),(\d+),(\d+)", where)) or int(parts[3]) >= int(
        parts[2]
    ):
        raise InputError(f"Cannot read {where!r}. Write it like first-host:1234,2,0.")
    # Left to itself, JAX would listen on every interface and probe for cloud clusters.
    jax.distributed.initialize(
        parts[1],
        int(parts[2]),
        int(parts[3]),
        coordinator_bind_address=parts[1],
        cluster_detection_method="deactivate",
    )
    return jax.process_index() == 0


def describe() -> str:
    """One line that says what computes."""
    hosts = f" on {jax.process_count()} hosts" if several_hosts() else ""
    return f"{jax.device_count()} x {jax.devices()[0].device_kind}{hosts}"


def stamp() -> str:
    """What, besides the inputs, the last digits of a result depend on."""
    return f"JAX {jax.__version__}, {describe()}"
