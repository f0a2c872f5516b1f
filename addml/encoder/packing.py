"""Pack texts of many lengths into batches of a few fixed shapes, with almost no padding."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

ROW = 64
"""Tokens in a row. Longer texts share rows of one further length, so there are two shapes."""


class Batch(NamedTuple):
    """Arrays of shape [rows, tokens]. Padding has the text number and the slot -1."""

    ids: np.ndarray
    texts: np.ndarray
    slots: np.ndarray  # each token's place in the concatenation of all texts

    def members(self) -> tuple[np.ndarray, int]:
        """Each token's text, numbered from 0 within this batch; and one of a few sizes that holds
        those numbers."""
        present = np.unique(self.texts[self.texts >= 0])
        numbers = np.where(self.texts >= 0, np.searchsorted(present, self.texts), -1)
        size = next(n for n in (self.ids.size // 8, self.ids.size) if n >= len(present))
        return numbers.astype(np.int32), size


def pack(texts: Sequence[Sequence[int]], tokens_per_batch: int, longest: int) -> list[Batch]:
    """Batches that hold every text once, given as token ids."""
    lengths = np.array([len(text) for text in texts], int)
    starts = np.cumsum(lengths) - lengths
    tokens = np.fromiter(chain.from_iterable(texts), np.int32, lengths.sum())
    long_row = max(ROW, 1 << (longest - 1).bit_length())
    batches: list[Batch] = []
    for size, fits in ((ROW, (lengths > 0) & (lengths <= ROW)), (long_row, lengths > ROW)):
        rows = list(_fill_rows(np.flatnonzero(fits).tolist(), lengths.tolist(), size))
        order = np.fromiter(chain.from_iterable(rows), int)
        text = np.repeat(order, lengths[order])
        row = np.repeat(np.repeat(np.arange(len(rows)), list(map(len, rows))), lengths[order])
        slot = starts[text] + _counting_up(lengths[order])
        column = _counting_up(np.bincount(row))

        per_batch = tokens_per_batch // size
        count = -(-len(rows) // per_batch)
        grids = [np.full((count * per_batch, size), pad, np.int32) for pad in (0, -1, -1)]
        for grid, values in zip(grids, (tokens[slot], text, slot), strict=True):
            grid[row, column] = values
        batches += map(Batch, *(grid.reshape(count, per_batch, size) for grid in grids))
    return batches


def _counting_up(lengths: np.ndarray) -> np.ndarray:
    """0 to n - 1 for each length n, one run after another."""
    return np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)


def _fill_rows(texts: list[int], lengths: list[int], size: int) -> Iterator[list[int]]:
    """Fill each row with the longest text that still fits, until none does."""
    waiting = defaultdict(list)
    for text in texts:
        waiting[lengths[text]].append(text)
    left = sorted(waiting)
    while left:
        row, room = [], size
        while at := bisect_right(left, room):
            room -= (length := left[at - 1])
            row.append(waiting[length].pop())
            if not waiting[length]:
                del left[at - 1]
        yield row
