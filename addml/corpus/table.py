"""The one table type that every format becomes."""

import datetime
import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from addml.corpus import limits
from addml.errors import InputError

Row = tuple[int, list[str]]
"""A row's number as a person would find it, and its cells."""

SAMPLE_ROWS = 500
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Table:
    """Named columns over rows that can be streamed any number of times."""

    name: str
    header: list[str]
    source: Callable[[], Iterable[Row]]
    notes: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()  # from a second header row, such as a survey's questions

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
            for column, title in (*enumerate(self.header), *enumerate(self.labels)):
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
    """A typed cell, as CSV would hold it. One with several values lists them."""
    if isinstance(value, str):
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if value is None or type(value).__name__ in ("NAType", "NaTType"):  # those of pandas
        return ""
    if isinstance(value, float):
        return "" if math.isnan(value) else str(int(value) if value.is_integer() else value)
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    if isinstance(value, np.datetime64):
        return cell_text(value.astype("datetime64[s]").item())
    if isinstance(value, np.generic | np.ndarray):
        return cell_text(value.tolist())
    if isinstance(value, list | tuple | dict):
        items = value.values() if isinstance(value, dict) else value
        return "; ".join(filter(None, map(cell_text, items)))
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


def check_rows(name: str, count: int) -> None:
    """Refuse more rows than the limit."""
    if count > limits.ROWS:
        raise InputError(f"{name}: more than {limits.ROWS:,} rows, the limit. Take a sample.")
