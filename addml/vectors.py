"""Small operations on rows of vectors that several stages share."""

import os
import tempfile
import weakref

import numpy as np
from scipy import sparse

_ROWS_AT_ONCE = 1024
_ROWS_MAPPED = 1 << 17
_PULL_IF_RARE, _PULL_IF_COMMON = 0.7, 0.45
_COMMON = 20  # mentions at which the pull is halfway between those
_ROUNDS = 3


def unit(x: np.ndarray) -> np.ndarray:
    """Rows of length 1; zero rows stay zero."""
    x = x.astype(np.result_type(x, np.float32))
    x /= np.maximum(np.sqrt(np.vecdot(x, x))[..., None], 1e-9)
    return x


def in_bytes(x: np.ndarray) -> np.ndarray:
    """The rows' directions in 8 bits an entry. `unit` gives them back."""
    largest = np.maximum(np.abs(x).max(axis=-1, keepdims=True), 1e-9)
    return np.round(127 * x / largest).astype(np.int8)


class RowFile:
    """Directions that are kept in a temporary file, so that any number of them fit in memory."""

    def __init__(self, width: int) -> None:
        self._width, self._file = width, tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def __len__(self) -> int:
        return self._file.seek(0, os.SEEK_END) // self._width

    def append(self, rows: np.ndarray) -> None:
        """Add rows as `in_bytes` gives them."""
        self._file.seek(0, os.SEEK_END)
        self._file.write(rows.tobytes())
        self._file.flush()

    def __getitem__(self, which: np.ndarray) -> np.ndarray:
        """The rows at these positions, of length 1. Only a part of the file is mapped at a time."""
        rows, parts = np.empty((len(which), self._width), np.int8), which // _ROWS_MAPPED
        for part in np.unique(parts):
            mapped = np.memmap(self._file, np.int8, "r", shape=(len(self), self._width))
            rows[parts == part] = mapped[which[parts == part]]
        return unit(rows)


def mean_by(labels: np.ndarray, x: np.ndarray, count: int | None = None) -> np.ndarray:
    """The mean row for each label; zero for a label with no rows."""
    sizes = np.bincount(labels, minlength=count or 0)
    shares = (1 / sizes[labels]).astype(np.float32)
    return sparse.csr_array((shares, (labels, np.arange(len(x)))), (len(sizes), len(x))) @ x


def nearest(queries: np.ndarray, rows: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """For each query, the `count` rows of largest dot product, best first, and the products."""
    positions, products = [], []
    for start in range(0, len(queries), _ROWS_AT_ONCE):
        block = queries[start : start + _ROWS_AT_ONCE] @ rows.T
        best = np.sort(np.argpartition(-block, min(count, len(rows)) - 1, axis=1)[:, :count])
        order = np.argsort(-np.take_along_axis(block, best, axis=1), axis=1, kind="stable")
        positions.append(np.take_along_axis(best, order, axis=1))
        products.append(np.take_along_axis(block, positions[-1], axis=1))
    return np.concatenate(positions), np.concatenate(products)


def neighbour_graph(x: np.ndarray, count: int) -> np.ndarray:
    """[rows, rows] cosines from each unit row to its `count` nearest others, and 0 elsewhere."""
    cosines = x @ x.T
    np.fill_diagonal(cosines, -1)
    last = -min(count, len(x))
    least = np.partition(cosines, last, axis=1)[:, [last]]
    return np.where(cosines >= least, np.maximum(cosines, 0), 0)


def smooth(x: np.ndarray, neighbours: int, counts: np.ndarray | None = None) -> np.ndarray:
    """Diffuse unit rows over their neighbour graph. Rare phrases are noisy, and move most."""
    if (neighbours := min(neighbours, len(x) // 12)) == 0:
        return x
    graph = neighbour_graph(x, neighbours)
    graph = graph + graph.T + 1e-6 * np.eye(len(x), dtype=x.dtype)
    step, smoothed = sparse.csr_array(graph / graph.sum(axis=1, keepdims=True)), x
    rarity = 1 if counts is None else (_COMMON / (_COMMON + counts[:, None])).astype(x.dtype)
    pull = _PULL_IF_COMMON + (_PULL_IF_RARE - _PULL_IF_COMMON) * rarity
    for _ in range(_ROUNDS):
        smoothed = (1 - pull) * x + pull * (step @ smoothed)
    smoothed = unit(smoothed)
    return unit(smoothed - smoothed.mean(axis=0))
