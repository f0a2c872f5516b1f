"""Nested dictionaries of arrays, the flat form in which they are stored, ranks and hashes."""

import hashlib
from collections.abc import Iterable
from functools import reduce
from typing import Any

import numpy as np

Nested = dict[str, Any]


def flatten(tree: Nested, prefix: str = "") -> dict[str, np.ndarray]:
    """Each array under its path, such as "params/mlp/Dense_0/bias". Empty branches are lost."""
    flat: dict[str, np.ndarray] = {}
    for name, value in tree.items():
        if isinstance(value, dict):
            flat |= flatten(value, f"{prefix}{name}/")
        else:
            flat[prefix + name] = np.asarray(value, order="C")
    return flat


def nest(flat: dict[str, np.ndarray]) -> Nested:
    """The reverse of `flatten`."""
    tree: Nested = {}
    for path, array in flat.items():
        *branches, name = path.split("/")
        reduce(lambda node, branch: node.setdefault(branch, {}), branches, tree)[name] = array
    return tree


def ranks(values: np.ndarray) -> np.ndarray:
    """From 1 up; ties share their mean. `scipy.stats` has this too, but is slow to load.

    >>> ranks(np.array([7, 3, 7])).tolist()
    [2.5, 1.0, 2.5]
    """
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[which]


def digest(inputs: Iterable[object]) -> str:
    """A hash of arrays, and of plain values by their `repr`."""
    hashed = hashlib.sha256()
    for value in inputs:
        if isinstance(value, np.ndarray):
            hashed.update(f"{value.dtype}{value.shape}".encode())
            hashed.update(np.ascontiguousarray(value).data)
        else:
            hashed.update(f"{value!r}\0".encode())
    return hashed.hexdigest()
