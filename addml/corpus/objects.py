"""Data that a program holds, as a table."""

import io
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from addml.corpus.records import from_records, from_value
from addml.corpus.table import Table, cell_text, distinct_names
from addml.errors import InputError

_WANTED = "Give a path, a list of paths or texts, columns by name, or a data frame."


def from_objects(data: Any, known: Collection[str]) -> Table:
    """A frame, a column, named columns, or a sequence of texts, rows or frames."""
    if _is_frame(data):
        return from_records("the data frame", lambda: enumerate(_rows(data), 1), known)
    if isinstance(data, Mapping):
        columns = {name: _plain(value) for name, value in data.items()}
        lists = [x for x in columns.values() if isinstance(x, list)]
        is_flat = len(lists) == len(columns) and not any(isinstance(x[0], dict) for x in lists if x)
        if (
            is_flat
            and len(set(map(len, lists))) > 1
            and set(map(str.lower, map(str, data))) & set(known)
        ):
            raise InputError("The columns differ in length. Give each a value for every review.")
        return from_value("the dictionary", columns, known)
    if not isinstance(data, Iterable) or isinstance(data, bytes | bytearray | io.IOBase):
        raise InputError(f"Cannot read {type(data).__name__}. {_WANTED}")
    items: list[Any] = []
    for item in data:
        if _is_frame(item):  # a frame that is read in chunks
            items += _rows(item)
        elif hasattr(item, "to_list"):
            raise InputError("Cannot tell whether these Series are columns. Give a frame of them.")
        else:
            items.append(_plain(item))
    for item in items:
        if not isinstance(item, str | dict | list) and cell_text(item):
            raise InputError(f"Cannot read a list that holds {type(item).__name__}. {_WANTED}")
    return from_records("the list", lambda: enumerate(items, 1), known)


def _is_frame(data: Any) -> bool:
    """Whether it is one of pandas, Polars or Arrow."""
    return hasattr(data, "columns") and any(
        hasattr(data, method) for method in ("itertuples", "iter_rows", "to_pylist")
    )


def _rows(frame: Any) -> Iterator[dict[str, Any]]:
    if hasattr(frame, "to_pylist"):
        yield from frame.to_pylist()
        return
    names = distinct_names(map(cell_text, frame.columns))
    for row in frame.iter_rows() if hasattr(frame, "iter_rows") else frame.itertuples(False, None):
        yield dict(zip(names, map(_plain, row), strict=True))


def _plain(value: Any) -> Any:
    """Any mapping as a dictionary, and any sequence as a list."""
    if isinstance(value, str | bytes | np.generic) or not isinstance(value, Iterable):
        return value
    if _is_frame(value):
        return list(_rows(value))
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return list(map(_plain, value.to_pylist() if hasattr(value, "to_pylist") else value))
