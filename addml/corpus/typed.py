"""Formats whose cells have types: XLSX, Parquet, JSON, JSON Lines and data frames."""

import contextlib
import io
import json
import warnings
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from addml.corpus import files, limits
from addml.corpus.table import Row, Table, cell_text, distinct_names, from_grid, names_known
from addml.errors import InputError, some

_MOST_KEYS = 2000


@contextlib.contextmanager
def _reading(path: Path, kind: str) -> Iterator[None]:
    """These libraries fail on damaged files with errors of every class."""
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which we ignore
            yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"{path} cannot be read as {kind} ({type(error).__name__}: {error}). "
            "Export it again, or save it as CSV."
        ) from error


def read_xlsx(path: Path, known: Collection[str]) -> Table:
    """The first sheet with known column names, or else the first that is not empty."""
    import openpyxl

    content = io.BytesIO(files.read_whole(path))
    with _reading(path, "XLSX"):
        unpacked = sum(member.file_size for member in zipfile.ZipFile(content).infolist())
        files.check_size(path, unpacked, limits.WHOLE_FILE_BYTES)
        sheets = openpyxl.load_workbook(content, read_only=True, data_only=True).worksheets

    def grid(sheet: Any, most: int | None = None) -> list[Row]:
        sheet.reset_dimensions()  # the stated size is often wrong, and would cut rows off
        with _reading(path, "XLSX"):
            rows = islice(enumerate(sheet.iter_rows(values_only=True), 1), most)
            return [(n, list(map(cell_text, row))) for n, row in rows if row.count(None) < len(row)]

    tops = {sheet: top for sheet in sheets if (top := grid(sheet, 100))}
    named = [s for s, top in tops.items() if any(names_known(row, known) for _, row in top[:30])]
    chosen = max(named or tops, key=lambda sheet: min(len(tops[sheet]), 20), default=None)
    rows = grid(chosen) if chosen else []
    width = max((len(cells) for _, cells in rows), default=0)
    table = from_grid(str(path), lambda: ((n, c + [""] * (width - len(c))) for n, c in rows), known)
    if chosen and (others := [repr(sheet.title) for sheet in tops if sheet is not chosen]):
        note = f"{path}: read the sheet {chosen.title!r}, not {some(others)}. To read another, "
        table = replace(table, notes=(*table.notes, note + "save it as a file of its own."))
    return table


def read_parquet(path: Path) -> Table:
    """A Parquet file, a batch of rows at a time."""
    from pyarrow import parquet

    packed = path.suffix.lower() == ".gz"
    with _reading(path, "Parquet"):
        file = parquet.ParquetFile(io.BytesIO(files.read_whole(path)) if packed else path)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        files.check_size(path, sum(group.total_byte_size for group in groups), limits.FILE_BYTES)
    check_rows(str(path), file.metadata.num_rows)

    def rows() -> Iterator[Iterable[object]]:
        size = 0
        with _reading(path, "Parquet"):
            for batch in file.iter_batches(512):  # repeated values can unpack to far more
                files.check_size(path, size := size + batch.nbytes, limits.FILE_BYTES)
                yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)

    return _typed(str(path), file.schema_arrow.names, rows)


def check_rows(name: str, count: int) -> None:
    """Refuse more rows than the limit."""
    if count > limits.ROWS:
        raise InputError(f"{name}: more than {limits.ROWS:,} rows, the limit. Take a sample.")


def read_json(path: Path, encoding: str) -> Table:
    """A list of objects or texts, alone or inside an object; columns of values; or JSON Lines."""
    if files.suffix(path) in (".jsonl", ".ndjson"):
        return _records(str(path), lambda: _json_lines(path, encoding))
    try:
        data = json.loads(files.read_whole(path).decode(encoding).removeprefix("\ufeff"))
    except (json.JSONDecodeError, RecursionError, UnicodeError) as error:
        if getattr(error, "msg", "") == "Extra data":
            return _records(str(path), lambda: _json_lines(path, encoding))
        raise InputError(f"{path} is not valid JSON ({error}). Mend it there.") from error
    if isinstance(data, dict):
        data = _unwrap(data)
    if not isinstance(data, list):
        raise InputError(f"{path} holds one value. Give a list of reviews.")
    return _records(str(path), lambda: enumerate(data, 1))


def _unwrap(data: dict[str, Any]) -> list[Any]:
    """The rows of a top-level object: its longest list of objects, its columns, or itself."""
    lists = [value for value in data.values() if isinstance(value, list) and value]
    if nested := [value for value in lists if isinstance(value[0], dict)]:
        return max(nested, key=len)
    columns = [list(v.values()) if isinstance(v, dict) else v for v in data.values()]
    if all(isinstance(c, list) for c in columns) and len(set(map(len, columns))) == 1:
        return [dict(zip(data, row, strict=True)) for row in zip(*columns, strict=True)]
    return lists[0] if len(lists) == 1 and len(lists[0]) > len(data) else [data]


def _json_lines(path: Path, encoding: str) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(files.lines(path, encoding), 1):
        try:
            if line.strip():
                yield number, json.loads(line)
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{path}, line {number}: not valid JSON ({error}). Mend it."
            ) from error


def _flat(record: Any, prefix: str = "", depth: int = 3) -> dict[str, Any]:
    """{"author": {"name": x}} becomes {"author.name": x}."""
    if not isinstance(record, dict) or not depth:
        return {prefix[:-1] or "text": record}
    parts = (_flat(value, f"{prefix}{key}.", depth - 1) for key, value in record.items())
    return {name: value for part in parts for name, value in part.items()}


def _records(name: str, records: Callable[[], Iterable[tuple[int, Any]]]) -> Table:
    keys: dict[str, Any] = {}
    for count, (_, record) in enumerate(records(), 1):
        check_rows(name, count)
        keys |= _flat(record)
        if len(keys) > _MOST_KEYS:
            raise InputError(f"{name} has over {_MOST_KEYS:,} keys. Give a list of like objects.")

    def rows() -> Iterator[Row]:
        for number, record in records():
            yield number, list(map(cell_text, map(_flat(record).get, keys)))

    return Table(name, distinct_names(map(cell_text, keys)), rows)


def from_objects(data: Any) -> Table:
    """A pandas or Polars frame, or a sequence of texts or of dictionaries."""
    if hasattr(data, "isna"):  # pandas has several kinds of missing value
        data = data.astype(object).where(data.notna(), None)
    if hasattr(data, "iter_rows"):
        return _typed("the data frame", data.columns, data.iter_rows)
    if hasattr(data, "itertuples"):
        return _typed("the data frame", data.columns, lambda: data.itertuples(False, None))
    if isinstance(data, dict):
        data = _unwrap(data)
    if not isinstance(data, Iterable) or isinstance(data, bytes):
        raise InputError(f"Cannot read {type(data).__name__}. Give a path, texts or a data frame.")
    items = list(data)
    return _records("the list", lambda: enumerate(items, 1))


def _typed(name: str, header: Iterable[object], rows: Callable[[], Iterable[Any]]) -> Table:
    return Table(
        name,
        distinct_names(map(cell_text, header)),
        lambda: ((number, list(map(cell_text, row))) for number, row in enumerate(rows(), 1)),
    )
