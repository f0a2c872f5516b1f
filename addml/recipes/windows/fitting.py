"""Features to a learned metric: initialise, mine pairs, train."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from addml import metric
from addml.arrays import Nested
from addml.config import Config
from addml.errors import InputError
from addml.metric import PairWeights, wordnet
from addml.progress import log
from addml.recipes.windows import assembly
from addml.recipes.windows.inference import embed_phrases, initial_metric
from addml.recipes.windows.records import Features, Metric
from addml.vectors import unit


@dataclass(frozen=True)
class Learner:
    """Learns the metric of one recipe."""

    config: Config

    def learn(self, features: Features, labels: np.ndarray | None = None) -> Metric:
        """`labels` numbers the group that a person gave each of the first phrases, or is -1."""
        start, pairs = self.prepare(features)
        if pairs is None:
            return start
        labels = np.full(len(features.phrases), -1) if labels is None else labels
        labels = labels[: len(features.phrases)]
        corrected = np.logical_or(*metric.label_pairs(labels))
        if not corrected.any():
            return fit(start, features, pairs)
        importance = np.where(corrected, self.config.correction_weight, 1)
        return fit(start, features, metric.with_corrections(pairs, labels), importance)

    def prepare(self, features: Features) -> tuple[Metric, PairWeights | None]:
        """The untrained metric and, if the recipe trains, the pairs that it mines."""
        start = initial_metric(self.config, features.arrays)
        return start, mine_pairs(start, features) if self.config.steps else None


def mine_pairs(start: Metric, features: Features) -> PairWeights:
    """Which phrases make pairs, as the recipe says."""
    config, arrays = start.config, features.arrays
    if config.pairs == "wordnet":
        similarity = wordnet.similarities(tuple(features.phrases))
        return metric.same_phrase_pairs(similarity, np.bincount(arrays.phrase_index), config.eta)
    vectors = unit(embed_phrases(start, arrays).vector)
    if not callable(config.pairs):
        return metric.neighbour_pairs(vectors, config.neighbours)
    mined = np.asarray(config.pairs(vectors, list(features.phrases)), float)
    if mined.shape != (2, len(vectors), len(vectors)) or not (mined >= 0).all():
        raise InputError(
            f"The function given as pairs must return (positive, negative): two arrays of shape "
            f"[{len(vectors)}, {len(vectors)}], with no weight below 0."
        )
    return PairWeights(*mined)


def fit(
    start: Metric,
    features: Features,
    pairs: PairWeights,
    importance: np.ndarray | None = None,
    workdir: Path | None = None,
    on_round: Callable[[Nested, np.ndarray], None] | None = None,
) -> Metric:
    """Train a metric on these pairs of phrases. `workdir` and `on_round` are `metric.train`'s."""
    config, phrase_index = start.config, features.arrays.phrase_index
    drawn = metric.sample_pairs(
        pairs, phrase_index, config.steps, config.batch_size, config.seed, importance
    )
    if not drawn:
        log.info("These phrases give no pairs of one kind, so the metric stays untrained")
        return start
    log.info("Training on %s pairs", f"{config.steps * config.batch_size:,}")
    params, _ = metric.train(
        assembly.objective(start, features.arrays),  # type: ignore[arg-type]
        start.params,
        assembly.optimizer(config.optimizer, config.learning_rate),
        metric.masked_batches(drawn, pairs, phrase_index, importance)
        if config.batch_loss
        else drawn,
        seed=config.seed,
        workdir=workdir,
        settings=vars(config) | config.code,
        on_round=on_round,
    )
    return replace(start, params=params)
