"""A network's variables, and the vectors that they give phrases."""

import functools
from typing import Any, NamedTuple

import jax
import numpy as np

from addml import devices
from addml.arrays import Nested
from addml.config import Config
from addml.metric import Mention, MentionArrays, Network, gather
from addml.recipes.windows import assembly
from addml.recipes.windows.records import CONTEXT_TOKENS, Metric
from addml.vectors import mean_by, unit

_TOKENS_AT_ONCE = 128 * CONTEXT_TOKENS
_JOINED_LENGTHS = (CONTEXT_TOKENS, 8 * CONTEXT_TOKENS, _TOKENS_AT_ONCE, 16 * _TOKENS_AT_ONCE)


class Pooled(NamedTuple):
    """The network's outputs for phrases."""

    vector: np.ndarray  # [phrases, width]
    context: np.ndarray  # [phrases, context width]
    attention: np.ndarray  # [mentions, tokens]


def initial_metric(config: Config, arrays: MentionArrays) -> Metric:
    """The untrained network, with its views measured on these phrases."""
    params = _init(assembly.network(config), np.uint32(config.seed), gather(arrays, 0))
    params = jax.device_get(params) | ({"table": arrays.table} if config.fine_tune else {})
    if not config.standardise:
        return Metric(config, params, {})
    views = {}
    for name, values in _run(Metric(config, params, {}), "views", arrays)[0].items():
        pooled = mean_by(arrays.phrase_index, values)
        # Centring a handful of phrases on their own mean would set even synonyms opposite.
        centre = pooled.sum(axis=0) / (len(pooled) + 2)
        spread = np.sqrt(np.square(pooled - centre).sum(axis=1).mean() + np.float32(1e-12))
        views[name] = {"centre": centre, "spread": np.asarray(spread)}
    return Metric(config, params, views)


def embed_phrases(metric: Metric, arrays: MentionArrays) -> Pooled:
    """Each phrase's vector and context, pooled as the recipe says; and each mention's attention."""
    mentions = _run(metric, "__call__", arrays)
    if metric.config.pooling == "joined":
        return Pooled(*_joined(metric, arrays), mentions.attention)
    vector = mean_by(arrays.phrase_index, mentions.vector)
    context = mean_by(arrays.phrase_index, mentions.context)
    return Pooled(unit(vector) if metric.config.residual else vector, context, mentions.attention)


def _joined(metric: Metric, arrays: MentionArrays) -> tuple[np.ndarray, np.ndarray]:
    """§2.3: all of a phrase's sentences as one context, padded to one of a few lengths."""
    real = arrays.context >= 0
    phrase = np.broadcast_to(arrays.phrase_index[:, None], real.shape)[real]
    position = np.arange(len(phrase)) - np.searchsorted(phrase, phrase)
    tokens = np.bincount(phrase, minlength=len(arrays.phrase_tokens))
    bucket = np.searchsorted(_JOINED_LENGTHS[:-1], tokens)
    parts = []
    for number in np.unique(bucket):
        members, length = np.flatnonzero(bucket == number), _JOINED_LENGTHS[number]
        taken = (bucket[phrase] == number) & (position < length)
        place = np.searchsorted(members, phrase[taken]), position[taken]
        context = np.full((len(members), length), -1, np.int32)
        in_span = np.zeros(context.shape, bool)
        context[place], in_span[place] = arrays.context[real][taken], arrays.in_span[real][taken]
        joined = arrays._replace(context=context, in_span=in_span, phrase_index=members)
        parts.append(_run(metric, "__call__", joined)[:2])
    back = np.argsort(np.argsort(bucket, kind="stable"))
    return jax.tree.map(lambda *leaves: np.concatenate(leaves)[back], *parts)


def _run(metric: Metric, method: str, arrays: MentionArrays) -> Any:
    """What a method of the network gives for every mention, computed in batches of one shape."""
    arrays = arrays._replace(table=metric.params.get("table", arrays.table))
    variables = jax.device_put({"params": metric.params, "views": metric.views})
    network, count = assembly.network(metric.config), len(arrays.phrase_index)
    size = max(_TOKENS_AT_ONCE // arrays.context.shape[1], 1)
    parts = []
    for start in range(0, count, size):
        mentions = gather(arrays, np.arange(start, start + size) % count)
        parts.append(jax.device_get(_apply(network, method, variables, mentions)))
    return jax.tree.map(lambda *leaves: np.concatenate(leaves)[:count], *parts)


@functools.partial(jax.jit, static_argnums=0)
def _init(network: Network, seed: jax.Array, mention: Mention) -> Nested:
    return network.init(jax.random.key(seed, impl="rbg"), mention)["params"]


@functools.partial(jax.jit, static_argnums=(0, 1))
def _apply(network: Network, method: str, variables: Nested, mentions: Mention) -> Any:
    with jax.default_matmul_precision(devices.PRECISION):
        return jax.vmap(lambda mention: network.apply(variables, mention, method=method))(mentions)
