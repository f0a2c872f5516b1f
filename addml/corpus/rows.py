"""One quick pass over the tables: it checks every row, and keeps all but the reviews' text."""

import re
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from addml.corpus.columns import Name, Reading, find_column, named_column
from addml.corpus.dates import Dated, read_dates
from addml.corpus.names import names_passing_fact
from addml.corpus.ratings import NOT_GIVEN, is_unrated, read_polarities, read_scale
from addml.corpus.repeats import Print, find_repeats, is_long
from addml.corpus.scales import Ratings, best_by_labels, on_one_scale
from addml.corpus.sources import Source
from addml.corpus.table import Table, check_rows, distinct_names, one_line_end
from addml.errors import InputError, some
from addml.progress import track

REPEAT, EMPTY, NOT_READ = "repeat", "empty", "not read"
"""Why a row is in no count."""


@dataclass(frozen=True)
class Rows:
    """The input's rows: one for each review, or one for each mention where those were given."""

    ids: list[str]
    review: np.ndarray  # [rows] the rows of one review share a number
    scales: list[Ratings]  # each file's ratings, as it gives them
    polarity: np.ndarray  # [rows] a position in SENTIMENTS, or NOT_GIVEN
    columns: dict[str, list[str]]  # the input's other columns
    by: list[str]  # the columns to compare by
    dates: dict[str, list[Dated | None]]  # of those of them that hold dates
    file: np.ndarray  # [rows] the number of the table that the row is from
    uncounted: np.ndarray  # [rows] REPEAT, EMPTY or an empty text

    @cached_property
    def ratings(self) -> np.ndarray:
        """[rows] on one scale, the highest best; NaN where there is none."""
        return on_one_scale(self.scales)[0]


@dataclass(frozen=True)
class _TableRows:
    numbers: list[int]  # as a person would find each
    ids: list[str]  # as given, or empty
    review: np.ndarray  # numbered from 0
    ratings: Ratings
    polarity: np.ndarray
    columns: dict[str, list[str]]
    prints: list[Print]
    is_empty: list[bool]
    notes: list[str]


def read_rows(sources: Sequence[Source], reading: Reading) -> tuple[Rows, list[str]]:
    """The rows of all tables as one, and notes on those that are empty, repeated or unrated."""
    tables: list[_TableRows] = []
    for number, source in enumerate(sources):
        tables.append(_read_table(source, reading, number))
        check_rows(source.table.name, sum(len(table.ids) for table in tables))
    sizes = [len(table.ids) for table in tables]
    file = np.repeat(np.arange(len(tables), dtype=np.int32), sizes)
    if not len(file):
        raise InputError(f"{sources[0].table.name} has no rows. Put the reviews under its header.")
    columns = _joined_columns(tables)
    if len(sources) > 1:
        names = [sources[i].table.name for i in file.tolist()]
        columns[distinct_names([*columns, "file"])[-1]] = names
    compared = list(dict.fromkeys(_compared(sources, columns, name) for name in reading.by_columns))
    uncounted = np.full(len(file), "", object)
    uncounted[find_repeats([each for table in tables for each in table.prints])] = REPEAT
    uncounted[[each for table in tables for each in table.is_empty]] = EMPTY
    firsts = np.cumsum([0, *(table.review.max(initial=-1) + 1 for table in tables)])
    given_ids = (name for table in tables for name in table.ids)
    rows = Rows(
        ids=[name or str(number) for number, name in enumerate(given_ids, 1)],
        review=(np.concatenate([table.review for table in tables]) + firsts[file]).astype(np.int32),
        scales=[table.ratings for table in tables],
        polarity=np.concatenate([table.polarity for table in tables]),
        columns={k: v for k, v in columns.items() if any(v) or not re.fullmatch(r"column \d+", k)},
        by=compared,
        dates={
            name: days for name in compared if (days := _dates(tables, name, reading.date_order))
        },
        file=file,
        uncounted=uncounted,
    )
    notes = [note for table in tables for note in table.notes]
    for number, table in enumerate(tables):
        notes += _note_uncounted(table, uncounted[file == number])
    return rows, notes + _note_lacking(tables, compared)


def _read_table(source: Source, reading: Reading, file: int) -> _TableRows:
    table, roles = source
    read = {i for part in roles.parts for i in (part.column, part.otherwise)}
    read |= {roles.title, roles.id, roles.phrase, roles.start, roles.end}
    details = sorted(set(range(len(table.header))) - read, key=lambda i: table.header[i].lower())
    compared = (find_column(table, name) for name in reading.by_columns)
    shown = sorted({*details, *(i for i in compared if i is not None)})
    lasting = [i for i in details if not names_passing_fact(table.header[i])]
    kept: dict[int, list[str]] = {
        i: [] for i in (*shown, roles.rating, roles.polarity) if i is not None
    }
    ids, numbers, prints, is_empty, odd = [], [], [], [], defaultdict(list)
    review: list[int] = []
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
        words: list[str] = []
        if roles.phrase is None:
            review.append(len(review))
            words = " ".join(piece.text for piece in source.pieces(cells)).split()
        else:
            review.append(reviews.setdefault(ids[-1] or cells[roles.text].strip(), len(reviews)))
        is_empty.append(roles.phrase is None and not words and source.is_blank(cells))
        rating = "" if roles.rating is None else kept[roles.rating][-1]
        others = hash(tuple(kept[i][-1] for i in lasting))
        prints.append(
            Print(file, ids[-1], hash(tuple(words)) if words else 0, is_long(words), rating, others)
        )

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
    header = (
        ""
        if roles.rating is None
        else " ".join([table.header[roles.rating], *table.labels[roles.rating : roles.rating + 1]])
    )
    best = reading.best_rating or best_by_labels(header, ratings)
    polarity, about_polarity = _polarities(source, labels, numbers)
    notes = [f"{table.name}: {len(n):,} row(s) {what} ({some(n)})." for what, n in odd.items()]
    return _TableRows(
        numbers=numbers,
        ids=ids,
        review=np.array(review, int),
        ratings=Ratings(table.name, scale.values, scale.top, best, bool(reading.best_rating)),
        polarity=polarity,
        columns={table.header[i]: kept[i] for i in shown},
        prints=prints,
        is_empty=is_empty,
        notes=notes + about_polarity,
    )


def _dates(tables: Sequence[_TableRows], column: str, order: str | None) -> list[Dated | None]:
    """Each row's date, or no list if no file has dates there. Each file writes them its own way."""
    dates: list[Dated | None] = []
    for table in tables:
        own = next((name for name in table.columns if name.lower() == column.lower()), None)
        found = read_dates(table.ratings.name, own, table.columns, order) if own else None
        dates += found or [None] * len(table.ids)
    return dates if any(dates) else []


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


def _note_uncounted(table: _TableRows, uncounted: np.ndarray) -> list[str]:
    notes = []
    for reason, what in ((EMPTY, "have no text"), (REPEAT, "repeat an earlier review")):
        if numbers := [table.numbers[row] for row in np.flatnonzero(uncounted == reason)]:
            notes.append(
                f"{table.ratings.name}: {len(numbers):,} row(s) {what} ({some(numbers)}), "
                "and are in no count."
            )
    return notes


def _note_lacking(tables: Sequence[_TableRows], compared: Sequence[str]) -> list[str]:
    notes = []
    for by in compared:
        lacking = [x.ratings.name for x in tables if by.lower() not in map(str.lower, x.columns)]
        if 0 < len(lacking) < len(tables):
            notes.append(
                f"Warning: {some(lacking)} has no column {by!r}, so it is empty for those rows."
            )
    return notes
