"""A table together with its columns' roles."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from addml.corpus.columns import Columns, Name, Reading, choose_columns, find_column
from addml.corpus.content import is_no_answer, is_placeholder, sample_columns
from addml.corpus.formats import open_tables
from addml.corpus.masking import mask
from addml.corpus.names import KNOWN, run_together
from addml.corpus.questions import leaning_of
from addml.corpus.ratings import NOT_GIVEN
from addml.corpus.reshaping import by_respondent, holds_json, open_answers, unpacked
from addml.corpus.table import Row, Table
from addml.progress import log

_TOTAL = re.compile(
    r"(?:(?P<sum>(?:grand |sub)?totals?|summe?)|average|mean)(?:[\W\d]|reviews|responses|rating)*",
    re.I,
)
_FURNITURE = re.compile(  # what a page shows around a review
    r"The media could not be loaded\.\s*|^Video Player is loading\.\s*"
    r"|(?<![A-Z] )(?:(?:Read|See|Show) (?:[mM]ore|[lL]ess)|(?:READ|SEE|SHOW) MORE|Full Review)\W*$"
    r"|(?:Read full review|Date of experience: .{6,20}|\b\w++ \w++ found this helpful)\W*$"
    r"|(?:(?<=…)|(?<=\.\.\.)) ?More$"
)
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
        if len(first) > 30 or not (total := _TOTAL.fullmatch(first)):
            return True
        if (text := cells[self.columns.text].strip()) != first:
            return bool(text.strip("0123456789., "))
        # "Average" may be a review, but not beside a mean.
        return not total["sum"] and not any(
            re.fullmatch(r"\d+[.,](?![05]0*$)\d+", x) for x in cells
        )

    def is_blank(self, cells: list[str]) -> bool:
        """Whether a row with no pieces has no answer at all. "No complaints" is one."""
        return all(is_no_answer(cells[part.column]) for part in self.columns.parts)

    def pieces(self, cells: list[str]) -> list[Piece]:
        """What the reviewer wrote."""
        pieces, question = [], self.columns.question
        asked = NOT_GIVEN if question is None else leaning_of(cells[question])
        for column, otherwise, leaning in self.columns.parts:
            text = cells[column]
            if otherwise is not None and is_placeholder(text):
                text = cells[otherwise]
            if not is_placeholder(text := _own_words(text)):
                pieces.append(Piece(text, asked if leaning == NOT_GIVEN else leaning))
        title = "" if self.columns.title is None else mask(cells[self.columns.title].strip())
        # Shops make a missing title from the text's first words. It must not count twice.
        opening = title.rstrip(". …").lower()
        if is_placeholder(title) or any(opening in piece.text.lower() for piece in pieces):
            return pieces
        return [Piece(title), *pieces]


def _own_words(text: str) -> str:
    """In one language, without a page's furniture, and with addresses and numbers masked."""
    if _TRANSLATED in text:  # Google gives the original in the same cell, before or after
        text = text.partition(_TRANSLATED)[2].partition(_ORIGINAL)[0].strip()
    if _FURNITURE.search(text[:40] + text.rstrip()[-45:]):
        text = _FURNITURE.sub("", text.strip()).strip()
    return mask(text)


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
        sources.append(_source(table, replace(reading, **hints), known))
    return sources


def _source(table: Table, reading: Reading, known: Collection[str]) -> Source:
    """The table with a row for each review, and its columns' roles."""
    sample = sample_columns(table)
    roles = choose_columns(table, sample, reading)
    if roles.phrase is not None:
        return Source(table, roles)
    if holds_json(sample[roles.text]):
        reviews = unpacked(table, roles.text, known)
        reading = replace(reading, text_column=None)
        return Source(reviews, choose_columns(reviews, sample_columns(reviews), reading))

    compared = [find_column(table, name) for name in reading.by_columns]
    if roles.question is None or roles.question in compared or len(roles.parts) != 1:
        return Source(table, roles)
    person = roles.id if reading.id_column else None
    people = by_respondent(table, sample, roles.question, roles.text, person)
    if people is None:
        return Source(table, roles)
    sample = sample_columns(people)
    reading = replace(reading, text_column=open_answers(sample, table.header))
    return Source(people, choose_columns(people, sample, reading))


def _has_columns(table: Table, names: Sequence[Name]) -> bool:
    return all(name == "" or find_column(table, name) is not None for name in names)


def usual_by(sources: Sequence[Source], by: Sequence[Name]) -> tuple[Name, ...]:
    """Those of the columns that an earlier run compared by in which these sources have values."""

    def has_values(source: Source, name: Name) -> bool:
        column = find_column(source.table, name)
        return column is not None and any(cells[column].strip() for _, cells in source.rows())

    kept = tuple(name for name in by if any(has_values(source, name) for source in sources))
    if lacking := [repr(name) for name in by if name not in kept]:
        log.info("The saved run compared by %s, which this input lacks.", ", ".join(lacking))
    return kept
