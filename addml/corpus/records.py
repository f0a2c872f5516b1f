"""Objects and lists as tables: JSON, JSON Lines, and the rows of other nested formats."""

import ast
import json
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from addml.corpus import files, limits
from addml.corpus.headers import from_grid
from addml.corpus.nesting import TooDeepError, check_depth, find_items, flatten
from addml.corpus.table import Row, Table, cell_text, check_rows, distinct_names
from addml.errors import InputError, some

Numbered = Callable[[], Iterable[tuple[int, Any]]]
"""Values with the number of their row or line, as often as they are asked for."""


def read_json(path: files.File, encoding: str, known: Collection[str]) -> Table:
    """One value, or one on each line."""
    if files.suffix(path) in (".jsonl", ".ndjson"):
        return from_records(str(path), lambda: _lines(path, encoding), known)
    content = files.read_whole(path)
    try:
        value = json.loads(
            content.decode(encoding, files.on_errors(encoding)).removeprefix("\ufeff")
        )
    except (ValueError, RecursionError) as error:
        if getattr(error, "msg", "") == "Extra data" or _is_python(error):
            return from_records(str(path), lambda: _lines(path, encoding), known)
        raise InputError(f"{path} is not valid JSON ({error}). Mend it there.") from error
    if not isinstance(value, dict | list):
        raise InputError(f"{path} holds one value. Give a list of reviews.")
    return from_value(str(path), value, known)


def _is_python(error: Exception) -> bool:
    """Whether JSON failed on a single quotation mark, as Python prints its dictionaries."""
    return isinstance(error, json.JSONDecodeError) and error.doc[error.pos : error.pos + 2].lstrip(
        "u"
    ).startswith("'")


def _lines(path: files.File, encoding: str) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(files.lines(path, encoding), 1):
        if not line.strip():
            continue
        try:
            yield number, json.loads(line)
        except (ValueError, RecursionError) as error:
            try:
                yield number, ast.literal_eval(line.strip())
            except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
                raise InputError(
                    f"{path}, line {number}: not valid JSON ({error}), nor a dictionary as Python "
                    "prints it. Mend it."
                ) from error


def from_value(name: str, value: Any, known: Collection[str]) -> Table:
    """The reviews that lie anywhere in one value."""
    skipped: list[str] = []
    _check_depth(name, value)
    items = list(enumerate(find_items(value, known, skipped), 1))
    return _table(name, lambda: items, known, skipped)


def from_records(name: str, records: Numbered, known: Collection[str]) -> Table:
    """The reviews of many values, each of which is a review or holds some."""
    skipped: list[str] = []

    def items() -> Iterator[tuple[int, Any]]:
        for number, record in records():
            if isinstance(record, dict) and not any(
                isinstance(x, dict | list) for x in record.values()
            ):
                yield number, record
                continue
            _check_depth(name, record)
            is_row = isinstance(record, list) and not any(isinstance(x, dict) for x in record)
            found = [record] if is_row else find_items(record, known, skipped)
            yield from ((number, item) for item in found)

    return _table(name, items, known, skipped)


def _check_depth(name: str, value: Any) -> None:
    try:
        check_depth(value)
    except TooDeepError as error:
        raise InputError(f"{name} cannot be read: {error}. Export a flat table.") from error


def _table(name: str, items: Numbered, known: Collection[str], skipped: list[str]) -> Table:
    has_value: dict[str, bool] = {}
    lists = count = 0
    empty = []
    for count, (number, item) in enumerate(items(), 1):
        check_rows(name, count)
        lists += isinstance(item, list | tuple)
        cells = flatten(item) if item is not None else {}
        for key, value in cells.items():
            has_value[key] = has_value.get(key) or bool(cell_text(value))
        empty += [] if any(cell_text(value).strip() for value in cells.values()) else [number]
        if len(has_value) > limits.COLUMNS:
            raise InputError(
                f"{name} has over {limits.COLUMNS:,} keys, the limit. Give a list of like objects."
            )
    if lists and lists == count:
        return from_grid(name, lambda: ((n, list(map(cell_text, x))) for n, x in items()), known)
    # An object that is null in some rows is no column beside its own keys.
    parents = {key.rpartition(".")[0] for key in has_value}
    keys = [key for key, is_used in has_value.items() if is_used or key not in parents]

    def rows() -> Iterator[Row]:
        for number, item in items():
            yield number, list(map(cell_text, map(flatten(item).get, keys)))

    notes = [f"{name}: the lists under {some(map(repr, skipped))} were not read."] * bool(skipped)
    notes += [f"{name}: {len(empty):,} empty row(s) were passed over ({some(empty)})."] * bool(
        empty
    )
    return Table(name, distinct_names(map(cell_text, keys)), rows, tuple(notes))
