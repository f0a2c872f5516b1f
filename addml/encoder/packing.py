"""Pack texts of many lengths into batches of a few fixed shapes, with almost no padding."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

ROW = 64
"""Tokens in a row. Longer texts share rows of one further length, so there are two shapes."""


class Batch(NamedTuple):
    """Arrays of shape [rows, tokens]. Padding has the text number and the slot -1."""

    ids: np.ndarray
    texts: np.ndarray
    slots: np.ndarray  # each token's place in the concatenation of all texts


def pack(texts: Sequence[Sequence[int]], tokens_per_batch: int, longest: int) -> list[Batch]:
    """Batches that hold every text once, given as token ids."""
    lengths = [len(text) for text in texts]
    starts = np.cumsum([0, *lengths])
    long_row = max(ROW, 1 << (longest - 1).bit_length())
    long_texts = {i: n for i, n in enumerate(lengths) if n > ROW}
    short_texts = {i: n for i, n in enumerate(lengths) if 0 < n <= ROW}
    batches = []
    for members, size in ((short_texts, ROW), (long_texts, long_row)):
        rows, per_batch = list(_fill_rows(members, size)), tokens_per_batch // size
        for first in range(0, len(rows), per_batch):
            batch = Batch(*(np.full((per_batch, size), pad, np.int32) for pad in (0, -1, -1)))
            for r, row in enumerate(rows[first : first + per_batch]):
                at = 0
                for i in row:
                    place, count = (r, slice(at, at + lengths[i])), np.arange(lengths[i])
                    batch.ids[place] = texts[i]
                    batch.texts[place], batch.slots[place] = i, starts[i] + count
                    at += lengths[i]
            batches.append(batch)
    return batches


def _fill_rows(lengths: dict[int, int], size: int) -> Iterator[list[int]]:
    """Fill each row with the longest text that still fits, until none does."""
    waiting = defaultdict(list)
    for text, length in lengths.items():
        waiting[length].append(text)
    while waiting:
        row, room = [], size
        while length := max((n for n in waiting if n <= room), default=0):
            row.append(waiting[length].pop())
            room -= length
            if not waiting[length]:
                del waiting[length]
        yield row
