"""L-EM (Zhai, Liu, Xu and Jia, 2011): naive-Bayes EM, started from lexical components."""

import numpy as np
from scipy.special import softmax

from addml.research.bags import context_counts, lexical_components
from addml.research.protocol import Clusterings, Trial


def naive_bayes_em(counts: np.ndarray, start: np.ndarray, rounds: int = 30) -> np.ndarray:
    """[documents, classes] posteriors from word counts and soft labels, with add-one smoothing.

    A row of `start` that is all zero is unlabelled. Labelled rows may change class too.
    """
    posterior = start
    for _ in range(rounds):
        words = 1 + posterior.T @ counts
        prior = 1 + posterior.sum(axis=0)
        likelihood = counts @ np.log(words / words.sum(axis=1, keepdims=True)).T
        posterior = softmax(np.log(prior) + likelihood, axis=1)
    return posterior


def l_em(trial: Trial) -> Clusterings:
    """The k largest components are the soft labels. There is nothing random, so one run does."""
    counts, found = context_counts(trial.data.mentions), []
    for split in trial.splits:
        phrases = tuple(trial.data.mentions.phrases[i] for i in split.scored)
        components = lexical_components(phrases, split.groups)
        leaders = np.argsort(-np.bincount(components), kind="stable")[: split.groups]
        start = (components[:, None] == leaders).astype(float)
        documents = counts[split.scored]
        found.append([naive_bayes_em(documents[:, documents.any(axis=0)], start).argmax(axis=1)])
    return found
