"""One quick pass over the tables: it checks every row, and keeps all but the reviews' text."""

import re
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from addml.corpus.columns import Name, find_column, named_column
from addml.corpus.ratings import NOT_GIVEN, is_unrated, read_polarities, read_scale
from addml.corpus.sources import Source
from addml.corpus.table import Table, check_rows, distinct_names, one_line_end
from addml.errors import InputError, some
from addml.progress import track


@dataclass(frozen=True)
class Rows:
    """The input's rows: one for each review, or one for each mention where those were given."""

    ids: list[str]
    review: np.ndarray  # [rows] the rows of one review share a number
    ratings: np.ndarray  # [rows] NaN where there is none
    polarity: np.ndarray  # [rows] a position in SENTIMENTS, or NOT_GIVEN
    columns: dict[str, list[str]]  # the input's other columns
    by: str | None  # the column to compare by
    file: np.ndarray  # [rows] the number of the table that the row is from


@dataclass(frozen=True)
class _TableRows:
    ids: list[str]  # as given, or empty
    review: np.ndarray  # numbered from 0
    ratings: np.ndarray
    best_rating: int
    polarity: np.ndarray
    columns: dict[str, list[str]]
    notes: list[str]


def read_rows(sources: Sequence[Source], by: Name | None) -> tuple[Rows, list[str]]:
    """The rows of all tables as one, and notes on those that are empty, repeated or unrated."""
    seen: set[int] = set()
    tables: list[_TableRows] = []
    for source in sources:
        tables.append(_read_table(source, by, seen))
        check_rows(source.table.name, sum(len(table.ids) for table in tables))
    sizes = [len(table.ids) for table in tables]
    file = np.repeat(np.arange(len(tables), dtype=np.int32), sizes)
    if not len(file):
        raise InputError(f"{sources[0].table.name} has no rows. Put the reviews under its header.")
    columns = _joined_columns(tables)
    if len(sources) > 1:
        names = [sources[i].table.name for i in file.tolist()]
        columns[distinct_names([*columns, "file"])[-1]] = names
    compared = None if by is None else _compared(sources, columns, by)
    firsts = np.cumsum([0, *(table.review.max(initial=-1) + 1 for table in tables)])
    given_ids = (name for table in tables for name in table.ids)
    rows = Rows(
        ids=[name or str(number) for number, name in enumerate(given_ids, 1)],
        review=(np.concatenate([table.review for table in tables]) + firsts[file]).astype(np.int32),
        ratings=np.concatenate([table.ratings for table in tables]),
        polarity=np.concatenate([table.polarity for table in tables]),
        columns={k: v for k, v in columns.items() if any(v) or not re.fullmatch(r"column \d+", k)},
        by=compared,
        file=file,
    )
    notes = [note for table in tables for note in table.notes]
    return rows, notes + _note_differences(sources, tables, compared)


def _read_table(source: Source, by: Name | None, seen: set[int]) -> _TableRows:
    """`seen` gains a hash of each review's text."""
    table, roles = source
    read = {i for part in roles.parts for i in (part.column, part.otherwise)}
    read |= {roles.title, roles.id, roles.phrase, roles.start, roles.end}
    shown = [i for i in range(len(table.header)) if i not in read]
    shown += [i for i in read if i is not None and by is not None and i == find_column(table, by)]
    kept: dict[int, list[str]] = {
        i: [] for i in (*shown, roles.rating, roles.polarity) if i is not None
    }
    ids, numbers, review, odd = [], [], [], defaultdict(list)
    reviews: dict[str, int] = {}
    for number, cells in track(table.rows(), f"Reading {table.name}"):
        if not source.is_data(cells):
            odd["are a total, a code fence or the header again, and were passed over"].append(
                number
            )
            continue
        numbers.append(number)
        ids.append("" if roles.id is None else cells[roles.id].strip())
        for i, column in kept.items():
            column.append(sys.intern(one_line_end(cells[i]).strip()))
        if roles.phrase is not None:
            review.append(reviews.setdefault(ids[-1] or cells[roles.text].strip(), len(reviews)))
            continue
        review.append(len(review))
        if not (texts := tuple(piece.text.strip() for piece in source.pieces(cells))):
            odd["have no text"].append(number)
        elif hash(texts) in seen:
            odd["repeat an earlier review; they were kept"].append(number)
        seen.add(hash(texts))

    ratings, labels = (
        [""] * len(ids) if i is None else kept[i] for i in (roles.rating, roles.polarity)
    )
    scale = read_scale(ratings)
    for row in np.flatnonzero(np.isnan(scale.values)).tolist():
        if scale.outside[row]:
            odd[f"have a rating outside the scale up to {scale.top}, and count as unrated"].append(
                numbers[row]
            )
        elif ratings[row] and not is_unrated(ratings[row]):
            odd["have no usable rating, and count as unrated"].append(numbers[row])
    polarity, about_polarity = _polarities(source, labels, numbers)
    notes = [f"{table.name}: {len(n):,} row(s) {what} ({some(n)})." for what, n in odd.items()]
    columns = {table.header[i]: kept[i] for i in sorted(shown)}
    return _TableRows(
        ids,
        np.array(review, int),
        scale.values,
        scale.top,
        polarity,
        columns,
        notes + about_polarity,
    )


def _polarities(
    source: Source, labels: list[str], numbers: list[int]
) -> tuple[np.ndarray, list[str]]:
    name, meaning = source.table.name, read_polarities(set(labels))
    for number, label in zip(numbers, labels, strict=True):
        if label not in meaning and source.columns.phrase is not None:
            raise InputError(
                f"{name}, row {number}: the polarity {label[:40]!r} is unknown. "
                "Write positive, negative or neutral, or leave it empty."
            )
    polarity = np.array([meaning.get(label, NOT_GIVEN) for label in labels], np.int8)
    lowest = [label for label in sorted(meaning) if meaning[label] == 0 and label[0].isdigit()]
    note = f"{name}: the polarity has no signs, so {some(lowest)} was read as negative."
    return polarity, [note] if lowest else []


def _joined_columns(tables: Sequence[_TableRows]) -> dict[str, list[str]]:
    """Files share a column in any case."""
    spelled = {name.lower(): name for table in reversed(tables) for name in table.columns}
    joined: dict[str, list[str]] = {spelled[n.lower()]: [] for t in tables for n in t.columns}
    for table in tables:
        own = {name.lower(): cells for name, cells in table.columns.items()}
        for name, cells in joined.items():
            cells += own.get(name.lower()) or [""] * len(table.ids)
    return joined


def _compared(sources: Sequence[Source], columns: dict[str, list[str]], by: Name) -> str:
    for table, _ in sources:
        if (position := find_column(table, by)) is not None:
            by = table.header[position]
            break
    name = list(columns)[
        named_column(Table(sources[0].table.name, list(columns), list), by, "--by")
    ]
    if not any(columns[name]):
        raise InputError(f"The column {name!r} is empty. Give --by another.")
    return name


def _note_differences(
    sources: Sequence[Source], tables: Sequence[_TableRows], by: str | None
) -> list[str]:
    notes, named = [], {s.table.name: t for s, t in zip(sources, tables, strict=True)}
    scales = {table.best_rating: name for name, table in named.items() if table.best_rating}
    if len(scales) > 1:
        tops = some(f"{name} up to {top}" for top, name in scales.items())
        notes.append(
            f"Warning: the files' rating scales differ ({tops}), so their mean and a topic's cost "
            "mean little. Run the files separately, or give --rating-column ''."
        )
    lacking = [n for n, t in named.items() if by and by.lower() not in map(str.lower, t.columns)]
    if 0 < len(lacking) < len(named):
        notes.append(
            f"Warning: {some(lacking)} has no column {by!r}, so it is empty for those rows."
        )
    return notes
