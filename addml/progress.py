"""Long loops: their progress, and stopping one that runs beside another.

Progress goes to the `addml` logger: silent in a library, on standard error in the command.
"""

import contextlib
import logging
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import TypeVar

log = logging.getLogger("addml")

_SECONDS_BETWEEN_LINES = 10
T = TypeVar("T")
_thread = threading.local()


def track(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Yield `items` under a bar on a terminal, or with an occasional line in a log."""
    if stop := getattr(_thread, "stop", None):
        for item in items:
            if stop.is_set():
                raise CancelledError
            yield item
        return
    if log.isEnabledFor(logging.INFO) and sys.stderr.isatty():
        from tqdm import tqdm

        yield from tqdm(items, desc=label, total=total, leave=False, delay=0.5)
        return
    shown = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() - shown > _SECONDS_BETWEEN_LINES:
            log.info("%s: %s%s", label, f"{done:,}", f" of {total:,}" if total else "")
            shown = time.monotonic()
        yield item


@contextlib.contextmanager
def alongside(work: Callable[[], T]) -> Iterator[Callable[[], T]]:
    """Do `work` on another thread during the block, which gets a function that awaits the result.

    It shows no progress. If the block ends early, as on Ctrl-C, it stops in its next `track`.
    """
    stop = threading.Event()
    with ThreadPoolExecutor(1, initializer=setattr, initargs=(_thread, "stop", stop)) as pool:
        try:
            yield pool.submit(work).result
        finally:
            stop.set()
