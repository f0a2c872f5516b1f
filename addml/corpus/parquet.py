"""Parquet files."""

import io
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from addml.corpus import files, limits
from addml.corpus.records import from_records
from addml.corpus.table import Table, check_rows, distinct_names


def read_parquet(path: files.File, known: Collection[str]) -> Table:
    """A batch of rows at a time."""
    import pyarrow
    from pyarrow import parquet

    is_plain = isinstance(path, Path) and path.suffix.lower() != ".gz"
    with files.reading_as(path, "Parquet"):
        file = parquet.ParquetFile(path if is_plain else io.BytesIO(files.read_whole(path)))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        files.check_size(path, sum(group.total_byte_size for group in groups), limits.FILE_BYTES)
        schema = pyarrow.schema(map(_in_microseconds, file.schema_arrow))
    check_rows(str(path), file.metadata.num_rows)
    names = distinct_names(schema.names)

    def records() -> Iterator[tuple[int, Any]]:
        size = number = 0
        with files.reading_as(path, "Parquet"):
            for batch in file.iter_batches(512):  # repeated values can unpack to far more
                files.check_size(path, size := size + batch.nbytes, limits.FILE_BYTES)
                columns = map(_values, batch.cast(schema, safe=False).columns)
                for row in zip(*columns, strict=True):
                    yield (number := number + 1), dict(zip(names, row, strict=True))

    return from_records(str(path), records, known)


def _values(column: Any) -> list[Any]:
    """A time that Python cannot hold, such as one in the year 0, is none."""
    from pyarrow import compute, types

    if types.is_timestamp(column.type) or types.is_date(column.type):
        year = compute.year(
            column.cast("timestamp[us]") if types.is_timestamp(column.type) else column
        )
        column = compute.if_else(
            compute.and_(compute.greater(year, 1), compute.less(year, 9999)), column, None
        )
    elif types.is_struct(column.type) and column.type.num_fields:
        fields = zip(*map(_values, column.flatten()), strict=True)
        return [dict(zip(column.type.names, row, strict=True)) for row in fields]
    elif types.is_large_list(column.type):
        items = iter(_values(column.flatten()))
        return [
            None if n is None else list(islice(items, n))
            for n in column.value_lengths().to_pylist()
        ]
    return column.to_pylist()


def _in_microseconds(field: Any) -> Any:
    """Python's own times have no nanoseconds, so pyarrow would need pandas for those."""
    import pyarrow
    from pyarrow import types

    kind = field.type
    if types.is_struct(kind):
        kind = pyarrow.struct(map(_in_microseconds, kind))
    elif types.is_list(kind) or types.is_large_list(kind):
        kind = pyarrow.large_list(_in_microseconds(kind.value_field))
    elif types.is_timestamp(kind):
        kind = pyarrow.timestamp("us", kind.tz)
    elif types.is_duration(kind):
        kind = pyarrow.duration("us")
    elif types.is_time64(kind):
        kind = pyarrow.time64("us")
    return field.with_type(kind)
