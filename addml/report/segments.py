"""A column given to `--by`, as segments to compare or as periods of time."""

import datetime
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from addml.corpus.dates import Dated, month_number
from addml.corpus.masking import mask_name

THIN_PERIOD = 10
"""A period with fewer reviews is too thin to draw."""

_MOST_SEGMENTS, _MOST_CHOICES = 12, 300
_FEWEST_PERIODS, _MOST_PERIODS = 4, 36
_ENOUGH, _WELL_HELD = 25, 0.9  # reviews in a period, and the share that should be in such periods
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
    choices: list[str]  # the same, but with rarer values one by one, for a filter
    choice: np.ndarray  # [values] a position in `choices`, or -1 where a date is missing
    is_trend: bool

    @property
    def of(self) -> np.ndarray:
        """[values] a position in `labels`, or -1."""
        return np.minimum(self.choice, len(self.labels) - 1)


def segments(values: Sequence[str]) -> Segments:
    """The commonest values, and the rest as one. Months stand in their order."""
    counts = Counter(values)
    ranked = [value for value, _ in counts.most_common()]
    if all(month_number(value) for value in counts if value):
        ranked.sort(key=lambda value: month_number(value) or 13)

    def labels(most: int) -> list[str]:
        shown = ranked[: most + (len(ranked) == most + 1)]
        rest = [f"({len(ranked) - len(shown):,} others)"] * (len(ranked) > len(shown))
        return [mask_name(value)[:60] or "(empty)" for value in shown] + rest

    choices = labels(_MOST_CHOICES)
    number = {value: min(position, len(choices) - 1) for position, value in enumerate(ranked)}
    return Segments(labels(_MOST_SEGMENTS), choices, np.array([number[x] for x in values]), False)


def periods(dates: Sequence[Dated | None]) -> Segments:
    """The finest of days, weeks, months, quarters and years whose periods hold enough reviews.

    A period with none keeps its place.
    """
    counts = Counter(filter(None, dates))
    first, last = min(counts).day, max(counts).day
    days = [first + datetime.timedelta(n) for n in range((last - first).days + 1)]
    least = 31 if any(date.is_month for date in counts) else 1
    lengths = [n for n in _PERIOD_NAMES if n >= least and len(days) <= _MOST_PERIODS * n] or [366]
    name = _PERIOD_NAMES[lengths[0]]
    for coarser in map(_PERIOD_NAMES.__getitem__, lengths[1:]):
        held = Counter(name(date.day) for date in counts.elements())
        is_enough = sum(n for n in held.values() if n >= _ENOUGH) >= _WELL_HELD * counts.total()
        if is_enough or len(set(map(coarser, days))) < _FEWEST_PERIODS:
            break
        name = coarser
    labels = sorted(set(map(name, days)))
    period = {date: labels.index(name(date.day)) for date in counts}
    return Segments(labels, labels, np.array([period[x] if x else -1 for x in dates]), True)
