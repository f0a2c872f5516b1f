"""Rows of results as Markdown tables, with their spread and paired intervals."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

Row = dict[str, Any]


def markdown(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """A table; floats get three decimals."""
    lines = [header, ["---"] * len(header), *rows]
    cells = ([f"{c:.3f}" if isinstance(c, float) else str(c) for c in line] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)


def distinct(rows: Iterable[Row], column: str) -> list[Any]:
    """A column's values, in order of appearance."""
    return list(dict.fromkeys(row[column] for row in rows))


def means(rows: Iterable[Row], value: str, *keys: str) -> Mapping[Any, float]:
    """The mean of a column for each combination of others, in order of appearance."""
    found = defaultdict(list)
    for row in rows:
        found[tuple(row[key] for key in keys)].append(row[value])
    return {key: float(np.mean(values)) for key, values in found.items()}


def crossed(rows: Sequence[Row], value: str, down: str, across: str) -> np.ndarray:
    """[down, across] the means of a column, for the `distinct` values of two others."""
    found = means(rows, value, down, across)
    return np.array([[found[a, b] for b in distinct(rows, across)] for a in distinct(rows, down)])


def spread(values: np.ndarray) -> str:
    """The mean of repeated runs, and their standard deviation if there are several.

    >>> spread(np.array([0.5])), spread(np.array([0.4, 0.5, 0.6]))
    ('0.500', '0.500 ± 0.100')
    """
    return f"{values.mean():.3f}" + (f" ± {values.std(ddof=1):.3f}" if len(values) > 1 else "")


def paired(values: np.ndarray, reference: np.ndarray) -> str:
    """The mean gain over a reference on the same units, and Student's 95% interval for it.

    >>> paired(np.array([0.2, 0.6, 0.9]), np.array([0.1, 0.4, 0.6]))
    '+0.200 (-0.048, +0.448)'
    """
    from scipy import stats

    gains = values - reference
    if not gains.any():
        return ""
    if len(gains) == 1:
        return f"{gains[0]:+.3f}"
    margin = stats.t.ppf(0.975, len(gains) - 1) * stats.sem(gains)
    return f"{gains.mean():+.3f} ({gains.mean() - margin:+.3f}, {gains.mean() + margin:+.3f})"


def _paired_on(rows: Sequence[Row], by: str) -> str | None:
    """A column of independent repeats, all of which each value of `by` has."""
    for name in ("held out", "split", "seed", "set"):
        if name in rows[0] and len(repeats := distinct(rows, name)) > 1:
            met = {(row[by], row[name]) for row in rows}
            if len(met) == len(distinct(rows, by)) * len(repeats):
                return name
    return None


def compared(rows: Sequence[Row], by: str, scores: Sequence[str], reference: Any = None) -> str:
    """A line for each value of `by`: each score's mean, and its gain over the reference's.

    The reference is the first value by default.
    """
    names, unit = distinct(rows, by), _paired_on(rows, by)
    columns = {}
    for score in scores:
        if unit is None:
            values = np.array([[mean] for mean in means(rows, score, by).values()])
        else:
            values = crossed(rows, score, by, unit)
        against = values[names.index(reference) if reference in names else 0]
        columns[score] = [float(own.mean()) for own in values]
        columns[f"{score} gain"] = [paired(own, against) for own in values]  # type: ignore[misc]
    return markdown([by, *columns], zip(names, *columns.values(), strict=True))
