"""Any supported file, or data in memory, as tables."""

import codecs
import glob
import os
import re
import zipfile
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from addml.corpus import delimited, files, limits, tagged
from addml.corpus.excel import read_workbook
from addml.corpus.files import File, Member
from addml.corpus.objects import from_objects
from addml.corpus.parquet import read_parquet
from addml.corpus.records import read_json
from addml.corpus.table import Table
from addml.errors import InputError, some

_ZIP, _PARQUET, _XLS, _PDF = b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0", b"%PDF"
_JSON = (".json", ".jsonl", ".ndjson")
_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".xlsb", ".ods", ".parquet", *_JSON)
_ENDINGS = (*_TABLES, ".txt", ".xml", ".zip")
_STARTS_AS_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_STARTS_AS_MARKUP = re.compile(
    r"\s*(?:<(?:!doctype|\?xml|html|head|meta|style|body|(?:div\b[^>]*>\s*<)?table)\b|MIME-Version:)",
    re.I,
)


def open_tables(
    data: Any, known: Collection[str], encoding: str | None = None, every_sheet: bool = False
) -> list[Table]:
    """A path, a pattern or a sequence of paths; or anything that `from_objects` takes."""
    if isinstance(data, Table):
        return [data]
    if isinstance(data, Iterator) and not hasattr(data, "readline"):
        data = list(data)
    if (paths := _as_paths(data)) is None:
        return [from_objects(data, known)]
    opened = (_open_file(path, known, encoding, every_sheet) for path in expanded(paths))
    return [table for tables in opened for table in tables]


def open_table(path: Path, known: Collection[str]) -> Table:
    """A file that holds one table. `known` helps to find the header."""
    first, *others = _open_file(path, known, None, False)
    if others:
        raise InputError(f"{path} holds several files. Unzip it, and give one.")
    return first


def text_lines(path: Path) -> list[str]:
    """The lines of a file of text; none if it is in a format that has its own structure."""
    with files.open_bytes(path) as file:
        is_binary = file.read(8).startswith((_ZIP, _PARQUET, _XLS, _PDF))
    if is_binary or files.suffix(path) in (*_JSON, ".xml"):
        return []
    return list(files.lines(path, files.find_encoding(path)))


def expanded(paths: Iterable[Path]) -> Iterator[Path]:
    """Each pattern as the files that it matches, since not every shell does that."""
    for path in paths:
        is_pattern = glob.has_magic(str(path)) and not os.path.exists(path)  # noqa: PTH110
        matches = sorted(glob.glob(str(path), recursive=True)) if is_pattern else []  # noqa: PTH207
        yield from map(Path, matches or [str(path)])


def _as_paths(data: Any) -> list[Path] | None:
    """The files that the data names, or None if it is the reviews themselves."""
    is_text = isinstance(data, str) and len(data.split()) > 3 and not _is_file_name(data)
    if is_text and not os.path.exists(data) and not glob.glob(data):  # noqa: PTH110, PTH207 (Path raises on long text)
        raise InputError("One string is taken as a path. Put the texts of reviews in a list.")
    if isinstance(data, str | os.PathLike):
        return [Path(data)]
    if isinstance(data, Mapping) or hasattr(data, "columns") or not isinstance(data, Collection):
        return None
    if isinstance(data, bytes) or not len(data) or not all(map(_is_file_name, data)):
        return None
    return sorted(map(Path, data)) if isinstance(data, set | frozenset) else list(map(Path, data))


def _is_file_name(item: object) -> bool:
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    has_ending = item.lower().removesuffix(".gz").endswith(_ENDINGS)
    return has_ending and (" " not in item or os.sep in item or os.path.exists(item))  # noqa: PTH110


def _open_file(
    path: File, known: Collection[str], encoding: str | None, every_sheet: bool
) -> list[Table]:
    """A file, read by its first bytes and its ending."""
    with files.open_bytes(path) as file:
        start = file.read(8)
    ending = files.suffix(path)
    if start.startswith(_ZIP) and ending == ".zip" and isinstance(path, Path):
        members, notes = _members(path)
        first, *rest = (t for m in members for t in _open_file(m, known, encoding, every_sheet))
        return [replace(first, notes=(*first.notes, *notes)), *rest]
    if start.startswith((_ZIP, _XLS)) and ending != ".numbers":
        return read_workbook(path, known, every_sheet)
    if start.startswith(_PARQUET):
        return [read_parquet(path, known)]
    if start.startswith((_ZIP, _PDF)) or ending in (".xlsx", ".ods", ".parquet", ".zip"):
        raise InputError(
            f"{path} is damaged, has a password, or is in a format that addml does not read. "
            "Save it as XLSX or CSV."
        )
    if ending == ".xml":
        return [tagged.read_semeval(path)]
    found = files.find_encoding(path) if encoding is None else _checked(path, encoding)
    return [_open_text(path, found, known)]


def _open_text(path: File, encoding: str, known: Collection[str]) -> Table:
    ending = files.suffix(path)
    if ending in _JSON:
        return read_json(path, encoding, known)
    top = list(islice(files.lines(path, encoding), 100))
    if _STARTS_AS_JSON.match("".join(top)):
        return read_json(path, encoding, known)
    if _STARTS_AS_MARKUP.match("".join(top)):
        raise InputError(
            f"{path} is HTML or XML, whatever its name says. Open it in a spreadsheet, and save "
            "it as XLSX or CSV."
        )
    if ending not in (".csv", ".tsv"):
        if tagged.is_hu_liu(top):
            return tagged.read_hu_liu(str(path), files.lines(path, encoding))
        if not delimited.has_header(path, encoding, known):
            return Table(str(path), ["text"], lambda: _one_a_line(files.lines(path, encoding)))
    return delimited.read_delimited(path, encoding, known)


def _one_a_line(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    return ((number, [line.strip()]) for number, line in enumerate(lines, 1))


def _members(path: Path) -> tuple[list[Member], list[str]]:
    """The tables in a zip, or else its text files; and a note on the other files."""
    with files.reading_as(path, "a zip"), zipfile.ZipFile(path) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    files.check_size(path, sum(entry.file_size for entry in entries), limits.FILE_BYTES)
    members = [Member(path, name) for name in sorted(entry.filename for entry in entries)]
    members = [m for m in members if not m.name.startswith(".") and "__MACOSX" not in m.inner]
    chosen = [m for m in members if files.suffix(m) in _TABLES]
    chosen = chosen or [m for m in members if files.suffix(m) in (".txt", ".xml")]
    if not chosen:
        raise InputError(f"{path} holds no file that addml reads. Unzip it, and give the reviews.")
    others = [member.inner for member in members if member not in chosen]
    return chosen, [f"{path}: {some(others)} in it were not read."] if others else []


def _checked(path: File, encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, TypeError) as error:
        raise InputError(f"{encoding!r} is no encoding. Try utf-8 or cp1252.") from error
    deque(files.blocks(path, limits.FILE_BYTES), maxlen=0)
    return codecs.lookup(encoding).name
