"""A learned metric and its results as plain data, so that a saved one is read without JAX."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from addml.arrays import Nested
from addml.config import Config


@dataclass(frozen=True)
class Metric:
    """A network with its variables, as nested dictionaries of NumPy arrays."""

    config: Config
    params: Nested
    views: Nested


@dataclass(frozen=True)
class Embedded:
    """Phrases in the learned space. Only the first block's have contexts and attended words."""

    vectors: np.ndarray  # [phrases, width]
    meanings: np.ndarray  # [phrases, encoder's width] comparable with the names of topics
    contexts: np.ndarray  # [first phrases, context width]
    attended: list[Counter[str]]  # [first phrases] the context words that attention weighed
