"""Train on less padding. Contexts are padded to the longest, and most are far shorter.

A batch is sorted by length and cut into a few bands, and each band is trimmed to one width. The
widths hold for a whole run, so shapes stay fixed, and no token is ever cut.
"""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from addml.embed.features import Arrays
from addml.metric.network import Mention, gather
from addml.metric.pairs import Pairs

Bands = tuple[tuple[int, int], ...]
"""For each band, the rank that it ends before, and its width in tokens."""

_SHARES = (0.5, 0.75, 1.0)
_ROUNDED_TO = 8  # so that like runs share a compiled program


def _lengths(context: Any) -> Any:
    return (context >= 0).sum(axis=-1)


def choose_bands(arrays: Arrays, pairs: Pairs) -> Bands:
    """The narrowest bands that hold every batch."""
    batches = _lengths(arrays.context)[np.concatenate([pairs.left, pairs.right], axis=-1)]
    longest = np.sort(batches).reshape(-1, batches.shape[-1]).max(axis=0).clip(1)
    widths = np.minimum(-(-longest // _ROUNDED_TO) * _ROUNDED_TO, arrays.context.shape[1])
    ends = {int(widths[(end := int(share * len(widths))) - 1]): end for share in _SHARES}
    return tuple((end, width) for width, end in ends.items())


def map_mentions(
    function: Callable[[Mention, Any], Any], arrays: Arrays, which: Any, keys: Any, bands: Bands
) -> Any:
    """`function` of each mention and its key, in the order of `which`. No bands trim nothing."""

    def apply(chosen: Any, width: int | None) -> Any:
        trimmed = arrays._replace(
            context=arrays.context[:, :width], in_span=arrays.in_span[:, :width]
        )
        return jax.vmap(function)(gather(trimmed, which[chosen]), keys[chosen])

    if not bands:
        return apply(slice(None), None)
    order = jnp.argsort(_lengths(arrays.context)[which])
    starts = [0, *(end for end, _ in bands)]
    parts = [apply(order[a:b], width) for a, (b, width) in zip(starts, bands, strict=False)]
    back = jnp.empty_like(order).at[order].set(jnp.arange(len(order)))
    return jax.tree.map(lambda *leaves: jnp.concatenate(leaves)[back], *parts)
