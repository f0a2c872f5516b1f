"""Which rows of a sheet are its header: none, one, or the two or three of a survey tool."""

import re
import statistics
from collections.abc import Callable, Collection, Iterable
from itertools import islice, zip_longest

from addml.corpus.table import SAMPLE_ROWS, Row, Table, distinct_names, name_words, names_known
from addml.errors import InputError

_TITLE_ROWS = 30
_MORE_HEADER_ROWS = 2
_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d.,:/ TZ+-]*(?: ?[AP]M)?")
_FORM_MARK = re.compile(r'(?:Open-Ended )?Response|\{"ImportId".*')  # SurveyMonkey's, Qualtrics'


def from_grid(name: str, grid: Callable[[], Iterable[Row]], known: Collection[str]) -> Table:
    """Find the header among a sheet's first rows. `known` holds likely names, run together."""
    top = list(islice((row for row in grid() if any(map(str.strip, row[1]))), SAMPLE_ROWS))
    if not top:
        raise InputError(f"{name} is empty. Give a file with a header and at least one row.")
    rows = [[cell.strip() for cell in cells] for _, cells in top]
    at = _first_of_table(rows, known)
    if not _is_header(rows[at], rows[at + 1 :], known):
        header = distinct_names([""] * max(map(len, rows)))
        note = f"{name} has no header, so its columns are called by number."
        return Table(name, header, grid, (note,))

    last = at
    while last < min(at + _MORE_HEADER_ROWS, len(rows) - 2) and _continues_header(
        rows[last + 1], rows[at + 1 + _MORE_HEADER_ROWS :] or rows[last + 2 :]
    ):
        last += 1
    notes = [f"{name}: {at} title row(s) above row {top[at][0]} were passed over."] if at else []
    if last > at:
        notes.append(f"{name}: rows {top[at][0]} to {top[last][0]} were read as the header.")
    names, labels = _names_and_labels(rows[at], rows[at + 1] if last > at else [])
    end = top[last][0]
    return Table(name, names, lambda: (row for row in grid() if row[0] > end), tuple(notes), labels)


def is_statement(cell: str) -> bool:
    """Whether it reads as a review does, and not as a name or a survey's question."""
    words = len(cell.split())
    return words > 3 and cell[-1] not in "?:)" and (words > 7 or cell[-1] in ".!")


def _first_of_table(rows: list[list[str]], known: Collection[str]) -> int:
    """The first row below any titles: one with known names, or else one as full as most."""
    filled = [sum(map(bool, cells)) for cells in rows]
    usual = statistics.median_high(filled)
    wide = [i for i, count in enumerate(filled[:_TITLE_ROWS]) if count >= min(usual, 2)] or [0]
    named = [
        i for i in wide if names_known(rows[i], known) and _is_header(rows[i], rows[i + 1 :], known)
    ]
    if wide[0] == 0 and named[:1] != [0] and filled[0] == max(filled) and _heads_numbers(rows):
        return 0  # a cell further down that happens to be a name is no header
    return next((i for i in named or wide if filled[i] >= usual), (named or wide)[0])


def _heads_numbers(rows: list[list[str]]) -> bool:
    above = _above_numbers(rows[0], rows[1:])
    is_followed = any(map(_NUMBER_OR_DATE.fullmatch, rows[1])) if above else False
    return is_followed and all(cell and not _NUMBER_OR_DATE.fullmatch(cell) for cell in above)


def _above_numbers(cells: list[str], below: list[list[str]]) -> list[str]:
    """The row's cells over the columns of numbers or dates."""
    columns = ([cell for cell in column if cell] for column in zip_longest(*below[:50]))
    return [
        cell
        for cell, column in zip(cells, columns, strict=False)
        if column and sum(bool(_NUMBER_OR_DATE.fullmatch(x)) for x in column) >= 0.8 * len(column)
    ]


def _is_header(cells: list[str], below: list[list[str]], known: Collection[str]) -> bool:
    """A header has known names, or words where the rows below have numbers, or no statement."""
    names = names_known(cells, known)
    if names >= 2:
        return True
    if above := [cell for cell in _above_numbers(cells, below) if cell]:
        numbers = sum(bool(_NUMBER_OR_DATE.fullmatch(cell)) for cell in above)
        if not numbers and (len(above) > 1 or above[0].lower() not in ("n/a", "na", "-", "null")):
            return True
        if numbers and not names:
            return [cell for cell in cells if cell] == list(map(str, range(len(cells))))  # pandas'
    if any(map(is_statement, cells)):
        return False
    if len(cells) > 1 or names or len(words := name_words(cells[0])) < 2 or " " not in cells[0]:
        return True
    return cells[0][-1] in "?:" or any(word in known for word in (words[0], words[-1]))


def _continues_header(cells: list[str], below: list[list[str]]) -> bool:
    if any(map(_FORM_MARK.fullmatch, cells)):
        return True
    above = _above_numbers(cells, below)
    worded = [cell for cell in above if len(cell) > 4 and not any(map(str.isdigit, cell))]
    has_question = any(cell.endswith("?") for cell in cells)
    has_number = any(map(_NUMBER_OR_DATE.fullmatch, cells))
    return not has_number and len(worded) >= 2 - has_question


def _names_and_labels(first: list[str], second: list[str]) -> tuple[list[str], tuple[str, ...]]:
    """A question that spans several columns stands only over the first of them."""
    names, labels, question = [], [], ""
    for name, label in zip_longest(first, second, fillvalue=""):
        label = "" if _FORM_MARK.fullmatch(label) else label
        question = name or question
        names.append(name or (f"{question} - {label}" if label else ""))
        labels.append(label if name else "")
    return distinct_names(names), tuple(labels) if any(labels) else ()
