"""One quick pass over the tables: it checks every row, and keeps all but the reviews' text."""

import math
import re
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from addml.corpus.columns import Columns, named_column, parse_rating
from addml.corpus.table import Table, distinct_names, one_line_end, unguard
from addml.corpus.typed import check_rows
from addml.errors import InputError, some
from addml.progress import track

Source = tuple[Table, Columns]

SENTIMENTS = ("negative", "neutral", "positive")
"""A sentiment is stored as its position here."""
NOT_GIVEN, NEGATIVE, NEUTRAL, POSITIVE = -1, 0, 1, 2

_POLARITY_WORDS = {
    "negative": "negative neg - −",
    "neutral": "neutral neu conflict mixed",
    "positive": "positive pos +",
}
_POLARITY = {w: SENTIMENTS.index(s) for s, words in _POLARITY_WORDS.items() for w in words.split()}


@dataclass(frozen=True)
class Rows:
    """The input's rows: one for each review, or one for each mention where those were given."""

    ids: list[str]
    review: np.ndarray  # [rows] the rows of one review share a number
    ratings: np.ndarray  # [rows] NaN where there is none
    polarity: np.ndarray  # [rows] a position in SENTIMENTS, or NOT_GIVEN
    columns: dict[str, list[str]]  # the input's other columns
    by: str | None  # the column to compare by


@lru_cache(maxsize=1024)
def _polarity(cell: str) -> int | None:
    word = unguard(unicodedata.normalize("NFKC", cell).strip().lower().rstrip("."))
    if re.fullmatch(r"[+-]?\d*[.,]?\d+", word):
        return int(np.sign(float(word.replace(",", ".")))) + 1
    return NOT_GIVEN if word in ("", "na", "n/a", "null", "none", "nan") else _POLARITY.get(word)


def read_rows(sources: Sequence[Source], by: str | None) -> tuple[Rows, list[str]]:
    """The rows of all tables as one, and notes on those that are empty, repeated or unrated."""
    ids: list[str] = []
    review: list[int] = []
    ratings: list[float] = []
    polarities: list[int] = []
    other: dict[str, list[str]] = {}
    origins: list[str] = []
    notes: list[str] = []
    seen: set[int] = set()
    reviews: dict[tuple[int, str], int] = {}
    rate = lru_cache(maxsize=1024)(parse_rating)
    for file, (table, columns) in enumerate(sources):
        check_rows(table.name, len(ids) + sum(any(cells) for _, cells in table.source()))
        used = {columns.text, columns.title, columns.id, columns.phrase, columns.start, columns.end}
        earlier = {name.lower(): name for name in other}  # files share a column in any case
        kept = {
            i: other.setdefault(earlier.pop(name.lower(), name), [""] * len(ids))
            for i, name in enumerate(table.header)
            if i not in used or (by and i == table.find(by))
        }
        odd = defaultdict(list)
        for number, cells in track(table.rows(), f"Reading {table.name}"):
            given = "" if columns.id is None else cells[columns.id].strip()
            text = cells[columns.text].strip()
            ids.append(given or str(len(ids) + 1))
            if columns.phrase is not None:
                review.append(reviews.setdefault((file, given or text), len(review)))
            else:
                review.append(len(review))
                title = "" if columns.title is None else cells[columns.title].strip()
                if not text and not title:
                    odd["have no text"].append(number)
                elif (key := hash((title, text))) in seen:
                    odd["repeat an earlier review; they were kept"].append(number)
                else:
                    seen.add(key)
            rating = "" if columns.rating is None else cells[columns.rating].strip()
            is_total = not text and cells[0].strip().lower() in ("total", "sum", "average")
            ratings.append(math.nan if is_total else rate(rating))
            if rating and math.isnan(ratings[-1]):
                odd["have no usable rating, and count as unrated"].append(number)
            label = "" if columns.polarity is None else cells[columns.polarity]
            if (polarity := _polarity(label)) is None:
                raise InputError(
                    f"{table.name}, row {number}: the polarity {label[:40]!r} is unknown. "
                    "Write positive, negative or neutral, or leave it empty."
                )
            polarities.append(polarity)
            for i, column in kept.items():
                column.append(sys.intern(one_line_end(cells[i]).strip()))
        origins += [table.name] * (len(ids) - len(origins))
        for column in other.values():
            column += [""] * (len(ids) - len(column))
        notes += [f"{table.name}: {len(n):,} row(s) {what} ({some(n)})." for what, n in odd.items()]
    if len(sources) > 1:
        other[distinct_names([*other, "file"])[-1]] = origins
    compared = _compared(sources, other, by)
    other = {k: v for k, v in other.items() if any(v) or not re.fullmatch(r"column \d+", k)}
    numbers = np.unique(review, return_inverse=True)[1].astype(np.int32)
    return Rows(
        ids, numbers, np.array(ratings), np.array(polarities, np.int8), other, compared
    ), notes


def _compared(sources: Sequence[Source], other: dict[str, list[str]], by: str | None) -> str | None:
    if by is None:
        return None
    name = list(other)[named_column(Table(sources[0][0].name, list(other), list), by, "--by")]
    if not any(other[name]):
        raise InputError(f"The column {name!r} is empty. Give --by another.")
    return name
