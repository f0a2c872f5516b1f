"""Phrases in the encoder's own space, where they can be compared with the names of topics."""

from collections.abc import Sequence

import numpy as np

from addml.encoder.encoding import Encoder
from addml.encoder.words import split_words
from addml.metric import MentionArrays
from addml.recipes.windows.features import Embedder
from addml.vectors import mean_by, unit


def phrase_meanings(arrays: MentionArrays) -> np.ndarray:
    """[phrases, width] unit vectors: halfway between a phrase in its sentences and on its own."""
    in_sentence = _direction(arrays.table, np.where(arrays.in_span, arrays.context, -1))
    in_sentences = mean_by(arrays.phrase_index, in_sentence, len(arrays.phrase_tokens))
    return unit(unit(in_sentences) + _direction(arrays.table, arrays.phrase_tokens))


def text_meanings(embedder: Embedder, texts: Sequence[str]) -> np.ndarray:
    """[texts, width] unit vectors in the same space; zero where no word has a vector."""
    if isinstance(embedder, Encoder):
        return unit(embedder.embed(texts))
    vectors = np.zeros((len(texts), embedder.table.shape[1]), np.float32)
    for i, text in enumerate(texts):
        rows = [embedder.rows[word] for word, _, _ in split_words(text) if word in embedder.rows]
        vectors[i] = embedder.table[rows].sum(axis=0)
    return unit(vectors)


def _direction(table: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """[items, width] that of the mean of the table's [items, tokens] rows; -1 is padding."""
    item, token = np.nonzero(rows >= 0)
    return unit(mean_by(item, table[rows[item, token]].astype(np.float32), len(rows)))
