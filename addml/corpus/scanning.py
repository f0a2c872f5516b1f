"""Stream the reviews through the search for candidates: from the cache, or on every core."""

import functools
import hashlib
import json
import sys
from collections.abc import Iterator, Sequence
from importlib import resources
from itertools import chain, islice

from addml import cache, lexicons
from addml.corpus import candidates
from addml.corpus.candidates import Found
from addml.corpus.listed import PhraseList
from addml.corpus.rows import Source

_BATCH_CHARACTERS = 250_000
_BATCHES_WORTH_WORKERS = 6

_Work = tuple[list[str], PhraseList | None, cache.Entry]


def scan_reviews(sources: Sequence[Source], listed: PhraseList | None) -> Iterator[Found]:
    """What each batch of reviews holds, in order."""
    rules = hashlib.sha256(
        json.dumps([_version(), listed and list(listed.phrases.values())]).encode()
    )

    def plan(batch: list[str]) -> _Work:
        key = rules.copy()
        key.update(json.dumps(batch).encode())
        return batch, listed, cache.entry(key.hexdigest())

    work = map(plan, _batches(sources))
    for batch, _, entry in work:
        if (places := entry.load()) is None:
            try:
                yield from _scan_all(chain([(batch, listed, entry)], work))
            finally:
                cache.trim()
            return
        yield candidates.spell_out(batch, places)


@functools.cache
def _version() -> str:
    """What a scan depends on besides its input: this package's code, the word lists, Unicode."""
    code = sorted((f.name, f) for f in resources.files(__package__).iterdir() if f.is_file())
    content = [sys.version.encode(), *(file.read_bytes() for _, file in code), *lexicons.contents()]
    return hashlib.sha256(b"\0".join(content)).hexdigest()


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
    if (places := entry.load()) is None:
        entry.save(places := candidates.scan(batch, listed))
    return candidates.spell_out(batch, places)


def _scan_all(work: Iterator[_Work]) -> Iterator[Found]:
    """Worker processes start only when there is enough text to repay them."""
    first = list(islice(work, _BATCHES_WORTH_WORKERS))
    if len(first) < _BATCHES_WORTH_WORKERS:
        return (_scan(*each) for each in first)
    import joblib

    workers = joblib.Parallel(min(joblib.cpu_count(), 8), return_as="generator", batch_size=1)
    return workers(joblib.delayed(_scan)(*each) for each in chain(first, work))
