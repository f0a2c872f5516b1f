"""The one table type that every format becomes, and how its header is found."""

import datetime
import json
import math
import re
import statistics
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from addml.corpus import limits
from addml.errors import InputError

Row = tuple[int, list[str]]
"""A row's number as a person would find it, and its cells."""

SAMPLE_ROWS = 500
_TITLE_ROWS = 30
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Table:
    """Named columns over rows that can be streamed any number of times."""

    name: str
    header: list[str]
    source: Callable[[], Iterable[Row]]
    notes: tuple[str, ...] = ()

    def rows(self) -> Iterator[Row]:
        """The rows that are not empty, each as wide as the header."""
        width = len(self.header)
        for number, cells in self.source():
            if not any(map(str.strip, cells)):
                continue
            if len(cells) > width and any(map(str.strip, cells[width:])):
                raise InputError(
                    f"{self.name}, row {number}: {len(cells)} cells under {width} columns. "
                    "Put quotation marks around text that holds the separator."
                )
            if max(map(len, cells)) > limits.TEXT_CHARACTERS:
                raise InputError(
                    f"{self.name}, row {number}: a cell is longer than {limits.TEXT_CHARACTERS:,} "
                    "characters. Split it, or close its quotation mark."
                )
            yield number, (cells + [""] * (width - len(cells)))[:width]

    def find(self, *names: str) -> int | None:
        """The column with the first of these names, whatever its case, spaces and punctuation."""
        for name in names:
            if name in self.header:
                return self.header.index(name)
            for column, title in enumerate(self.header):
                if (key := "".join(name_words(name))) and "".join(name_words(title)) == key:
                    return column
        return None


def name_words(name: str) -> list[str]:
    """ "ReviewTitle", "review_title" and " Review title " are all ["review", "title"]."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def names_known(cells: Iterable[str], known: Collection[str]) -> int:
    """How many cells are column names that a reader looks for."""
    return sum("".join(name_words(cell)) in known for cell in cells if len(cell) < 40)


def cell_text(value: object) -> str:
    """A typed cell, as CSV would hold it."""
    if isinstance(value, str):
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    if isinstance(value, list | dict):
        return cell_text(json.dumps(value, ensure_ascii=False, default=str))
    return str(value)


def unguard(cell: str) -> str:
    """Take off the apostrophe that keeps a cell from being a formula."""
    return re.sub(r"^'(?=[=+\-@\t\r])", "", cell)


def one_line_end(cell: str) -> str:
    """A cell whose lines end in LF, whichever system saved it."""
    return cell.replace("\r\n", "\n").replace("\r", "\n")


def distinct_names(cells: Iterable[str]) -> list[str]:
    """A name for every column: blank ones by position, repeated ones numbered."""
    names: dict[str, str] = {}
    for position, cell in enumerate(cells, 1):
        name = stem = " ".join(cell.split()) or f"column {position}"
        copy = 1
        while name.lower() in names:
            name = f"{stem} ({(copy := copy + 1)})"
        names[name.lower()] = name
    return list(names.values())


def from_grid(name: str, grid: Callable[[], Iterable[Row]], known: Collection[str]) -> Table:
    """Find the header among a sheet's first rows. `known` holds likely names, run together."""
    top = list(islice((row for row in grid() if any(map(str.strip, row[1]))), SAMPLE_ROWS))
    if not top:
        raise InputError(f"{name} is empty. Give a file with a header and at least one row.")
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in top]
    usual = statistics.median_high(filled)
    wide = [i for i, count in enumerate(filled[:_TITLE_ROWS]) if count >= min(usual, 2)] or [0]
    named = [i for i in wide if names_known(top[i][1], known) and not is_data(top[i][1], known)]
    at = next((i for i in [*named, *wide] if filled[i] >= usual), (named or wide)[0])
    if named and at not in named:
        at = named[0]
    number, cells = top[at]
    notes = [f"{name}: {at} title row(s) above row {number} were passed over."] if at else []
    if is_data(cells, known):
        notes = [f"{name} has no header, so its columns are called by number."]
        number, cells = 0, [""] * max(len(cells) for _, cells in top)
    header = distinct_names(cells)
    return Table(name, header, lambda: (row for row in grid() if row[0] > number), tuple(notes))


def is_data(cells: list[str], known: Collection[str]) -> bool:
    """A header holds names or a survey's questions, not statements."""
    statements = [c for c in map(str.strip, cells) if len(c.split()) > 3 and c[-1] not in "?:)"]
    long_or_stopped = any(len(cell.split()) > 7 or cell[-1] in ".!" for cell in statements)
    return long_or_stopped and names_known(cells, known) < 2
