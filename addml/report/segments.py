"""The column given to `--by`, as segments to compare or as periods of time."""

import datetime
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from dateutil import parser

_MOST_SEGMENTS = 12
_MOST_PERIODS = 36
_NUMERIC_DATE = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2(\d{4}|\d\d)\b")
_YEAR_FIRST = re.compile(r"\d{4}[./-]\d{1,2}(?:[./-]\d{1,2}(?!\d)|$)")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_WORDED_DATE = re.compile(
    rf"\b\d{{1,2}}[ -]{_MONTH}[ ,-]+\d{{2,4}}\b|\b{_MONTH} (?:\d{{1,2}}\w{{0,2}},? )?\d{{4}}\b",
    re.I,
)
_TIMESTAMP = re.compile(r"1\d{9}(?:\d{3})?")


@dataclass(frozen=True)
class Segments:
    """A label for each value of a column."""

    labels: list[str]
    of: np.ndarray  # [values] a position in `labels`, or -1 where a date is missing
    is_trend: bool
    values: Sequence[str]  # [values] as given, or a date as YYYY-MM-DD
    note: str = ""


def segments(column: str, values: Sequence[str]) -> Segments:
    """Periods if most values are dates; else the commonest values, and the rest as one."""
    counts = Counter(values)
    numeric = [m for value in counts if (m := _NUMERIC_DATE.match(value))]
    day_first = any(int(m[1]) > 12 or m[2] == "." for m in numeric)
    timestamps = bool(re.search("time|date|created", column, re.I))
    dates = {v: date for v in counts if (date := _date(v, day_first, timestamps))}
    dated = sum(counts[value] for value in dates)
    if dated and dated >= 0.8 * (len(values) - counts[""]):
        labels, period = _periods(min(dates.values()), max(dates.values()), dates)
        note = f"{len(values) - dated:,} review(s) have no date. " if dated < len(values) else ""
        if numeric and not day_first and all(int(m[3]) <= 12 for m in numeric):
            note += f"Dates such as {numeric[0][0]} were read month first; year-month-day is safer."
        plain = [dates[value].isoformat() if value in dates else value for value in values]
        return Segments(labels, np.array([period.get(v, -1) for v in values]), True, plain, note)
    top = [value for value, _ in counts.most_common(_MOST_SEGMENTS)]
    number = {value: position for position, value in enumerate(top)}
    labels = [value[:60] or "(empty)" for value in top]
    labels += [f"({len(counts) - len(top):,} others)"] if len(counts) > len(top) else []
    return Segments(labels, np.array([number.get(v, len(top)) for v in values]), False, values)


def _date(value: str, day_first: bool, timestamps: bool) -> datetime.date | None:
    try:
        if timestamps and _TIMESTAMP.fullmatch(value):
            return datetime.datetime.fromtimestamp(int(value[:10]), datetime.UTC).date()
        if match := _YEAR_FIRST.match(value):
            year, month, day = [*map(int, re.split(r"\D", match[0])), 1][:3]
            return datetime.date(year, month, day)
        if match := _NUMERIC_DATE.match(value) or _WORDED_DATE.search(value[:200]):
            first = datetime.datetime(2000, 1, 1)
            return parser.parse(match[0], dayfirst=day_first, default=first).date()
    except (ValueError, OverflowError):
        pass
    return None


def _periods(
    first: datetime.date, last: datetime.date, dates: dict[str, datetime.date]
) -> tuple[list[str], dict[str, int]]:
    """The finest of days, weeks, months, quarters and years that gives few enough periods."""
    namers = (
        lambda day: day.isoformat(),
        lambda day: "{}-W{:02}".format(*day.isocalendar()[:2]),
        lambda day: f"{day.year:04}-{day.month:02}",
        lambda day: f"{day.year:04}-Q{(day.month + 2) // 3}",
        lambda day: f"{day.year:04}",
    )
    days = (last - first).days
    lengths = (1, 7, 31, 92, max(days, 1))
    name = next(
        n for n, length in zip(namers, lengths, strict=True) if days < _MOST_PERIODS * length
    )
    between = [first + datetime.timedelta(n) for n in range(days)] if days < 36_500 else []
    labels = sorted({name(day) for day in [*between, *dates.values()]})
    return labels, {value: labels.index(name(day)) for value, day in dates.items()}
