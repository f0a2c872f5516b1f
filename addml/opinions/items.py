"""The learned vectors of phrases and mentions that a program gives."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from addml.corpus.spelling import find_whole, fold
from addml.errors import InputError
from addml.vectors import unit

_AT_ONCE = 2000


def encode_items(
    items: Any,
    encode: Callable[[Sequence[tuple[str, int, int]]], np.ndarray],
    learned: Mapping[str, np.ndarray],
) -> np.ndarray:
    """[items, width] unit vectors. A bare phrase that is in `learned` keeps that vector."""
    items = list(_rows(items))
    spans = [_span(item, number) for number, item in enumerate(items)]
    by_key = {fold(phrase): vector for phrase, vector in reversed(list(learned.items()))}
    vectors = np.zeros((len(items), len(next(iter(learned.values())))), np.float32)
    for start in range(0, len(items), _AT_ONCE):
        vectors[start : start + _AT_ONCE] = encode(spans[start : start + _AT_ONCE])
    for number, item in enumerate(items):
        if isinstance(item, str) and fold(item) in by_key:
            vectors[number] = learned.get(item.lower(), by_key[fold(item)])
    return unit(vectors)


def _rows(items: Any) -> Iterator[Any]:
    if isinstance(items, str | Mapping):
        raise InputError("encode takes a list of phrases or mentions. Put a single one in a list.")
    if hasattr(items, "columns"):  # a pandas or Polars frame
        columns = list(items.columns)
        rows = zip(*(items[name] for name in columns), strict=True)
        return (dict(zip(columns, row, strict=True)) for row in rows)
    return iter(items)


def _span(item: Any, number: int) -> tuple[str, int, int]:
    """An item's sentence, and its phrase's place in it."""
    start = None
    if isinstance(item, str):
        sentence = phrase = item
        start = 0
    elif isinstance(item, Mapping):
        phrase, start = item.get("phrase", ""), item.get("start")
        sentence = item.get("sentence", phrase)
    else:
        sentence, phrase = item if isinstance(item, tuple | list) and len(item) == 2 else ("", "")
    if not isinstance(sentence, str) or not isinstance(phrase, str) or not phrase.strip():
        raise InputError(
            f"Item {number} has no phrase. Give a phrase, a (sentence, phrase) pair, or a row with "
            "'sentence' and 'phrase'."
        )
    if start is None:
        place = next(find_whole(phrase, sentence), None)
    else:
        place = int(start), int(start) + len(phrase)
    if place is None or sentence[slice(*place)].lower().split() != phrase.lower().split():
        where = "" if start is None else f" at {start}"
        raise InputError(f"Item {number}: {phrase!r} is not in its sentence{where}. Correct it.")
    return sentence, *place
