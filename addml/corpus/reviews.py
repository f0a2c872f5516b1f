"""Input of any kind to `Reviews`."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from addml.arrays import digest
from addml.corpus.columns import KNOWN, Reading, choose_columns
from addml.corpus.formats import open_tables
from addml.corpus.rows import Rows, Source, read_rows
from addml.corpus.sentences import split_sentences
from addml.corpus.table import name_words
from addml.errors import InputError
from addml.progress import announce, log

_BATCH_CHARACTERS = 250_000


@dataclass(frozen=True)
class Reviews:
    """Checked input. Its text is not held, but streamed from the sources when asked for."""

    sources: Sequence[Source]
    rows: Rows
    given: bool  # whether the input itself marks its phrases
    notes: list[str]  # what was chosen, skipped or odd

    def texts(self) -> Iterator[str]:
        """Each row's text, after its title."""
        for table, columns in self.sources:
            for _, cells in table.rows():
                text = cells[columns.text]
                title = "" if columns.title is None else cells[columns.title].strip()
                # Shops make a missing title from the text's first words. It must not count twice.
                repeated = title.rstrip(". …").lower() in text.lower()
                yield text if repeated else f"{title}\n{text}"

    def batches(self) -> Iterator[list[str]]:
        """The texts, in lists of a bounded size."""
        batch, size = [], 0
        for text in self.texts():
            batch.append(text)
            size += len(text) + 1
            if size > _BATCH_CHARACTERS:
                yield batch
                batch, size = [], 0
        yield batch

    @cached_property
    def digest(self) -> str:
        """A hash of the texts."""
        return digest(self.batches())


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


def usual_by(sources: Sequence[Source], by: str | None) -> str | None:
    """The column that an earlier run compared by, if these sources have values in it."""
    for table, _ in sources if by else ():
        column = table.find(by or "")
        if column is not None and any(cells[column].strip() for _, cells in table.rows()):
            return by
    if by:
        log.info("The saved run compared by %r, which this input lacks.", by)
    return None


def read_reviews(sources: Sequence[Source], by: str | None = None) -> Reviews:
    """Check every row of the sources. `by` names the column to compare by."""
    kinds = {columns.phrase is not None: table.name for table, columns in sources}
    if len(kinds) > 1:
        raise InputError(
            f"{kinds[True]} marks its phrases and {kinds[False]} does not. Run them separately."
        )
    about_columns = [note for table, columns in sources for note in (*table.notes, *columns.notes)]
    announce(about_columns)
    rows, about_rows = read_rows(sources, by or None)
    return Reviews(sources, rows, True in kinds, about_columns + announce(about_rows))


def read_sentences(data: Any) -> list[str]:
    """The distinct sentences of any input's text column."""
    sources = open_sources(data, Reading())
    texts = (cells[columns.text] for table, columns in sources for _, cells in table.rows())
    return list(dict.fromkeys(sentence for text in texts for sentence in split_sentences(text)))
