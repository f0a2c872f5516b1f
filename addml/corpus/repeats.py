"""Which rows repeat an earlier review, as those of overlapping exports do."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

_LONG_WORDS, _LONG_UNSPACED = 8, 15
_TELLING_SHARE, _LEAST_ROWS = 0.98, 10
_SURE_IN_A_RUN = 2


class Print(NamedTuple):
    """What a row is compared by. A text is 0 where there is none."""

    file: int
    id: str  # or empty
    text: int  # a hash
    is_long: bool
    rating: str
    details: int  # a hash of its other cells


def is_long(words: Sequence[str]) -> bool:
    """Whether two people would not write it by chance."""
    is_unspaced = not all(map(str.isascii, words)) and max(map(len, words)) >= _LONG_UNSPACED
    return len(words) >= _LONG_WORDS or is_unspaced


def find_repeats(prints: Sequence[Print]) -> np.ndarray:
    """[rows] whether each is an earlier row again. "Good" from two people is not."""
    written = {(row.text, row.details) for row in prints if row.text}
    # Details tell reviewers apart where few texts share theirs, as with a name or a time of day.
    are_telling = len({details for _, details in written}) >= max(
        _TELLING_SHARE * len(written), _LEAST_ROWS
    )
    with_id: set[tuple[str, int, str]] = set()
    first_file: dict[tuple[int, str], int] = {}
    first_copy: dict[tuple[int, int], Print] = {}
    is_sure, is_copy = np.zeros((2, len(prints)), bool)
    for i, row in enumerate(prints):
        if not row.text:
            continue
        twin = first_copy.setdefault((row.text, row.details), row)
        # One file gives different ids to different reviews, whereas two may each number their own.
        is_copy[i] = twin is not row and (twin.file != row.file or twin.id == row.id)
        is_in_another_file = first_file.setdefault((row.text, row.rating), row.file) != row.file
        is_sure[i] = (
            (bool(row.id) and (row.id, row.text, row.rating) in with_id)
            or (is_copy[i] and (row.is_long or are_telling))
            or (row.is_long and (is_in_another_file or (twin is not row and are_telling)))
        )
        with_id.add((row.id, row.text, row.rating))

    # A short text is a repeat where it stands in a run of them.
    for is_run, run in groupby(
        (i for i, row in enumerate(prints) if row.text), (is_copy | is_sure).__getitem__
    ):
        if is_run and is_sure[rows := list(run)].sum() >= _SURE_IN_A_RUN:
            is_sure[rows] = True
    return is_sure
