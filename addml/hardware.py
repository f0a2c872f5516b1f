"""What the machine computes with, and keeping it busy. JAX loads only if it must be asked."""

import functools
import re
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_ACCELERATOR_PACKAGES = ("jax_plugins", "libtpu")  # without one, JAX has only the CPU


@functools.cache
def choose_precision(precision: str) -> str:
    """For "auto": "bfloat16" where the hardware multiplies in it, and else "float32"."""
    if precision != "auto":
        return precision
    if "jax" in sys.modules or any(map(find_spec, _ACCELERATOR_PACKAGES)):
        import jax

        if jax.default_backend() != "cpu":
            capability = str(getattr(jax.devices()[0], "compute_capability", "8"))
            return "bfloat16" if multiplies_in_bfloat16(capability) else "float32"
    about = Path("/proc/cpuinfo")
    has_it = about.is_file() and b"avx512_bf16" in about.read_bytes()
    return "bfloat16" if has_it and not several_hosts() else "float32"


def multiplies_in_bfloat16(capability: str) -> bool:
    """NVIDIA's cards do from the A100 on. AMD's have names, and do from the MI100 and RDNA 3 on.

    >>> list(map(multiplies_in_bfloat16, ("7.5", "9.0", "12.0", "gfx906", "gfx942", "gfx1100")))
    [False, True, True, False, True, True]
    """
    return bool(re.match(r"[89]|[1-9]\d|gfx(?:90[8a]|9[4-9]|1[1-9]\d\d)", capability))


def several_hosts() -> bool:
    """Whether other processes compute with this one. None may then skip its share of encoding."""
    if "jax" not in sys.modules:
        return False
    import jax  # which waits, if another thread is still loading it

    return jax.process_count() > 1


def overlapped(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`function` of each item, in order.

    With two under way, one fills the cores while the other is in a serial step. Several hosts must
    start theirs in the same order, so they take one at a time.
    """
    workers = 1 if several_hosts() else 2
    pool, pending = ThreadPoolExecutor(workers), deque[Future[Result]]()
    try:
        for item in items:
            pending.append(pool.submit(copy_context().run, function, item))
            if len(pending) > workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # so that Ctrl-C takes effect at once
