"""Input of any kind to `Mentions`."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import asdict, replace
from typing import Any

from addml.corpus.columns import KNOWN, Reading, choose_columns
from addml.corpus.finder import find_mentions
from addml.corpus.formats import open_tables
from addml.corpus.given import read_given
from addml.corpus.mentions import Mentions, sort_spellings
from addml.corpus.rows import Source, read_rows
from addml.corpus.sentences import split_sentences
from addml.corpus.spelling import fold
from addml.corpus.table import name_words
from addml.errors import InputError
from addml.progress import log


def open_sources(data: Any, reading: Reading, usual: Reading | None = None) -> list[Source]:
    """Each table with its columns' roles. `usual` names columns to prefer, where present."""
    known = KNOWN | {"".join(name_words(r.text_column or "text")) for r in (reading, usual) if r}
    sources = []
    for table in open_tables(data, known, reading.encoding):
        hints = {
            role: name
            for role, name in asdict(usual or reading).items()
            if role.endswith("_column") and name is not None and getattr(reading, role) is None
            if not name or table.find(name) is not None
        }
        sources.append((table, choose_columns(table, replace(reading, **hints))))
    return sources


def read_mentions(
    sources: Sequence[Source],
    by: str | None = None,
    listed: list[str] | None = None,
    also: Collection[str] = (),
    key: Callable[[str], Hashable] = fold,
) -> Mentions:
    """Take the phrases that the input marks; else those `listed`; else its aspects and `also`.

    Spellings with the same `key` are one phrase.
    """
    kinds = {columns.phrase is not None: table.name for table, columns in sources}
    if len(kinds) > 1:
        raise InputError(
            f"{kinds[True]} marks its phrases and {kinds[False]} does not. Run them separately."
        )
    tagged = True in kinds
    notes = _say([note for table, columns in sources for note in (*table.notes, *columns.notes)])
    rows, about_rows = read_rows(sources, by)
    notes += _say(about_rows)
    if tagged:
        spans, row, about_phrases = read_given(sources)
        if listed:
            about_phrases.append("The input marks its own phrases, so the list was not used.")
    else:
        spans, row, about_phrases = find_mentions(sources, rows.ids, listed, also)
    return Mentions(
        spans, row, *sort_spellings(spans, key), rows, tagged, notes + _say(about_phrases)
    )


def read_sentences(data: Any) -> list[str]:
    """The distinct sentences of any input's text column."""
    sources = open_sources(data, Reading())
    texts = (cells[columns.text] for table, columns in sources for _, cells in table.rows())
    return list(dict.fromkeys(sentence for text in texts for sentence in split_sentences(text)))


def _say(notes: list[str]) -> list[str]:
    for note in notes:
        log.info("%s", note)
    return notes
