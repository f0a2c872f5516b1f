"""JAX's default random numbers, bit for bit, from a form that XLA fuses into one loop.

On a CPU, JAX runs Threefry's rounds as a `while` loop over whole arrays. For dropout in a small
network, that costs as much as the matrix products.
"""

import functools
import math
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

_ROTATIONS = ((13, 15, 26, 6), (17, 29, 16, 24))
_PARITY = np.uint32(0x1BD11BDA)


@jax.jit
def _hash(key: jax.Array, counter: jax.Array) -> tuple[jax.Array, jax.Array]:
    """Threefry-2x32 with 20 rounds (Salmon et al., 2011), of counters below 2³²."""
    words = (key[0], key[1], key[0] ^ key[1] ^ _PARITY)
    a, b = words[0], words[1] + counter
    for block in range(1, 6):
        for bits in _ROTATIONS[(block - 1) % 2]:
            a = a + b
            b = a ^ (b << bits | b >> 32 - bits)
        a, b = a + words[block % 3], b + words[(block + 1) % 3] + block
    return a, b


def _counters(shape: tuple[int, ...]) -> jax.Array:
    return jnp.arange(math.prod(shape), dtype=jnp.uint32).reshape(shape)


def _bits(key: jax.Array, width: int, shape: tuple[int, ...]) -> jax.Array:
    a, b = (word.astype(f"uint{width}") for word in _hash(key, _counters(shape)))
    return a << 32 | b if width == 64 else a ^ b


def _subkeys(key: jax.Array, numbers: Any) -> jax.Array:
    return jnp.stack(_hash(key, jnp.uint32(numbers)), axis=-1)


@functools.cache
def fused_threefry() -> Any:
    """An `impl` for `jax.random.key`. `jax.extend` may change; JAX's own then takes over."""
    try:
        from jax.extend.random import define_prng_impl
    except ImportError:
        return None
    return define_prng_impl(
        key_shape=(2,),
        seed=lambda seed: jnp.array([0, seed], jnp.uint32),
        split=lambda key, shape: _subkeys(key, _counters(shape)),
        random_bits=_bits,
        fold_in=_subkeys,
        name="fused threefry",
        tag="fused",
    )
