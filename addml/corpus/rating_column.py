"""Which column holds the reviewer's own rating: by its name, its content and its variety."""

from collections.abc import Sequence

import numpy as np

from addml.corpus.content import Column
from addml.corpus.names import WHOLE, is_question, names_rating, run_together
from addml.corpus.ratings import is_unrated, read_scale

_REVIEW_IDS = set(WHOLE["id"]) - {"id"}  # a table of mentions repeats each review's own rating


def choose_rating(columns: Sequence[Column]) -> list[Column]:
    """The columns that may be the rating; one, if a name or the kind of scale sets it apart."""
    rated = [column for column in columns if _holds_ratings(column, columns)]
    named = [column for column in rated if names_rating(column.label or column.name)]
    named = [column for column in named if len(set(column.filled)) > 1] or named
    whole = [c for name in WHOLE["rating"] for c in named if run_together(c.name) == name]
    overall = [column for column in named if "overall" in (column.label or column.name).lower()]
    graded = [column for column in named if read_scale(column.cells).top > 1]
    unnamed = [
        column
        for column in rated
        if column.name.startswith("column ") or is_question(column.label or column.name)
        if all(map(str.isdigit, column.filled)) and _is_star_scale(column)
    ]
    return whole[:1] or overall or graded or named or unnamed


def _is_star_scale(column: Column) -> bool:
    """Whether it runs over 1 to 5 in no order, as a row number does not."""
    numbers = list(map(int, filter(str.isdecimal, column.filled)))
    return set(numbers) <= {1, 2, 3, 4, 5} and numbers != sorted(set(numbers)) and 5 in numbers


def _holds_ratings(column: Column, columns: Sequence[Column]) -> bool:
    """Whether its numbers are on a scale, and are neither votes nor a product's average."""
    given = [cell for cell in column.filled if not is_unrated(cell)]
    scale = read_scale(given)
    values = scale.values[~np.isnan(scale.values)]
    if 2 * len(values) <= len(given):
        return False
    is_long_tailed = scale.top > 5 and np.median(values) <= 0.15 * values.max()
    if (scale.top == 100 and scale.outside.mean() > 0.05) or (is_long_tailed and scale.top == 100):
        return False
    if run_together(column.name) == "score" and is_long_tailed and scale.outside.any():
        return False
    is_average = len(values) > 1 and (values % 0.5).any()
    others = (
        other
        for other in columns
        if other is not column and other.is_worded | (other.variety <= 0.5)
        if run_together(other.name) not in _REVIEW_IDS
    )
    return not (is_average and (not np.ptp(values) or any(map(column.follows, others))))
