"""Any supported file, or data in memory, as a `Table`."""

import codecs
import os
from collections.abc import Collection
from itertools import islice
from pathlib import Path
from typing import Any

from addml.corpus import delimited, files, limits, tagged, typed
from addml.corpus.table import Table
from addml.errors import InputError


def open_tables(data: Any, known: Collection[str], encoding: str | None = None) -> list[Table]:
    """A path, a list of `Path`s, a data frame, or a sequence of texts or dictionaries."""
    if isinstance(data, str | os.PathLike):
        data = [Path(data)]
    if isinstance(data, list | tuple) and data and all(isinstance(x, os.PathLike) for x in data):
        return [open_table(Path(path), known, encoding) for path in data]
    return [data if isinstance(data, Table) else typed.from_objects(data)]


def open_table(path: Path, known: Collection[str], encoding: str | None = None) -> Table:
    """A file, read by its first bytes and its ending. `known` helps to find the header."""
    with files.open_bytes(path) as file:
        start = file.read(8)
    ending = files.suffix(path)
    if start.startswith(b"PK\x03\x04"):
        return typed.read_xlsx(path, known)
    if start.startswith(b"PAR1"):
        return typed.read_parquet(path)
    if start.startswith((b"\xd0\xcf\x11\xe0", b"%PDF")) or ending in (".xlsx", ".parquet"):
        raise InputError(
            f"{path} is damaged, has a password, or is in a format that addml does not read. "
            "Save it as XLSX or CSV."
        )
    if ending == ".xml":
        return tagged.read_semeval(path)
    found = files.find_encoding(path) if encoding is None else _checked(path, encoding)
    if ending in (".json", ".jsonl", ".ndjson"):
        return typed.read_json(path, found)
    if ending not in (".csv", ".tsv"):
        if tagged.is_hu_liu(list(islice(files.lines(path, found), 100))):
            return tagged.read_hu_liu(str(path), files.lines(path, found))
        if not delimited.has_header(path, found, known):
            return _plain_text(path, found)
    return delimited.read_delimited(path, found, known)


def text_lines(path: Path) -> list[str]:
    """The lines of a small file of text; none if it is in a format that has its own structure."""
    with files.open_bytes(path) as file:
        is_binary = file.read(8).startswith((b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0", b"%PDF"))
    if is_binary or files.suffix(path) in (".json", ".jsonl", ".ndjson", ".xml"):
        return []
    return list(files.lines(path, files.find_encoding(path)))


def _plain_text(path: Path, encoding: str) -> Table:
    return Table(
        str(path),
        ["text"],
        lambda: ((n, [line.strip()]) for n, line in enumerate(files.lines(path, encoding), 1)),
    )


def _checked(path: Path, encoding: str) -> str:
    try:
        "a".encode(encoding)
    except LookupError as error:
        raise InputError(f"{encoding!r} is no encoding. Try utf-8 or cp1252.") from error
    for _ in files.blocks(path, limits.FILE_BYTES):
        pass
    return codecs.lookup(encoding).name
