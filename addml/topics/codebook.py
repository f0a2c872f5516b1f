"""A person's own topics: a list, or a table of `topic`, `parent`, `description` and `examples`."""

import csv
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from addml.corpus import files
from addml.corpus.formats import open_tables
from addml.corpus.table import Row, Table, names_known, unguard
from addml.errors import InputError, some
from addml.topics.edits import IGNORE, TOP, check_cycles

_TOPIC = ("topic", "topics", "theme", "themes", "category", "categories", "code", "name", "group")
_OTHERS = ("parent", "description", "examples")
_BETWEEN_EXAMPLES = re.compile(r"[,;|\n]")
_BULLET = re.compile(r"(?:[-*•]|\d+[.)])\s+")


@dataclass(frozen=True)
class Codebook:
    """Topics in the order of their file."""

    topics: list[str]
    parents: dict[str, str] = field(default_factory=dict)  # a parent may be a topic, or a heading
    descriptions: dict[str, str] = field(default_factory=dict)
    examples: dict[str, list[str]] = field(default_factory=dict)


def read_codebook(source: Any) -> Codebook:
    """From a file, a frame, a list of names or of rows, or a {topic: description}."""
    if isinstance(source, Mapping):
        source = [{"topic": topic, "description": text} for topic, text in source.items()]
    if isinstance(source, list | tuple):
        source = [_as_row(item) for item in source]
    table = _open(source)
    if not (rows := _rows(table)):
        raise InputError(f"{table.name} lists no topics. Put one on each line.")

    first_row: dict[str, tuple[str, int]] = {}
    for number, (topic, *_) in rows:
        if not topic or topic.lower() in (IGNORE, TOP):
            raise InputError(
                f"{table.name}, row {number}: give the topic a name, or delete the row."
            )
        if (earlier := first_row.setdefault(topic.lower(), (topic, number))[1]) != number:
            raise InputError(
                f"{table.name}, rows {earlier} and {number}: the topic {topic!r} is repeated. "
                "Delete or rename one of them."
            )
    spelled = {key: topic for key, (topic, _) in first_row.items()}
    parents = {
        topic: (spelled.setdefault(parent.lower(), parent), number)
        for number, (topic, parent, _, _) in rows
        if parent and parent.lower() != TOP
    }
    check_cycles(table, parents)
    return Codebook(
        topics=[topic for _, (topic, *_) in rows],
        parents={topic: parent for topic, (parent, _) in parents.items()},
        descriptions={topic: text for _, (topic, _, text, _) in rows if text},
        examples={topic: _split(text) for _, (topic, _, _, text) in rows if _split(text)},
    )


def _as_row(item: Any) -> Any:
    if not isinstance(item, Mapping):
        return {"topic": item}
    return {k: "; ".join(v) if isinstance(v, list | tuple) else v for k, v in item.items()}


def _open(source: Any) -> Table:
    if isinstance(source, list) and not source:
        return Table("The codebook", ["topic"], list)
    if isinstance(source, str | os.PathLike) and files.suffix(path := Path(source)) == ".csv":
        # In a list with no header, a comma is part of a name.
        lines = list(enumerate(csv.reader(files.lines(path, files.find_encoding(path))), 1))
        first = next((cells for _, cells in lines if any(cells)), [""])
        cells = (
            part for _, row in lines[:30] for cell in row for part in re.split(r"[;\t|]", cell)
        )
        if len(first) == 1 and not names_known(cells, _TOPIC):
            return Table(str(path), ["text"], lambda: ((n, [",".join(row)]) for n, row in lines))
    return open_tables(source, (*_TOPIC, *_OTHERS))[0]


def _rows(table: Table) -> list[Row]:
    """Each row's topic, parent, description and examples."""
    columns = [table.find(*_TOPIC), *(table.find(name) for name in _OTHERS)]
    rows = [(number, cells) for number, cells in table.rows() if not cells[0].startswith("```")]
    if columns[0] is None:  # a plain list
        if len(table.header) > 1:
            raise InputError(
                f"{table.name} has the columns {some(map(repr, table.header))}. A codebook needs "
                "a header with 'topic', and may have 'parent', 'description' and 'examples'."
            )
        if table.header and table.header[0] not in ("text", "column 1"):
            rows.insert(0, (rows[0][0] - 1 if rows else 1, table.header))  # it was no header
        return [(n, [_BULLET.sub("", _cell(cells, 0), 1), "", "", ""]) for n, cells in rows]
    return [(number, [_cell(cells, i) for i in columns]) for number, cells in rows]


def _cell(cells: list[str], column: int | None) -> str:
    return "" if column is None else unguard(cells[column].replace("\xa0", " ").strip())


def _split(examples: str) -> list[str]:
    return [part for item in _BETWEEN_EXAMPLES.split(examples) if (part := item.strip(' "“”'))]
