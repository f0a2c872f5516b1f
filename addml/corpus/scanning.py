"""Stream the reviews through the search for candidates: from the cache, or on every core."""

import contextlib
import signal
import sys
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from multiprocessing import resource_tracker

from addml import cache
from addml.corpus import candidates
from addml.corpus.candidates import Found
from addml.corpus.listed import PhraseList
from addml.corpus.rows import Source

_BATCH_CHARACTERS = 250_000
_BATCHES_WORTH_WORKERS = 6

_Work = tuple[list[str], PhraseList | None, cache.Entry]


def scan_reviews(sources: Sequence[Source], listed: PhraseList | None) -> Iterator[Found]:
    """What each batch of reviews holds, in order."""
    phrases = listed and list(listed.phrases.values())
    entries = ((b, listed, cache.entry(cache.key("scan", b, phrases))) for b in _batches(sources))
    for batch, _, entry in entries:
        if (kept := entry.load()) is None:
            try:
                yield from _scan_all(chain([(batch, listed, entry)], entries))
            finally:
                cache.trim()
            return
        yield candidates.spell_out(batch, kept["places"])


def _batches(sources: Sequence[Source]) -> Iterator[list[str]]:
    batch, size = [], 0
    for table, columns in sources:
        for _, cells in table.rows():
            text = cells[columns.text]
            title = "" if columns.title is None else cells[columns.title].strip()
            # Shops make a missing title from the text's first words, which must not count twice.
            repeated = title.rstrip(". …").lower() in text.lower()
            batch.append(text if repeated else f"{title}\n{text}")
            if (size := size + len(batch[-1]) + 1) > _BATCH_CHARACTERS:
                yield batch
                batch, size = [], 0
    yield batch


def _scan(batch: list[str], listed: PhraseList | None, entry: cache.Entry) -> Found:
    if (kept := entry.load()) is None:
        entry.save(kept := {"places": candidates.scan(batch, listed)})
    return candidates.spell_out(batch, kept["places"])


def _scan_all(work: Iterator[_Work]) -> Iterator[Found]:
    """Worker processes start only when there is enough text to repay them."""
    first = list(islice(work, _BATCHES_WORTH_WORKERS))
    if len(first) < _BATCHES_WORTH_WORKERS:
        return (_scan(*each) for each in first)
    import joblib

    workers = joblib.Parallel(min(joblib.cpu_count(), 8), return_as="generator", batch_size=1)
    with _children_deaf_to_ctrl_c():
        return workers(joblib.delayed(_scan)(*each) for each in chain(first, work))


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
