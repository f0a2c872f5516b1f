"""A mark for costly pure functions, whose results a run may take from an earlier one."""

import functools
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import ParamSpec

import numpy as np

from addml.arrays import Nested

Keeper = Callable[[Iterable[object], Callable[[], Nested]], Nested]
"""From all that a step reads, and the step, to its arrays."""
Arguments = ParamSpec("Arguments")

keeper: ContextVar[Keeper | None] = ContextVar("keeper", default=None)
"""Set for the length of a run. Without one, a marked function simply computes."""


def reusable(function: Callable[Arguments, np.ndarray]) -> Callable[Arguments, np.ndarray]:
    """Each argument must be an array of numbers, or a value whose `repr` tells all of it.

    The result is written to disk, so it must hold none of the reviews' words.
    """

    @functools.wraps(function)
    def reused(*arguments: Arguments.args, **named: Arguments.kwargs) -> np.ndarray:
        if (keep := keeper.get()) is None:
            return function(*arguments, **named)
        inputs = function.__module__, function.__qualname__, *arguments, *named, *named.values()
        return keep(inputs, lambda: {"result": function(*arguments, **named)})["result"]

    return reused
