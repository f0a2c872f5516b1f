"""Bags of words, and the lexical links that L-EM and DF-LDA start from."""

import functools
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction.text import CountVectorizer

from addml.corpus.spelling import fold
from addml.metric import wordnet
from addml.opinions.records import Mentions


def _content_words() -> CountVectorizer:
    return CountVectorizer(stop_words="english")


def context_counts(mentions: Mentions) -> np.ndarray:
    """[phrases, words] how often each content word stands in a phrase's sentences."""
    words = _content_words().fit_transform(mentions.spans.sentences)
    place = mentions.phrase, mentions.spans.sentence
    shape = len(mentions.phrases), words.shape[0]
    return (sparse.csr_array((np.ones(len(mentions.row)), place), shape) @ words).toarray()


def share_a_word(phrases: Sequence[str]) -> np.ndarray:
    """[phrases] components of the graph that links phrases with a content word in common."""
    split = _content_words().build_analyzer()
    words = CountVectorizer(analyzer=lambda phrase: [phrase, *map(fold, split(phrase))])
    holds = words.fit_transform(phrases)
    return connected_components(holds @ holds.T, directed=False)[1]


@functools.lru_cache(maxsize=8)
def lexical_components(phrases: tuple[str, ...], groups: int) -> np.ndarray:
    """Zhai et al. (2011): link by shared words, then make `groups` merges by WordNet similarity."""
    labels = share_a_word(phrases)
    similarity = np.minimum(np.nan_to_num(wordnet.similarities(phrases)), 1)
    for _ in range(min(groups, labels.max() + 1 - groups)):
        members = np.eye(labels.max() + 1)[labels]
        members /= members.sum(axis=0)
        between = np.triu(members.T @ similarity @ members, 1)
        if not between.any():
            break
        first, second = np.unravel_index(between.argmax(), between.shape)
        labels = np.unique(np.where(labels == second, first, labels), return_inverse=True)[1]
    return labels
