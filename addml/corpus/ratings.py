"""Ratings and polarities as people and their tools write them."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from addml.corpus.table import unguard


def _numbered(*lines: str, first: int) -> dict[str, int]:
    return {word.strip(): n for n, line in enumerate(lines, first) for word in line.split(",")}


_EITHER_OR = _numbered(
    "bad, false, no, n, negative, neg, not recommended, dislike, disliked, thumbs down, down, 👎,"
    "unsatisfied, dissatisfied, rotten, falsch, faux, falso, nein, non",
    "good, true, yes, y, positive, pos, recommended, like, liked, thumbs up, up, 👍, satisfied,"
    "fresh, wahr, vrai, verdadero, ja, oui, sí, si, sim",
    first=0,
)
_GRADES = _numbered(
    "one, terrible, awful, very poor, very bad, negative, never, un, une, uno, una, ein, eins",
    "two, poor, bad, rarely, below average, deux, dos, due, zwei",
    "three, average, fair, ok, okay, neutral, sometimes, undecided, trois, tres, tre, drei",
    "four, good, very good, often, above average, quatre, cuatro, quattro, vier",
    "five, excellent, great, outstanding, amazing, positive, always, cinq, cinco, cinque, fünf",
    first=1,
)
_STEP = re.compile(
    r"(?:(?P<much>very|extremely|strongly|completely|highly|totally)|(?P<never>not at all)"
    r"|(?P<half>neither \w+ nor|moderately)|(?P<hardly>not(?: very| so)?)|somewhat|slightly|fairly"
    r"|quite|mostly)? ?(?P<against>dis|un)?(?:satisfied|agree|likely|happy|helpful|easy|important)"
)
_NO_RATING = frozenset(["", "offered", "unoffered", "n/a", "na", "null", "none", "nan", "-"])
_DIGITS = r"[+-]?\d{1,6}(?:[.,]\d+)?(?:e[+-]?0?\d)?"
_STARS = r"\s*(?:stars?|sterne?n?|étoiles?|estrell?as?|stell[ae]|sterren|bubbles?|[★⭐☆星分点])"
_NUMBERS = [
    re.compile(pattern)
    for pattern in (
        rf"[★⭐☆*]+ ?\(?({_DIGITS})\)?",
        rf"\d+ ?つ星のうち ?({_DIGITS})",
        rf"\D{{0,30}}?({_DIGITS}) ?(?:/|out of|of|von|sur|de|su|van|av|z|из)"
        r" ?\d{1,3}(?!\d|/).{0,30}",
        rf"({_DIGITS})(?:\s*%|{_STARS}.*|\s*[-–=:.)(]\s*[^\W\d]\D*|\s*/\D*)?",  # "10 - Very likely"
        rf"(?:[^\W\d]+ ){{0,3}}[^\W\d]+\s*(?:[-–=:(] ?| )({_DIGITS})(?:\)|{_STARS})?",  # "Good (4)"
    )
]
_TOPS = (1, 5, 10, 100)


class Scale(NamedTuple):
    """A column's ratings."""

    values: np.ndarray  # NaN where there is none
    outside: np.ndarray  # which were numbers outside the scale, and so are NaN
    top: int  # the best rating of the likeliest scale, or 0 if there are no ratings


def _plain(cell: str) -> str:
    text = unicodedata.normalize("NFKC", unguard(cell.strip())).replace("−", "-")
    return " ".join(text.lower().replace("_", " ").replace("\ufe0f", "").split()).rstrip(".")


def parse_rating(cell: str) -> float:
    """4, "4,5", "4.0 out of 5 stars", "★★★★☆" or "Very satisfied" as a number; else NaN."""
    if len(cell) > 60:
        return math.nan
    text = _plain(cell)
    for pattern in _NUMBERS:
        if match := pattern.fullmatch(text):
            return float(match[1].replace(",", "."))
    if re.fullmatch(r"[★⭐☆* ]+½?", text.replace("1⁄2", "½")):
        return sum(map(text.count, "★⭐*")) + 0.5 * ("1⁄2" in text)
    return _grade(re.sub(_STARS + "$", "", text))


def _grade(text: str) -> float:
    if not (step := _STEP.fullmatch(text)):
        return _GRADES.get(text, math.nan)
    if step["half"]:
        return 3
    distance = 2 if step["much"] or step["never"] else 1
    return 3 - distance if step["against"] or step["never"] or step["hardly"] else 3 + distance


def is_rating_label(cell: str) -> bool:
    """Whether it is one of a form's fixed answers."""
    return len(cell) <= 60 and (_plain(cell) in _EITHER_OR or not math.isnan(parse_rating(cell)))


def is_unrated(cell: str) -> bool:
    return _plain(cell) in _NO_RATING


def read_scale(cells: Sequence[str]) -> Scale:
    """ "Good" is 1 where the other choice is "bad", and 4 among five grades."""
    counts = Counter(cells)
    given = {cell: n for cell, n in counts.items() if not is_unrated(cell)}
    sides = {cell: _EITHER_OR.get(_plain(cell), math.nan) for cell in given}
    is_two_sided = sum(given[c] for c in given if sides[c] >= 0) > 0.95 * sum(given.values())
    numbers = sides if is_two_sided else {cell: parse_rating(cell) for cell in given}
    values = np.array([numbers.get(cell, math.nan) for cell in cells], float)
    if not len(rated := values[~np.isnan(values)]):
        return Scale(values, np.zeros(len(values), bool), 0)
    # A few numbers far above the rest are codes, such as 99 for "no answer", or slips.
    is_within = {1: (rated <= 1).all() and (rated < 1).any(), 5: np.mean(rated <= 5) >= 0.98}
    is_within[10] = np.mean(rated <= 10) >= 0.6
    top = next(top for top in _TOPS if is_within.get(top, True))
    kept = rated[rated <= top]
    top = 5 if top == 10 and kept.max() <= 5 else top
    is_signed = (len(kept) and kept.min() == -kept.max()) or (top == 1 and kept.min() >= -1)
    outside = (values > top) | (values < (-top if is_signed else 0))
    return Scale(np.where(outside, np.nan, values), outside, top)


SENTIMENTS = ("negative", "neutral", "positive")
"""A sentiment is stored as its position here."""
NOT_GIVEN, NEGATIVE, NEUTRAL, POSITIVE = -1, 0, 1, 2

_POLARITY = _numbered(
    ", na, n/a, null, none, nan",
    "negative, neg, -",
    "neutral, neu, conflict, mixed",
    "positive, pos, +",
    first=NOT_GIVEN,
)
_SCORE = re.compile(r"[+-]?\d*[.,]?\d+(?:e[+-]?\d{1,3})?")


def read_polarities(cells: Collection[str]) -> dict[str, int]:
    """The sentiment of each cell that can be read.

    Numbers count by their sign or, if they are unsigned classes, by their side of the middle.

    >>> read_polarities(["1", "2"]), read_polarities(["-0.2", "0", "pos"])
    ({'1': 0, '2': 2}, {'pos': 2, '-0.2': 0, '0': 1})
    """
    texts = {cell: _plain(cell) for cell in cells}
    found = {cell: _POLARITY[text] for cell, text in texts.items() if text in _POLARITY}
    numbers = {c: float(t.replace(",", ".")) for c, t in texts.items() if _SCORE.fullmatch(t)}
    are_classes = len(set(numbers.values())) > 1 and all(
        number.is_integer() and texts[cell][0].isdigit() for cell, number in numbers.items()
    )
    middle = (min(numbers.values()) + max(numbers.values())) / 2 if are_classes else 0
    return found | {cell: int(np.sign(round(x - middle, 9))) + 1 for cell, x in numbers.items()}


def read_sentiments(cells: Collection[str]) -> dict[str, str]:
    """`read_polarities` by name, where a cell that gives none is empty.

    >>> read_sentiments(["NEG", "n/a", "odd"])
    {'NEG': 'negative', 'n/a': ''}
    """
    return {
        cell: "" if x == NOT_GIVEN else SENTIMENTS[x] for cell, x in read_polarities(cells).items()
    }
