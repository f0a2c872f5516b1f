"""Spans of sentences, the mentions of phrases that they are, and the opinions that those carry."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from addml.arrays import digest
from addml.corpus.reviews import Reviews
from addml.corpus.rows import Rows
from addml.corpus.spelling import Fold, Widened, fold, lookup
from addml.errors import InputError
from addml.progress import announce
from addml.vectors import RowFile


@dataclass(frozen=True)
class Search:
    """Which phrases to look for."""

    listed: list[str] | None = None  # these alone, in place of those that the finder would choose
    also: Collection[str] = ()  # these too, however rarely they are judged
    groups: Mapping[str, str] = field(default_factory=dict)  # variants in different groups part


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
    texts: list[str]  # [rows] as they were read, cleaned
    given: bool  # whether the input itself marked the phrases
    notes: list[str]  # what was chosen, skipped or odd
    fold: Fold  # what made the spellings of a phrase one
    unread: np.ndarray = field(default_factory=lambda: np.zeros(0, int))  # rows that it passed over

    @cached_property
    def phrases(self) -> list[str]:
        """Each in its commonest form, the most mentioned first."""
        return [next(iter(forms)) for forms in self.forms]

    @cached_property
    def counts(self) -> np.ndarray:
        """[phrases] mentions of each."""
        return np.bincount(self.phrase, minlength=len(self.phrases))

    @cached_property
    def spelling_counts(self) -> dict[str, int]:
        """Mentions of each lower-cased spelling."""
        return {form: count for forms in self.forms for form, count in forms.items()}

    @cached_property
    def digest(self) -> str:
        """A hash of each mention's place in its sentence, and of its row's rating and polarity."""
        spans, rows = self.spans, self.rows
        numbers = spans.sentence, spans.start, spans.end, self.row, rows.ratings, rows.polarity
        return digest(chain([self.given], numbers, spans.sentences))

    def are_same(self, others: "Mentions") -> bool:
        """Whether they are the same spans, sorted into the same phrases."""
        return self.forms == others.forms and self.digest == others.digest


@dataclass(frozen=True)
class MentionVectors:
    """The tagger's vectors. Mentions at one place of the same sentence share a row."""

    row: np.ndarray  # [mentions]
    topics: RowFile
    issues: RowFile
    attended: np.ndarray  # [mentions] where the word starts that attention weighed most, or -1


class Urgent(NamedTuple):
    """A sentence that someone should read today, however rare it is."""

    row: int
    sentence: str
    kind: str
    confidence: float


@dataclass(frozen=True)
class Opinions:
    """Mentions, each with how it is judged."""

    mentions: Mentions
    polarity: np.ndarray  # [mentions] a position in SENTIMENTS
    confidence: np.ndarray  # [mentions] from 0 to 1
    wish: np.ndarray  # [mentions] whether it is a complaint that asks for something
    verdict: np.ndarray | None = None  # [mentions] how likely it judges only the thing as a whole
    vectors: MentionVectors | None = None
    urgent: list[Urgent] | None = None  # the surest first; None where the finder cannot tell


def collect_mentions(
    reviews: Reviews,
    texts: list[str],
    spans: Spans,
    row: np.ndarray,
    notes: list[str],
    search: Search,
    key: Fold = fold,
) -> Mentions:
    """Spans of the reviews at `row`, with their spellings sorted into phrases."""
    phrase, forms, key = sort_into_phrases(spans, key, search.groups)
    notes = reviews.notes + announce(notes)
    return Mentions(spans, row, phrase, forms, reviews.rows, texts, reviews.given, notes, key)


def sort_into_phrases(
    spans: Spans, key: Fold, groups: Mapping[str, str]
) -> tuple[np.ndarray, list[dict[str, int]], Fold]:
    """The `phrase`, `forms` and `fold` of `Mentions`. Variants in different `groups` part."""
    numbers: dict[str, int] = {}
    written = (numbers.setdefault(text[a:b].lower(), len(numbers)) for text, a, b in spans)
    form = np.fromiter(written, np.int32, len(spans))
    counts = dict(sorted(zip(numbers, np.bincount(form).tolist(), strict=True)))
    if key is not fold and not isinstance(key, Widened):
        key = Widened(
            key, {fold(spelling): spelling for spelling in sorted(counts, key=counts.__getitem__)}
        )
    forms = _sort_spellings(counts, key, lookup(groups, key))
    phrase_of = {spelling: phrase for phrase, group in enumerate(forms) for spelling in group}
    return np.array([phrase_of[spelling] for spelling in numbers], np.int32)[form], forms, key


def nothing_found(reviews: Reviews, search: Search) -> InputError:
    return InputError(
        f"No {'listed' if search.listed else 'aspect'} phrase was found in "
        f"{len(reviews.rows.ids):,} review(s). Check the column with --text-column, or list the "
        "phrases with --phrases FILE."
    )


def _sort_spellings(
    counts: Mapping[str, int], key: Fold, group_of: Callable[[str], str | None]
) -> list[dict[str, int]]:
    """Each phrase's spellings with their counts, the commonest first."""
    variants: dict[tuple[str, str | None], Counter[str]] = defaultdict(Counter)
    for spelling, count in counts.items():
        variants[key(spelling), group_of(spelling)][spelling] = count
    return [dict(v.most_common()) for v in sorted(variants.values(), key=lambda v: -v.total())]


def sampling_keys(sentences: Sequence[str], seed: int) -> np.ndarray:
    """A seeded random number for each sentence that depends on its text, not on its position."""
    hashes = np.fromiter(
        (zlib.crc32(text.encode()) for text in sentences), np.uint64, len(sentences)
    )
    mask, factor = np.random.default_rng(seed).integers(2**63, size=2, dtype=np.uint64)
    return ((hashes ^ mask) * (factor | np.uint64(1)) >> np.uint64(32)).astype(np.int64)
