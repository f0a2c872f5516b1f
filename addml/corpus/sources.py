"""A table together with its columns' roles."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from addml.corpus.columns import Columns, Name, Reading, choose_columns, find_column
from addml.corpus.content import is_placeholder
from addml.corpus.formats import open_tables
from addml.corpus.names import KNOWN, run_together
from addml.corpus.questions import leaning_of
from addml.corpus.ratings import NOT_GIVEN
from addml.corpus.table import Row, Table
from addml.progress import log

_TOTAL = re.compile(r"(?:grand )?totals?:?|sum:?|average:?|mean:?", re.I)
_TRANSLATED, _ORIGINAL = "(Translated by Google)", "(Original)"


class Piece(NamedTuple):
    """A review's title, or its text in one column."""

    text: str
    leaning: int = NOT_GIVEN  # the sentiment that its question asks for


class Source(NamedTuple):
    table: Table
    columns: Columns

    def rows(self) -> Iterator[Row]:
        return (row for row in self.table.rows() if self.is_data(row[1]))

    def is_data(self, cells: list[str]) -> bool:
        """Whether a row is no total, no code fence, and not the header again."""
        first = next(filter(None, map(str.strip, cells)))
        if first.startswith("```") and first == "".join(cells).strip() and " " not in first:
            return False
        if first.lstrip("\ufeff") == self.table.header[0]:
            return [cell.strip() for cell in cells[1:]] != self.table.header[1:]
        is_total = len(cells) > 1 and len(first) < 15 and _TOTAL.fullmatch(first)
        return not is_total or bool(cells[self.columns.text].strip("0123456789., "))

    def pieces(self, cells: list[str]) -> list[Piece]:
        """What the reviewer wrote."""
        pieces, question = [], self.columns.question
        asked = NOT_GIVEN if question is None else leaning_of(cells[question])
        for column, otherwise, leaning in self.columns.parts:
            text = cells[column]
            if otherwise is not None and is_placeholder(text):
                text = cells[otherwise]
            if not is_placeholder(text):
                pieces.append(Piece(_one_version(text), asked if leaning == NOT_GIVEN else leaning))
        title = "" if self.columns.title is None else cells[self.columns.title].strip()
        # Shops make a missing title from the text's first words. It must not count twice.
        opening = title.rstrip(". …").lower()
        if is_placeholder(title) or any(opening in piece.text.lower() for piece in pieces):
            return pieces
        return [Piece(title), *pieces]


def _one_version(text: str) -> str:
    """Google gives a translation and its original in one cell, in either order."""
    if _TRANSLATED not in text:
        return text
    return text.partition(_TRANSLATED)[2].partition(_ORIGINAL)[0].strip()


def open_sources(data: Any, reading: Reading, usual: Reading | None = None) -> list[Source]:
    """Each table with its columns' roles. `usual` names columns to prefer, where present."""
    usual = usual or Reading()
    known = KNOWN | {run_together(str(n)) for n in (*reading.text_columns, *usual.text_columns)}
    sources = []
    for table in open_tables(data, known, reading.encoding):
        hints = {
            role: given
            for role, given in asdict(usual).items()
            if role.endswith("_column") and given is not None and getattr(reading, role) is None
            if _has_columns(table, given if isinstance(given, tuple) else [given])
        }
        sources.append(Source(table, choose_columns(table, replace(reading, **hints))))
    return sources


def _has_columns(table: Table, names: Sequence[Name]) -> bool:
    return all(name == "" or find_column(table, name) is not None for name in names)


def usual_by(sources: Sequence[Source], by: Name | None) -> Name | None:
    """The column that an earlier run compared by, if these sources have values in it."""
    if by is None or by == "":
        return None
    for source in sources:
        column = find_column(source.table, by)
        if column is not None and any(cells[column].strip() for _, cells in source.rows()):
            return by
    log.info("The saved run compared by %r, which this input lacks.", by)
    return None
