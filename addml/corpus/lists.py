"""The small files that steer a run: phrases, topics and edits, as tables or as plain lists."""

import csv
import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from addml.corpus.formats import open_tables, text_lines
from addml.corpus.table import Row, Table, names_known, unguard
from addml.progress import announce

_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")
_SEPARATOR = re.compile(r"[,;\t|，、]")


def open_lists(source: Any, known: Collection[str], item: str) -> list[Table]:
    """Every sheet that has a `known` column. A plain list becomes one column called `item`."""
    lines = text_lines(Path(source)) if isinstance(source, str | os.PathLike) else []
    rows = [(n, line.strip()) for n, line in enumerate(lines, 1) if _says_something(line)]
    has_header = any(_is_header(line, known, i) for i, (_, line) in enumerate(rows[:30]))
    if rows and not has_header and not _is_grid([line for _, line in rows]):
        items = _items(rows)
        return [Table(str(source), [item], lambda: items)]
    tables = open_tables(source, known, every_sheet=True)
    announce([note for table in tables for note in table.notes if "has no header" not in note])
    return [
        table if names_known(table.header, known) else _headless(table, item) for table in tables
    ]


def clean(cell: str) -> str:
    return unguard(" ".join(cell.split()))


def listed_rows(table: Table) -> list[Row]:
    """The rows, without a code fence around them."""
    return [(number, cells) for number, cells in table.rows() if not cells[0].startswith("```")]


def _says_something(line: str) -> bool:
    return bool(line.strip(" \t\r\n,;|")) and not line.startswith("```")


def _is_header(line: str, known: Collection[str], position: int) -> bool:
    cells = _SEPARATOR.split(line)
    return names_known(cells, known) > (0 if position == 0 or any(cells[1:]) else 1)


def _is_grid(lines: list[str]) -> bool:
    """Whether all lines have the same few cells, with no space after the mark as typing leaves."""
    widths = {len(re.split(r"[,;\t](?=[^ ,;])", re.sub(r'"[^"]*"', "x", line))) for line in lines}
    return len(lines) > 1 and len(widths) == 1 and widths != {1}


def _items(lines: list[tuple[int, str]]) -> list[Row]:
    """One on each line, where a comma is part of it; or all on one line, between commas."""
    if len(lines) == 1:
        number, line = lines[0]
        separator = max(",;\t|，、", key=line.count)
        cells = next(csv.reader([line.strip("[]")], delimiter=separator, skipinitialspace=True))
        return [(number, [cell.strip().strip("'")]) for cell in cells if cell.strip()]
    unquoted = ((n, ",".join(next(csv.reader([line.rstrip(",;")])))) for n, line in lines)
    return [(number, [_BULLET.sub("", text)]) for number, text in unquoted]


def _headless(table: Table, item: str) -> Table:
    """A sheet's one column or one row, whose first cell was taken for a header."""
    rows = listed_rows(table)
    is_invented = table.header[:1] in (["text"], ["column 1"], ["0"], [])
    if not is_invented and not rows:
        rows = [(1, [cell]) for cell in table.header]
    elif len(table.header) > 1:
        return table
    elif not is_invented:
        rows.insert(0, (rows[0][0] - 1, table.header))
    return Table(table.name, [item], lambda: [(n, [_BULLET.sub("", cell)]) for n, (cell,) in rows])
