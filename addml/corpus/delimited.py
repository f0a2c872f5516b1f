"""CSV and its kin, as people save them."""

import csv
import functools
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from addml.corpus import files, limits
from addml.corpus.headers import from_grid, is_statement
from addml.corpus.table import SAMPLE_ROWS, Row, Table, names_known
from addml.errors import InputError

_SEPARATORS = ",\t;|"


def _raise_field_limit() -> None:
    """The csv module's own limit is process-wide, and lower than ours."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))


def _sample(path: files.File, encoding: str, separator: str) -> list[list[str]]:
    _raise_field_limit()
    top = list(islice(files.lines(path, encoding), SAMPLE_ROWS))
    try:
        return [row for row in csv.reader(top, delimiter=separator) if any(map(str.strip, row))]
    except csv.Error:
        return []


def has_header(path: files.File, encoding: str, known: Collection[str]) -> bool:
    """Whether a file with no telling ending starts as a table, as Excel's "Unicode text" does."""
    firsts = [row for separator in _SEPARATORS for row in _sample(path, encoding, separator)[:1]]
    return any(names_known(row, known) >= min(len(row), 2) for row in firsts) or any(
        len(row) > 1 and names_known(row, known) for row in _sample(path, encoding, "\t")[:5]
    )


def _separator(path: files.File, encoding: str, known: Collection[str]) -> str:
    """The one that uncovers most known column names, then gives the most rows of one width."""

    def merit(separator: str) -> tuple[int, float]:
        rows = _sample(path, encoding, separator)
        width, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
        names = max((names_known(row, known) for row in rows[:30]), default=0)
        return names, count / len(rows) if width > 1 else 0

    return max("\t,;|" if files.suffix(path) == ".tsv" else _SEPARATORS, key=merit)


def _rows(path: files.File, encoding: str, **dialect: Any) -> Iterator[Row]:
    number = 0
    try:
        reader = csv.reader(files.lines(path, encoding), strict=True, **dialect)
        for number, cells in enumerate(reader, 1):
            yield number, cells
    except csv.Error as error:
        raise _QuotingError(
            f"{path}, row {number + 1}: {error}. Close the cell's quotation mark, and double "
            "any that stand inside it."
        ) from error


class _QuotingError(InputError):
    pass


def _top(rows: Iterator[Row]) -> list[list[str]]:
    return [cells for _, cells in islice(rows, SAMPLE_ROWS) if cells]


def _width(rows: Iterator[Row]) -> int:
    """That of every row, or 0 if they differ."""
    width = 0
    for _, cells in rows:
        if cells and width not in (0, len(cells)):
            return 0
        width = len(cells) or width
    return width


def _swallows_rows(cells: list[str], separator: str) -> bool:
    """Whether a cell of several lines might be rows between two stray quotation marks."""
    return any("\n" in cell and separator in cell for cell in cells)


def _is_one_column(top: list[list[str]], separator: str, known: Collection[str]) -> bool:
    """Whether a file is a review a line, so that its commas are part of the text."""
    if not top or any(len(cells) > 1 and names_known(cells, known) for cells in top[:30]):
        return False
    ragged = max(Counter(map(len, top[1:])).values(), default=0) < 0.9 * len(top[1:])
    if len(top[0]) == 1:
        return ragged or bool(names_known(top[0], known))
    return ragged and is_statement(separator.join(top[0]).strip())


def read_delimited(path: files.File, encoding: str, known: Collection[str]) -> Table:
    """A table whose separator, quoting and header row are found from its content."""
    separator = _separator(path, encoding, known)
    grid = functools.partial(_rows, path, encoding, delimiter=separator)
    bare = functools.partial(grid, quoting=csv.QUOTE_NONE)
    # Some exports never quote, so a review may start or end with a quotation mark of its own.
    try:
        doubtful = sum(_swallows_rows(cells, separator) for _, cells in grid())
        if doubtful and separator == "\t" and _width(bare()) > 1:
            grid = bare
    except _QuotingError:
        if not _width(bare()) and not _is_one_column(_top(bare()), separator, known):
            raise
        grid = bare

    def one_column() -> Iterator[Row]:
        return ((number, [separator.join(cells)]) for number, cells in grid())

    is_one_column = _is_one_column(_top(grid()), separator, known)
    table = from_grid(str(path), one_column if is_one_column else grid, known)
    if encoding.startswith(("utf", "ascii")):
        return table
    note = f"{path} was read as {encoding}. If accents look wrong, give --encoding."
    return replace(table, notes=(*table.notes, note))
