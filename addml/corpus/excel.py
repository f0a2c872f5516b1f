"""Excel workbooks."""

import io
import re
import warnings
import zipfile
from collections.abc import Collection
from dataclasses import replace
from itertools import islice
from typing import Any

from addml.corpus import files, limits
from addml.corpus.headers import from_grid
from addml.corpus.table import Row, Table, cell_text, names_known
from addml.errors import InputError, some

_STRICT = b"http://purl.oclc.org/ooxml/"
_USUAL_NAMESPACES = {
    _STRICT + b"spreadsheetml/main": b"http://schemas.openxmlformats.org/spreadsheetml/2006/main",
    _STRICT + b"officeDocument/relationships": (
        b"http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    ),
}
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_REFERS_TO_CELLS = re.compile(r"=[^ ]*(?:[A-Z.]{2,}\(|\$?[A-Z]{1,3}\$?\d)")
_QUOTED = re.compile(r'="((?:[^"]|"")*)"')
_ERROR = re.compile(r"#(?:NAME\?|VALUE!|REF!|N/A|ERROR!|DIV/0!|NULL!|NUM!)")


def read_xlsx(path: files.File, known: Collection[str], every_sheet: bool = False) -> list[Table]:
    """The first visible sheet with known column names, or else the first that is not empty.

    With `every_sheet`, all that have known names.
    """
    with files.reading_as(path, "XLSX"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which we ignore
        book = _Workbook(path)
        tops = {title: top for title in book.titles if (top := book.rows(title, 100))}
        visible = [title for title in tops if title not in book.hidden] or list(tops)
        named = [t for t in visible if any(names_known(row, known) for _, row in tops[t][:30])]
        if not visible:
            raise InputError(f"{path} is empty. Give a file with a header and at least one row.")
        best = max(named or visible, key=lambda title: min(len(tops[title]), 20))
        chosen = named if every_sheet and named else [best]
        names = [f"{path}, sheet {title!r}" if len(chosen) > 1 else str(path) for title in chosen]
        tables = [_table(n, book.rows(t), known) for n, t in zip(names, chosen, strict=True)]

    notes = []
    if others := [title for title in tops if title not in chosen]:
        listed = some(f"{title!r}{' (hidden)' * (title in book.hidden)}" for title in others)
        opening = "Warning: " if set(others) & set(named or visible) else ""
        notes.append(
            f"{opening}{path}: read the sheet {some(map(repr, chosen))}, not {listed}. To read "
            "another, save it as a file of its own."
        )
    if book.uncomputed:
        notes.append(
            f"Warning: {path} has formulas with no saved result ({some(sorted(book.uncomputed))}), "
            "which were read as empty. Open it in a spreadsheet, and save it again."
        )
    return [replace(tables[0], notes=(*tables[0].notes, *notes)), *tables[1:]]


def _table(name: str, rows: list[Row], known: Collection[str]) -> Table:
    width = max(len(cells) for _, cells in rows)
    return from_grid(name, lambda: ((n, c + [""] * (width - len(c))) for n, c in rows), known)


class _Workbook:
    """Each cell as a person sees it, or typed it."""

    def __init__(self, path: files.File) -> None:
        import openpyxl

        content = _transitional(path, files.read_whole(path))
        self._typed, self._computed = (
            openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=results)
            for results in (False, True)
        )
        self.titles = [sheet.title for sheet in self._typed.worksheets]
        self.hidden = {s.title for s in self._typed.worksheets if s.sheet_state != "visible"}
        self.uncomputed: set[str] = set()

    def rows(self, title: str, most: int | None = None) -> list[Row]:
        typed = _values(self._typed[title], most)
        has_formulas = any(map(_is_formula, (cell for row in typed.values() for cell in row)))
        computed = _values(self._computed[title], most) if has_formulas else typed
        rows = []
        for number, cells in typed.items():
            results = computed.get(number) or [None] * len(cells)
            rows.append(
                (number, [self._text(number, *x) for x in zip(cells, results, strict=True)])
            )
        return [row for row in rows if any(row[1])]

    def _text(self, row: int, typed: Any, result: Any) -> str:
        """A review that starts with =, + or - is saved as a formula, which has no result."""
        if _is_formula(typed) and (result is None or _ERROR.fullmatch(str(result))):
            formula = str(getattr(typed, "text", typed))
            if quoted := _QUOTED.fullmatch(formula):
                result = quoted[1].replace('""', '"')
            elif " " in formula and not _REFERS_TO_CELLS.match(formula):
                result = formula[1:] if formula[1] in "+-" else formula
            else:
                self.uncomputed |= {f"row {row}"} if result is None else set()
                result = None
        if isinstance(result, str):
            result = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), result)
        return cell_text(result)


def _values(sheet: Any, most: int | None) -> dict[int, tuple[Any, ...]]:
    sheet.reset_dimensions()  # the stated size is often wrong, and would cut rows off
    rows = islice(enumerate(sheet.iter_rows(values_only=True), 1), most)
    return {number: row for number, row in rows if row.count(None) < len(row)}


def _is_formula(cell: object) -> bool:
    return cell.startswith("=") if isinstance(cell, str) else hasattr(cell, "ref")


def _transitional(path: files.File, content: bytes) -> bytes:
    """A Strict workbook differs from the usual kind in its namespaces, which openpyxl lacks."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    unpacked = sum(member.file_size for member in archive.infolist())
    files.check_size(path, unpacked, limits.WHOLE_FILE_BYTES)
    if "xl/workbook.xml" not in archive.namelist() or _STRICT not in archive.read(
        "xl/workbook.xml"
    ):
        return content
    with zipfile.ZipFile(usual := io.BytesIO(), "w") as copy:
        for name in archive.namelist():
            part = archive.read(name)
            for strict, namespace in _USUAL_NAMESPACES.items():
                part = part.replace(strict, namespace)
            copy.writestr(name, part.replace(b' conformance="strict"', b""))
    return usual.getvalue()
