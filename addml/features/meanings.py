"""Phrases in the encoder's own space, where they can be compared with the names of topics."""

import numpy as np
from scipy import sparse

from addml.features.records import MentionArrays
from addml.vectors import mean_by, unit


def phrase_meanings(arrays: MentionArrays) -> np.ndarray:
    """[phrases, width] unit vectors: halfway between a phrase in its sentences and on its own."""
    table = arrays.table.astype(np.float32)
    in_sentence = unit(_sum_rows(table, np.where(arrays.in_span, arrays.context, -1)))
    in_sentences = mean_by(arrays.phrase_index, in_sentence, len(arrays.phrase_tokens))
    return unit(unit(in_sentences) + unit(_sum_rows(table, arrays.phrase_tokens)))


def _sum_rows(table: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """[items, width] the sum of the table's [items, tokens] rows; -1 is padding."""
    item, token = np.nonzero(rows >= 0)
    ones = np.ones(len(item), np.float32)
    return sparse.csr_array((ones, (item, rows[item, token])), (len(rows), len(table))) @ table
