"""The column given to `--by`, as segments to compare or as periods of time."""

import datetime
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from addml.corpus.dates import Dated, month_number, read_dates

_MOST_SEGMENTS = 12
_MOST_PERIODS = 36
_DATED_SHARE = 0.7
_PERIOD_NAMES: dict[int, Callable[[datetime.date], str]] = {  # by a period's days
    1: lambda day: day.isoformat(),
    7: lambda day: "{}-W{:02}".format(*day.isocalendar()[:2]),
    31: lambda day: f"{day.year}-{day.month:02}",
    92: lambda day: f"{day.year}-Q{(day.month + 2) // 3}",
    366: lambda day: f"{day.year}",
}


@dataclass(frozen=True)
class Segments:
    """A label for each value of a column."""

    labels: list[str]
    of: np.ndarray  # [values] a position in `labels`, or -1 where a date is missing
    is_trend: bool
    values: Sequence[str]  # [values] as given, or a date as YYYY-MM-DD
    note: str = ""


def segments(column: str, values: Sequence[str], files: np.ndarray | None = None) -> Segments:
    """Periods if most values are dates; else the commonest values, and the rest as one.

    `files` numbers each value's file, since each file has its own way to write a date.
    """
    counts = Counter(values)
    dates, notes = _dates(column, values, np.zeros(len(values), int) if files is None else files)
    dated = sum(map(bool, dates))
    if dated and dated >= _DATED_SHARE * (len(values) - counts[""]):
        labels, period = _periods(set(filter(None, dates)))
        undated = [f"{len(values) - dated:,} review(s) have no date."] * (dated < len(values))
        days = {date: date.day.isoformat() for date in period}
        of = np.array([period[date] if date else -1 for date in dates])
        plain = [days[date] if date else "" for date in dates]
        return Segments(labels, of, True, plain, " ".join(undated + notes))
    top = [value for value, _ in counts.most_common(_MOST_SEGMENTS)]
    if all(month_number(value) for value in counts if value):
        top = sorted(filter(None, counts), key=lambda value: month_number(value) or 0)
        top += [""] * ("" in counts)
    number = {value: position for position, value in enumerate(top)}
    labels = [value[:60] or "(empty)" for value in top]
    labels += [f"({len(counts) - len(top):,} others)"] if len(counts) > len(top) else []
    return Segments(labels, np.array([number.get(v, len(top)) for v in values]), False, values)


def _dates(
    column: str, values: Sequence[str], files: np.ndarray
) -> tuple[list[Dated | None], list[str]]:
    dates: list[Dated | None] = [None] * len(values)
    notes = []
    for file in np.unique(files):
        rows = np.flatnonzero(files == file).tolist()
        found, note = read_dates(column, dict.fromkeys(values[row] for row in rows))
        notes += [note] if note else []
        for row in rows:
            dates[row] = found.get(values[row])
    return dates, notes


def _periods(dates: set[Dated]) -> tuple[list[str], dict[Dated, int]]:
    """The finest of days, weeks, months, quarters and years that gives few enough periods."""
    first, last = min(dates).day, max(dates).day
    days = (last - first).days
    least = 31 if any(date.is_month for date in dates) else 1
    fitting = (n for n in _PERIOD_NAMES if n >= least and days < _MOST_PERIODS * n)
    name = _PERIOD_NAMES[next(fitting, 366)]
    labels = sorted({name(first + datetime.timedelta(n)) for n in range(days + 1)})
    position = {label: i for i, label in enumerate(labels)}
    return labels, {date: position[name(date.day)] for date in dates}
