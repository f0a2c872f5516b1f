"""The record that reading ends in: every mention of every phrase."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from addml import cache
from addml.corpus.spelling import fold

SENTIMENTS = ("negative", "neutral", "positive")
"""A sentiment is stored as its position here."""
NOT_GIVEN, NEGATIVE, NEUTRAL, POSITIVE = -1, 0, 1, 2


@dataclass(frozen=True)
class Rows:
    """The input's rows: one for each review, or one for each mention where those were given."""

    ids: list[str]
    review: np.ndarray  # [rows] the rows of one review share a number
    ratings: np.ndarray  # [rows] NaN where there is none
    polarity: np.ndarray  # [rows] a position in SENTIMENTS, or NOT_GIVEN
    columns: dict[str, list[str]]  # the input's other columns
    by: str | None  # the column to compare by


@dataclass(frozen=True)
class Spans:
    """Stretches of sentences. Offsets count code points."""

    sentences: list[str]
    sentence: np.ndarray  # [spans] a position in `sentences`
    start: np.ndarray
    end: np.ndarray

    def __len__(self) -> int:
        return len(self.sentence)

    def __iter__(self) -> Iterator[tuple[str, int, int]]:
        for at in range(0, len(self), 1 << 16):
            part = self.take(slice(at, at + (1 << 16)))
            texts = map(self.sentences.__getitem__, part.sentence.tolist())
            yield from zip(texts, part.start.tolist(), part.end.tolist(), strict=True)

    def take(self, which: np.ndarray | slice) -> "Spans":
        """Some of the spans."""
        return Spans(self.sentences, self.sentence[which], self.start[which], self.end[which])


@dataclass(frozen=True)
class Mentions:
    """Phrases in their sentences. The spelling variants of a phrase count as that phrase."""

    spans: Spans
    row: np.ndarray  # [mentions] a position in `rows`
    phrase: np.ndarray  # [mentions] a position in `phrases`
    forms: list[dict[str, int]]  # [phrases] each lower-cased spelling, with its count
    rows: Rows
    tagged: bool  # whether the input itself marked the phrases
    notes: list[str]  # what was chosen, skipped or odd

    @cached_property
    def phrases(self) -> list[str]:
        """Each in its commonest form, the most mentioned first."""
        return [next(iter(forms)) for forms in self.forms]

    @cached_property
    def counts(self) -> np.ndarray:
        """[phrases] mentions of each."""
        return np.bincount(self.phrase, minlength=len(self.phrases))

    @cached_property
    def digest(self) -> str:
        """A hash of each mention's place in its sentence, and of its row's rating and polarity."""
        spans, rows = self.spans, self.rows
        numbers = spans.sentence, spans.start, spans.end, self.row, rows.ratings, rows.polarity
        return cache.digest(chain([self.tagged], numbers, spans.sentences))


def sort_spellings(
    spans: Spans, key: Callable[[str], Hashable] = fold
) -> tuple[np.ndarray, list[dict[str, int]]]:
    """Each span's phrase and each phrase's forms, in an order that does not follow the rows'."""
    numbers: dict[str, int] = {}
    written = (numbers.setdefault(text[a:b].lower(), len(numbers)) for text, a, b in spans)
    form = np.fromiter(written, np.int32, len(spans))
    variants: dict[Hashable, Counter[str]] = {}
    for spelling, count in sorted(zip(numbers, np.bincount(form).tolist(), strict=True)):
        variants.setdefault(key(spelling), Counter())[spelling] = count
    forms = [dict(v.most_common()) for v in sorted(variants.values(), key=lambda v: -v.total())]
    owner = {spelling: phrase for phrase, group in enumerate(forms) for spelling in group}
    return np.array([owner[spelling] for spelling in numbers], np.int32)[form], forms
