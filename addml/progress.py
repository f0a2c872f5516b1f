"""The progress of long loops.

It goes to the `addml` logger: silent in a library, on standard error in the command.
"""

import logging
import sys
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import length_hint
from typing import Generic, TypeVar

log = logging.getLogger("addml")

_SECONDS_BETWEEN_LINES = 10
T = TypeVar("T")


@dataclass(frozen=True)
class Counted(Generic[T]):
    """Lazy items, with about how many there are, so that a loop over them can estimate its end."""

    items: Iterable[T]
    count: int

    def __iter__(self) -> Iterator[T]:
        return iter(self.items)

    def __length_hint__(self) -> int:
        return self.count


def track(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Yield `items` under a bar on a terminal, or with an occasional line in a log."""
    total = total or length_hint(items) or None
    if log.isEnabledFor(logging.INFO) and sys.stderr.isatty():
        from tqdm import tqdm

        yield from tqdm(items, desc=label, total=total, leave=False, delay=0.5)
        return
    started = shown = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() - shown > _SECONDS_BETWEEN_LINES:
            shown = time.monotonic()
            log.info("%s: %s%s", label, f"{done:,}", _outlook(done, total, shown - started))
        yield item


def _outlook(done: int, total: int | None, seconds: float) -> str:
    if not total:
        return ""
    if not done:
        return f" of {total:,}"
    left = seconds * (total - done) / done
    return f" of {total:,}, about {f'{left:.0f} s' if left < 100 else f'{left / 60:.0f} min'} left"


def announce(notes: list[str]) -> list[str]:
    """Log notes as they arise, and hand them on for the report."""
    for note in notes:
        log.log(logging.WARNING if note.startswith("Warning") else logging.INFO, "%s", note)
    return notes
