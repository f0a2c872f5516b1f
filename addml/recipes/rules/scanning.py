"""Stream the reviews through the search for candidates, on every core."""

import contextlib
import signal
import sys
from collections.abc import Iterator
from itertools import chain, islice
from multiprocessing import resource_tracker

import numpy as np

from addml.corpus.reviews import Reviews
from addml.opinions.listed import PhraseList
from addml.progress import track
from addml.recipes.rules import candidates

_BATCHES_WORTH_WORKERS = 6


def scan_reviews(reviews: Reviews, listed: list[str] | None) -> list[np.ndarray]:
    """For each of the reviews' batches, the places that `candidates.scan` gives.

    Worker processes start only when there is enough text to repay them.
    """
    phrase_list = PhraseList(listed) if listed else None
    batches = reviews.batches()
    first = list(islice(batches, _BATCHES_WORTH_WORKERS))
    if len(first) < _BATCHES_WORTH_WORKERS:
        return [candidates.scan(batch, phrase_list) for batch in first]
    import joblib

    workers = joblib.Parallel(min(joblib.cpu_count(), 8), return_as="generator", batch_size=1)
    scan = joblib.delayed(candidates.scan)
    with _children_deaf_to_ctrl_c():
        results = workers(scan(batch, phrase_list) for batch in chain(first, batches))
    return list(track(results, "Finding phrases, batches"))


@contextlib.contextmanager
def _children_deaf_to_ctrl_c() -> Iterator[None]:
    """A terminal sends Ctrl-C to workers too, and each would print a traceback. We stop them."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # joblib would start it, and that unblocks the signal
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
