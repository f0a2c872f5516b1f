"""What training carries from step to step."""

from typing import Generic, NamedTuple, TypeVar

import jax
import numpy as np
import optax

Params = TypeVar("Params")
Batch = TypeVar("Batch")

STEPS_AT_ONCE = 50
"""Steps between two returns to the host, where progress shows and checkpoints are written."""


class State(NamedTuple, Generic[Params]):
    """All that a step changes."""

    params: Params
    optimizer: optax.OptState
    step: np.integer | jax.Array
