"""One scale for the ratings of all files, on which higher is better."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from addml.arrays import ranks
from addml.corpus.ratings import parse_rating

LOW, HIGH = "low", "high"
"""Which end of a scale is best."""

_PLEASED = r"(?:satisfied|likely|happy)"
_GOOD = rf"best|excellent|very good|great|highest|(?<!not )(?<!not at all ){_PLEASED}|sehr gut"
_BAD = rf"worst|poor|bad|terrible|awful|lowest|(?:dis|un|not (?:at all )?){_PLEASED}|schlecht"
_MEANING = re.compile(rf"\b(?:(?P<bad>{_BAD})|{_GOOD})\b")
_RANGE = re.compile(r"\d+ ?(?:-|–|to|bis) ?\d+|(?:out )?of \d+|/ ?\d+|^q\d+|^\d+\. ")
_BY_CHANCE = 0.01
_LEAST_CORRELATION = 0.15


class Ratings(NamedTuple):
    """One file's, as it gives them."""

    name: str
    values: np.ndarray  # NaN where there is none
    top: int  # as a `Scale` has it
    best: str  # LOW, HIGH, or empty where nothing says
    is_given: bool = False  # whether a person said that

    @property
    def ends(self) -> tuple[float, float]:
        """The lowest and the highest rating that the scale has."""
        least, most = np.nanmin(self.values), np.nanmax(self.values)
        lowest = -most if least < 0 else 0 if least < 1 or self.top == 100 else 1
        return float(lowest), float(
            most if least < 0 or (self.top == 10 and most <= 7) else self.top
        )


def best_by_labels(header: str, cells: Sequence[str]) -> str:
    """From a header such as "Rating (1 = best)", or cells such as "5 - Very poor".

    >>> best_by_labels("Grade (1 = best)", ["2", "5"]), best_by_labels("q", ["1 - Poor", "4"])
    ('low', 'high')
    """
    distinct = set(cells)
    numbers = [number for number in map(parse_rating, distinct) if not np.isnan(number)]
    middle, votes = (min([1, *numbers]) + max([5, *numbers])) / 2, 0.0
    for text in (header.lower(), *(cell.lower() for cell in distinct if len(cell) < 60)):
        signs = [-1 if match["bad"] else 1 for match in _MEANING.finditer(text)]
        steps = [int(number[:4]) - middle for number in re.findall(r"\d+", _RANGE.sub("", text))]
        if not steps and len(set(signs)) == len(signs) == 2:  # "1-5, from poor to excellent"
            steps = [-1, 1]
        votes += float(np.sign(steps) @ signs) if len(steps) == len(signs) else 0
    return HIGH if votes > 0 else LOW if votes < 0 else ""


def best_by_sentiment(ratings: np.ndarray, sentiment: np.ndarray) -> str:
    """From how each review's rating goes with its praise less its complaints, if that is clear."""
    from scipy.special import betainc

    rated = np.isfinite(ratings)
    if rated.sum() < 3 or not np.ptp(ratings[rated]) or not np.ptp(sentiment[rated]):
        return ""
    correlation = np.corrcoef(ranks(ratings[rated]), ranks(sentiment[rated]))[0, 1]  # Spearman's
    chance = betainc((rated.sum() - 2) / 2, 0.5, 1 - correlation**2)  # two-sided, by Student's t
    is_clear = chance < _BY_CHANCE and abs(correlation) > _LEAST_CORRELATION
    return "" if not is_clear else HIGH if correlation > 0 else LOW


def on_one_scale(
    files: Sequence[Ratings],
) -> tuple[np.ndarray, tuple[float, float] | None, list[str]]:
    """All ratings on the scale of the file that has most; that scale's ends; and notes."""
    rated = [file for file in files if np.isfinite(file.values).any()]
    if not rated:
        return np.concatenate([file.values for file in files]), None, []
    main = max(rated, key=lambda file: np.isfinite(file.values).sum())
    ends = [file.ends for file in rated if file.top == main.top]
    low, high = min(a for a, _ in ends), max(b for _, b in ends)
    parts, notes = [], []
    for file in files:
        values = file.values
        if np.isfinite(values).any() and file.top != main.top:
            values = np.interp(values, file.ends, (low, high))
            notes.append(
                f"{file.name}: its ratings, up to {file.top}, were put on the others' scale, "
                f"up to {high:g}."
            )
        if np.isfinite(values).any() and file.best == LOW:
            values = low + high - values
            notes.append(
                f"{file.name}: the lowest rating is the best, so the scale was turned over: "
                f"{high:g} is now best. --best-rating overrules that."
            )
        parts.append(values)
    return np.concatenate(parts), (low, high), notes
