"""A network's variables, and the vectors that they give phrases."""

import functools
from dataclasses import replace
from typing import Any

import jax
import numpy as np

from addml import devices
from addml.config import Config
from addml.embed.features import CONTEXT_TOKENS, Arrays
from addml.metric.network import Network, Output, gather
from addml.metric.record import Metric
from addml.vectors import mean_by, unit

_TOKENS_AT_ONCE = 128 * CONTEXT_TOKENS
_JOINED_LENGTHS = (CONTEXT_TOKENS, 8 * CONTEXT_TOKENS, _TOKENS_AT_ONCE, 16 * _TOKENS_AT_ONCE)


@functools.partial(jax.jit, static_argnums=0)
def _init(config: Config, seed: Any, mention: Any) -> Any:
    return Network(config).init(jax.random.key(seed, impl="rbg"), mention)["params"]


@functools.partial(jax.jit, static_argnums=(0, 1))
def _apply(config: Config, method: str, variables: Any, mentions: Any) -> Any:
    with jax.default_matmul_precision(devices.PRECISION):
        return jax.vmap(lambda m: Network(config).apply(variables, m, method=method))(mentions)


def _run(metric: Metric, method: str, arrays: Arrays) -> Any:
    """A method's results for every mention, computed in batches of one shape."""
    arrays = arrays._replace(table=metric.params.get("table", arrays.table))
    variables = jax.device_put({"params": metric.params, "views": metric.views})
    config, count = replace(metric.config, seed=0, steps=0), len(arrays.owner)
    size = max(_TOKENS_AT_ONCE // arrays.context.shape[1], 1)
    batches = (np.arange(start, start + size) % count for start in range(0, count, size))
    parts = [jax.device_get(_apply(config, method, variables, gather(arrays, b))) for b in batches]
    return jax.tree.map(lambda *leaves: np.concatenate(leaves)[:count], *parts)


def initial_metric(config: Config, arrays: Arrays) -> Metric:
    """The untrained network, with its views measured on these phrases."""
    params = _init(replace(config, seed=0, steps=0), np.uint32(config.seed), gather(arrays, 0))
    params = jax.device_get(params) | ({"table": arrays.table} if config.fine_tune else {})
    if not config.standardise:
        return Metric(config, params, {})
    views = {}
    for name, values in _run(Metric(config, params, {}), "views", arrays)[0].items():
        pooled = mean_by(arrays.owner, values)
        # Centring a handful of phrases on their own mean would set even synonyms opposite.
        centre = pooled.sum(axis=0) / (len(pooled) + 2)
        spread = np.sqrt(np.square(pooled - centre).sum(axis=1).mean() + np.float32(1e-12))
        views[name] = {"centre": centre, "spread": np.asarray(spread)}
    return Metric(config, params, views)


def embed_phrases(metric: Metric, arrays: Arrays) -> Output:
    """Each phrase's vector and context, pooled as the recipe says; and each mention's attention."""
    mentions = _run(metric, "__call__", arrays)
    if metric.config.pooling == "joined":
        return Output._make([*_joined(metric, arrays), mentions.attention])
    vector, context = (mean_by(arrays.owner, values) for values in mentions[:2])
    return Output(unit(vector) if metric.config.residual else vector, context, mentions.attention)


def _joined(metric: Metric, arrays: Arrays) -> Any:
    """§2.3: all of a phrase's sentences as one context, padded to one of a few lengths."""
    real = arrays.context >= 0
    phrase = np.broadcast_to(arrays.owner[:, None], real.shape)[real]
    position = np.arange(len(phrase)) - np.searchsorted(phrase, phrase)
    tokens = np.bincount(phrase, minlength=len(arrays.phrase))
    bucket = np.searchsorted(_JOINED_LENGTHS[:-1], tokens)
    parts = []
    for number in np.unique(bucket):
        members, length = np.flatnonzero(bucket == number), _JOINED_LENGTHS[number]
        taken = (bucket[phrase] == number) & (position < length)
        place = np.searchsorted(members, phrase[taken]), position[taken]
        context = np.full((len(members), length), -1, np.int32)
        in_span = np.zeros(context.shape, bool)
        context[place], in_span[place] = arrays.context[real][taken], arrays.in_span[real][taken]
        joined = arrays._replace(context=context, in_span=in_span, owner=members)
        parts.append(_run(metric, "__call__", joined)[:2])
    back = np.argsort(np.argsort(bucket, kind="stable"))
    return jax.tree.map(lambda *leaves: np.concatenate(leaves)[back], *parts)
