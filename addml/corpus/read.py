"""Input of any kind to `Mentions`."""

from collections.abc import Collection
from typing import Any

from addml.corpus.columns import KNOWN, Reading, choose_columns
from addml.corpus.finder import find_mentions
from addml.corpus.formats import open_tables
from addml.corpus.given import read_given
from addml.corpus.mentions import Mentions, gather
from addml.corpus.rows import Source, read_rows
from addml.errors import InputError
from addml.progress import log


def open_sources(data: Any, reading: Reading) -> list[Source]:
    """Each table with its columns' roles."""
    known = KNOWN | {"".join(filter(str.isalnum, (reading.text_column or "text").lower()))}
    tables = open_tables(data, known, reading.encoding)
    return [(table, choose_columns(table, reading)) for table in tables]


def read_mentions(
    data: Any,
    reading: Reading | None = None,
    listed: list[str] | None = None,
    also: Collection[str] = (),
) -> Mentions:
    """Take the phrases that the input marks; else find those `listed`; else find aspects and `also`."""
    reading = reading or Reading()
    sources = open_sources(data, reading)
    kinds = {columns.phrase is not None: table.name for table, columns in sources}
    if len(kinds) > 1:
        raise InputError(
            f"{kinds[True]} marks its phrases and {kinds[False]} does not. Run them separately."
        )
    tagged = True in kinds
    notes = _say([note for table, columns in sources for note in (*table.notes, *columns.notes)])
    rows, about_rows = read_rows(sources, reading.by)
    notes += _say(about_rows)
    if tagged:
        spans, row, about_phrases = read_given(sources)
        if listed:
            about_phrases.append("The input marks its own phrases, so the list was not used.")
    else:
        spans, row, about_phrases = find_mentions(sources, rows.ids, listed, also)
    return gather(spans, row, rows, tagged, notes + _say(about_phrases))


def _say(notes: list[str]) -> list[str]:
    for note in notes:
        log.info("%s", note)
    return notes
