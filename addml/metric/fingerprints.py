"""What tells one training run's data from another's."""

from dataclasses import dataclass

import jax
import numpy as np

from addml.arrays import digest

_TOLERANCE = 1e-3


@dataclass(frozen=True)
class Fingerprint:
    """Of some arrays. Their real numbers may differ in the last digits, as between two devices."""

    exact: str  # a hash of all shapes, and of the whole numbers
    sketches: list[list[float]]  # for each array of real numbers: its norm, and two projections

    def matches(self, other: "Fingerprint") -> bool:
        if self.exact != other.exact:
            return False
        ours, theirs = np.reshape(self.sketches, (-1, 3)), np.reshape(other.sketches, (-1, 3))
        return bool((np.abs(ours - theirs) <= _TOLERANCE * ours[:, :1]).all())


def fingerprint(data: object, shaped: object) -> Fingerprint:
    """Of the values in the pytree `data`, and of the names and shapes in the pytree `shaped`."""
    shapes = [
        (jax.tree_util.keystr(path), np.shape(x)) for path, x in jax.tree.leaves_with_path(shaped)
    ]
    arrays = [np.asarray(leaf) for leaf in jax.tree.leaves(data)]
    whole = [x for x in arrays if x.dtype.kind in "biu"]
    real = [x for x in arrays if x.dtype.kind not in "biu"]
    exact = digest([shapes, [x.shape for x in real], *whole])
    return Fingerprint(exact, [_sketch(x) for x in real])


def _sketch(array: np.ndarray) -> list[float]:
    values = np.nan_to_num(array.astype(np.float32).ravel())
    directions = np.random.default_rng(0).standard_normal((2, len(values)), np.float32)
    return [float(np.linalg.norm(values)), *(directions @ values).tolist()]
