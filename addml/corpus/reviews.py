"""Input of any kind to `Reviews`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from addml.arrays import digest
from addml.corpus.columns import Reading
from addml.corpus.rows import Rows, read_rows
from addml.corpus.sentences import split_sentences
from addml.corpus.sources import Piece, Source, open_sources
from addml.errors import InputError
from addml.progress import announce

_BATCH_CHARACTERS = 250_000


@dataclass(frozen=True, eq=False)
class Reviews:
    """Checked input. Its text is not held, but streamed from the sources when asked for."""

    sources: Sequence[Source]
    rows: Rows
    given: bool  # whether the input itself marks its phrases
    notes: list[str]  # what was chosen, skipped or odd

    def pieces(self, step: int = 1) -> Iterator[list[Piece]]:
        """Each row's title, and its text in each column. A `step` of n takes every nth row."""
        rows = ((source, cells) for source in self.sources for _, cells in source.rows())
        return (source.pieces(cells) for source, cells in islice(rows, 0, None, step))

    def texts(self, step: int = 1) -> Iterator[str]:
        """Each row's text, after its title."""
        return ("\n".join(piece.text for piece in pieces) for pieces in self.pieces(step))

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


def read_reviews(sources: Sequence[Source], reading: Reading | None = None) -> Reviews:
    """Check every row of the sources."""
    kinds = {columns.phrase is not None: table.name for table, columns in sources}
    if len(kinds) > 1:
        raise InputError(
            f"{kinds[True]} marks its phrases and {kinds[False]} does not. Run them separately."
        )
    about_columns = [note for table, columns in sources for note in (*table.notes, *columns.notes)]
    announce(about_columns)
    rows, about_rows = read_rows(sources, reading or Reading())
    if rows.uncounted.astype(bool).all():
        raise InputError(f"{sources[0].table.name} has no row with text. Check --text-column.")
    return Reviews(sources, rows, True in kinds, about_columns + announce(about_rows))


def read_sentences(data: Any) -> list[str]:
    """The distinct sentences of any input's text column."""
    sources = open_sources(data, Reading())
    texts = (cells[source.columns.text] for source in sources for _, cells in source.rows())
    return list(dict.fromkeys(sentence for text in texts for sentence in split_sentences(text)))
