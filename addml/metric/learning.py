"""Features to a learned metric: start, find pairs, train."""

from collections.abc import Sequence
from dataclasses import replace

import jax
import numpy as np

from addml.config import Config
from addml.embed.features import Features
from addml.metric import wordnet
from addml.metric.inference import embed_phrases, initial_metric
from addml.metric.pairs import Odds, Pairs, draw_pairs, mined_odds, paper_odds, with_corrections
from addml.metric.record import Metric
from addml.metric.training import STEPS_AT_ONCE, initial_state, train
from addml.progress import log, track
from addml.vectors import unit


def find_odds(metric: Metric, features: Features) -> Odds:
    """Which phrases make pairs, as the recipe says."""
    config, arrays = metric.config, features.arrays
    if config.pairs == "wordnet":
        similarity = wordnet.similarities(tuple(features.phrases))
        return paper_odds(similarity, np.bincount(arrays.owner), config.eta)
    return mined_odds(unit(embed_phrases(metric, arrays).vector), config.neighbours)


def begin(config: Config, features: Features) -> tuple[Metric, Odds | None]:
    """The untrained metric and, if the recipe trains, the odds of its pairs."""
    metric = initial_metric(config, features.arrays)
    return metric, find_odds(metric, features) if config.steps else None


def learn(config: Config, features: Features) -> Metric:
    """Train a metric from the start."""
    return carry_on(*begin(config, features), features)


def carry_on(
    metric: Metric, odds: Odds | None, features: Features, named: np.ndarray | None = None
) -> Metric:
    """Train what `begin` gave. `named` [phrases] numbers the group that a person gave, or is -1."""
    config = metric.config
    if odds is None:
        return metric
    if named is not None and (named >= 0).sum() > 1:
        odds = with_corrections(odds, named)
    if (pairs := draw_pairs(odds, features.arrays.owner, config)) is None:
        log.info("These phrases give no pairs of one kind, so the metric stays untrained")
        return metric
    log.info("Training on %s pairs", f"{pairs.label.size:,}")
    state = initial_state(config, metric.params)
    run = train(config, features.arrays, metric.views, state, pairs)
    for state, _ in track(run, "Training", -(-config.steps // STEPS_AT_ONCE)):
        metric = replace(metric, params=jax.device_get(state.params))
    return metric


def learn_together(
    metrics: Sequence[Metric], features: Features, pairs: Sequence[Pairs]
) -> list[Metric]:
    """Train metrics that differ in seed and pairs alone, all at once under `vmap`."""
    config, seeds = metrics[0].config, [metric.config.seed for metric in metrics]
    runs = [
        (m.views, initial_state(config, m.params), p) for m, p in zip(metrics, pairs, strict=True)
    ]
    views, state, batches = jax.tree.map(lambda *leaves: np.stack(leaves), *runs)
    params = state.params
    for reached, _ in train(config, features.arrays, views, state, batches, seeds):
        params = reached.params
    params = jax.device_get(params)
    return [
        replace(m, params=jax.tree.map(lambda x, i=i: x[i], params)) for i, m in enumerate(metrics)
    ]
