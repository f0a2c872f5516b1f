"""Workbooks: XLSX, XLS, XLSB and ODS."""

import contextlib
import io
import re
import warnings
import zipfile
from collections.abc import Collection, Iterator
from dataclasses import replace

from addml.corpus import files, limits
from addml.corpus.headers import from_grid
from addml.corpus.table import Row, Table, cell_text, names_known
from addml.errors import InputError, some

_HAS_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")
_COMPUTES = re.compile(
    r"[A-Z.]{2,} ?\(|\b\$?[A-Z]{1,3}\$?\d+\s*(?:[-&+*/:,;)<>=]|$)|\S![$A-Z]|\w\[|\[@|\"\s*&|&\s*\""
)
_QUOTED = re.compile(r'="((?:[^"]|"")*)"')
_ERROR = re.compile(r"#(?:NAME\?|VALUE!|REF!|N/A|ERROR!|DIV/0!|NULL!|NUM!)")

_Grid = list[list[str]]


def read_workbook(
    path: files.File, known: Collection[str], every_sheet: bool = False
) -> list[Table]:
    """The first visible sheet with known column names, or else the first that is not empty; and
    the visible sheets with the same header. With `every_sheet`, all that have known names."""
    with files.reading_as(path, "a workbook"):
        grids, hidden, uncomputed = _sheets(path)
    rows = {title: own for title, grid in grids.items() if (own := _numbered(grid))}
    if not rows:
        raise InputError(f"{path} is empty. Give a file with a header and at least one row.")
    visible = [title for title in rows if title not in hidden] or list(rows)
    named = [t for t in visible if any(names_known(row, known) for _, row in rows[t][:30])]
    tables = {
        title: from_grid(f"{path}, sheet {title!r}", rows[title].__iter__, known)
        for title in named or visible
    }
    best = max(tables, key=lambda title: min(len(rows[title]), 20))
    alike = [
        t
        for t in tables
        if _names(tables[t]) == _names(tables[best]) and (t == best or any(tables[t].rows()))
    ]
    chosen = named if every_sheet and named else alike

    notes = []
    if others := [title for title in rows if title not in chosen]:
        listed = some(f"{title!r}{' (hidden)' * (title in hidden)}" for title in others)
        opening = "Warning: " if set(others) & set(tables) else ""
        notes.append(
            f"{opening}{path}: read the sheet {some(map(repr, chosen))}, not {listed}. To read "
            "another, save it as a file of its own."
        )
    if uncomputed:
        notes.append(
            f"Warning: {path} has formulas with no saved result ({some(uncomputed)}), which were "
            "read as empty. Open it in a spreadsheet, and save it again."
        )
    first, *rest = (tables[title] for title in chosen)
    return [
        replace(first, name=first.name if rest else str(path), notes=(*first.notes, *notes)),
        *rest,
    ]


def _names(table: Table) -> set[str]:
    return {name.lower() for name in table.header}


def _numbered(grid: _Grid) -> list[Row]:
    return [(number, cells) for number, cells in enumerate(grid, 1) if any(map(str.strip, cells))]


def _sheets(path: files.File) -> tuple[dict[str, _Grid], set[str], list[str]]:
    """Each sheet's cells as a person sees or typed them, the hidden sheets, and lost results."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    content, has_formulas = files.read_whole(path), False
    if zipfile.is_zipfile(io.BytesIO(content)):
        archive = zipfile.ZipFile(io.BytesIO(content))
        files.check_size(
            path, sum(x.file_size for x in archive.infolist()), limits.WHOLE_FILE_BYTES
        )
        sheets = (
            name for name in archive.namelist() if re.fullmatch(r"xl/worksheets/\w+\.xml", name)
        )
        has_formulas = any(_HAS_FORMULA.search(archive.read(name)) for name in sheets)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    about = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    values = {
        x.name: book.get_sheet_by_name(x.name, load_merged_cells=False).to_python(
            skip_empty_area=False
        )
        for x in about
    }
    grids = {title: [list(map(cell_text, row)) for row in rows] for title, rows in values.items()}

    uncomputed = []
    for title, row, column, formula in _formulas(content) if has_formulas else ():
        grid = grids[title]
        grid += [[] for _ in range(row + 1 - len(grid))]
        grid[row] += [""] * (column + 1 - len(grid[row]))
        if not grid[row][column] or _ERROR.fullmatch(grid[row][column]):
            grid[row][column] = _as_typed(formula)
            uncomputed += [] if grid[row][column] else [f"row {row + 1}"]
    for grid in grids.values():
        width = max(map(len, grid), default=0)
        grid[:] = [cells + [""] * (width - len(cells)) for cells in grid]
    hidden = {sheet.name for sheet in about if sheet.visible != SheetVisibleEnum.Visible}
    return grids, hidden, list(dict.fromkeys(uncomputed))


def _formulas(content: bytes) -> Iterator[tuple[str, int, int, str]]:
    """Each one's sheet, row, column and text, which calamine does not give."""
    import openpyxl

    with (
        warnings.catch_warnings(action="ignore"),
        contextlib.closing(openpyxl.load_workbook(io.BytesIO(content), read_only=True)) as book,
    ):
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # the stated size is often wrong, and would cut rows off
            for cell in (
                cell for row in sheet.iter_rows() for cell in row if cell.data_type == "f"
            ):
                yield (
                    sheet.title,
                    cell.row - 1,
                    cell.column - 1,
                    str(getattr(cell.value, "text", "")) or str(cell.value),
                )


def _as_typed(formula: str) -> str:
    """A review that starts with =, + or - is saved as a formula. A real one gives nothing."""
    if quoted := _QUOTED.fullmatch(formula):
        return quoted[1].replace('""', '"')
    if (
        _COMPUTES.search(formula)
        or len(re.findall(r"[^\W\d_]{2,}", formula)) < 2
        or " " not in formula
    ):
        return ""
    return formula[1:] if formula[1] in "+-" else formula
