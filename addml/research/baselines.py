"""The baselines of Table 2 that cluster vectors, and what a user would write today."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import AgglomerativeClustering, KMeans, kmeans_plusplus

from addml.config import RECIPES
from addml.research.bags import context_counts
from addml.research.protocol import (
    Clusterings,
    Method,
    Trial,
    features_of,
    load_encoder,
)
from addml.topics.clustering import cluster
from addml.vectors import mean_by, unit

_CAPACITY = 2.0  # times the mean size of a cluster


def cosine_kmeans(vectors: np.ndarray, trial: Trial) -> Clusterings:
    """k-means on rows of length 1, as the paper runs its baselines."""
    x, found = unit(vectors), []
    for split in trial.splits:
        runs = [KMeans(split.groups, n_init=1, random_state=seed) for seed in trial.seeds]
        found.append([run.fit_predict(x[split.scored]) for run in runs])
    return found


def bag_of_words(trial: Trial) -> Clusterings:
    """Kmeans: each phrase is the bag of words of its sentences."""
    return cosine_kmeans(context_counts(trial.data.mentions), trial)


def plain_embeddings(trial: Trial) -> np.ndarray:
    """The encoder's vector of each phrase alone."""
    config = trial.adjust(RECIPES["default"])
    encoder = load_encoder(config.encoder, config.precision)
    return unit(encoder.embed(trial.data.mentions.phrases))


def embeddings(trial: Trial) -> Clusterings:
    """Plain embeddings under k-means."""
    return cosine_kmeans(plain_embeddings(trial), trial)


def embeddings_ward(trial: Trial) -> Clusterings:
    """Plain embeddings under Ward's linkage."""
    x = plain_embeddings(trial)
    return [[AgglomerativeClustering(s.groups).fit_predict(x[s.scored])] for s in trial.splits]


def embeddings_own_clustering(trial: Trial) -> Clusterings:
    """Plain embeddings under the untrained recipe's smoothing, linkage and k-means."""
    x, counts = plain_embeddings(trial), trial.data.mentions.counts
    config = trial.adjust(RECIPES["untrained"])
    settings = config.neighbours, config.start.replace("auto", "linkage"), config.seed
    return [[cluster(x[s.scored], counts[s.scored], s.groups, *settings)] for s in trial.splits]


def composed(compose: Callable[..., np.ndarray] | None) -> Method:
    """AVG, MIN or MAX of the context's word vectors beside the phrase's; with None, AP."""

    def method(trial: Trial) -> Clusterings:
        arrays = features_of(trial.data, trial.adjust(RECIPES["paper"])).arrays

        def pooled(rows: np.ndarray, how: Callable[..., np.ndarray]) -> np.ndarray:
            words = arrays.table[rows[rows >= 0]].astype(np.float32)
            return how(words, axis=0) if len(words) else np.zeros(words.shape[1])

        vectors = np.array([pooled(rows, np.mean) for rows in arrays.phrase_tokens])
        if compose is not None:
            contexts = (arrays.context[arrays.phrase_index == i] for i in range(len(vectors)))
            vectors = np.hstack([[pooled(rows, compose) for rows in contexts], vectors])
        return cosine_kmeans(vectors, trial)

    return method


def capacity_kmeans(x: np.ndarray, groups: int, capacity: int, seed: int) -> np.ndarray:
    """Cosine k-means in which each round is the best assignment of at most `capacity` a cluster."""
    centres, labels = kmeans_plusplus(x, groups, random_state=seed)[0], np.full(len(x), -1)
    for _ in range(50):
        seats = linear_sum_assignment(np.repeat(x @ centres.T, capacity, axis=1), maximize=True)[1]
        if (seats // capacity == labels).all():
            break
        labels = seats // capacity
        centres = unit(mean_by(labels, x, groups))
    return labels


def cc_kmeans(trial: Trial) -> Clusterings:
    """CC-Kmeans (Xiong and Ji, 2015): bags of context words, with a cap on each cluster's size."""
    x, found = unit(context_counts(trial.data.mentions)), []
    for split in trial.splits:
        capacity = int(np.ceil(_CAPACITY * len(split.scored) / split.groups))
        scored = x[split.scored]
        found.append([capacity_kmeans(scored, split.groups, capacity, s) for s in trial.seeds])
    return found
