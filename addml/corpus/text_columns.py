"""Which columns hold the reviewer's own words: by their names, their content and their variety."""

from collections.abc import Sequence
from typing import NamedTuple

from addml.corpus.content import Column
from addml.corpus.languages import ENGLISH, count_languages
from addml.corpus.names import WHOLE, Kind, kind_of, names_reply, run_together
from addml.corpus.questions import leaning_of
from addml.corpus.ratings import NOT_GIVEN
from addml.corpus.table import name_words
from addml.errors import InputError, some

_LEAST_WORDS = 2.5  # in the mean answer of a column whose name does not make it the text
_MOST_QUESTIONS = 50


class Part(NamedTuple):
    """A column of a review's text."""

    column: int
    otherwise: int | None = None  # the same in another language, for where the first is empty
    leaning: int = NOT_GIVEN  # the sentiment that the column asks for


def kind(column: Column) -> Kind:
    return kind_of(column.label or column.name)


def part_of(column: Column) -> Part:
    return Part(column.position, leaning=leaning_of(column.label or column.name))


def choose_question(columns: Sequence[Column]) -> int | None:
    """The column that says which of a survey's questions each row answers."""
    for column in sorted(columns, key=lambda column: -column.length):
        asked = set(column.filled)
        is_named = run_together(column.name) in WHOLE["question"]
        are_questions = 2 * sum(cell.endswith("?") for cell in asked) > len(asked)
        if (is_named or are_questions) and column.length >= 1 and 0 < len(asked) <= _MOST_QUESTIONS:
            return column.position
    return None


def choose_text(name: str, columns: Sequence[Column]) -> list[Part]:
    """The review and the answers to open questions, in the table's order. There may be none."""
    worded = _own_words([column for column in columns if column.is_worded], columns)
    varied = open_ended(worded)
    reviews = _longest(_distinct([c for c in worded if kind(c) is Kind.REVIEW]))
    if len(reviews) > 1:
        reviews = [column for column in reviews if column in varied] or reviews
    chosen = _distinct(_only(name, reviews) + [c for c in varied if kind(c) is Kind.ANSWER])
    if reviews and reviews[0].variety < 0.5 and reviews[0] not in varied:
        chosen = chosen[1:] or chosen  # a stock answer, whatever its column is called
    translations = [column for column in worded if kind(column) is Kind.TRANSLATION]
    for others in (
        [column for column in worded if kind(column) is Kind.ANSWER and column.variety > 0.5],
        [column for column in varied if kind(column) is Kind.UNSAID],
        translations,
        [column for column in varied if kind(column) is Kind.TITLE],
        [
            column
            for column in columns
            if kind(column) in (Kind.REVIEW, Kind.ANSWER) and _has_letters(column)
        ],
    ):
        chosen = chosen or _only(name, _longest(_distinct(others)))
    parts = list(map(part_of, chosen))
    if chosen and (translations := [column for column in translations if column not in chosen]):
        versions = sorted([chosen[0], *translations], key=_english_share, reverse=True)
        parts[0] = Part(versions[0].position, versions[1].position, parts[0].leaning)
    return sorted(parts, key=lambda part: part.column)


def _own_words(worded: list[Column], columns: Sequence[Column]) -> list[Column]:
    """Without ticked options, replies, contact details and a copy of the whole review.

    Content alone never rules out the only text there is.
    """
    texts = [c for c in open_ended(worded) if kind(c) in (Kind.REVIEW, Kind.ANSWER, Kind.UNSAID)]
    reviews = [column for column in texts if kind(column) is Kind.REVIEW]
    has_review = any("review" in name_words(column.name) for column in texts)

    def is_other(column: Column) -> bool:
        family = name_words(column.name)[:1]  # a "Comment Content" with its own "Comment Date"
        has_own_date = any(name_words(c.name) == [*family, "date"] for c in columns)
        parts = [
            c for c in texts if c is not column and kind(c) is Kind.ANSWER and c.copies(column)
        ]
        return (
            column.is_ticked
            or (column.is_for_staff and (kind(column) is not Kind.REVIEW or len(reviews) > 1))
            or (bool(reviews) and names_reply(column.name))
            or (has_review and family == ["comment"] and has_own_date)
            or (len(parts) > 1 and column.only_joins(parts))
        )

    others = [column for column in texts if is_other(column)]
    return worded if others == texts else [column for column in worded if column not in others]


def open_ended(worded: Sequence[Column]) -> list[Column]:
    """Those that people wrote freely: of several words, and varied as far as any column is."""
    long = [column for column in worded if column.length >= _LEAST_WORDS]
    own = [column for column in long if kind(column) is not Kind.OTHERS]
    most = max((len(set(column.answers)) for column in own), default=0)
    return [c for c in own if c.variety > 0.5 or 2 * len(set(c.answers)) > most]


def choose_title(columns: Sequence[Column], text: Column, rating: Column | None) -> list[Column]:
    """The columns that may be the review's title. A product's title is none of them."""
    named = [c for c in columns if kind(c) is Kind.TITLE and _has_letters(c)]
    named = [c for c in named if not _names_product(c, text, rating)]
    whole = [c for name in WHOLE["title"] for c in named if run_together(c.name) == name]
    return whole[:1] or [c for c in named if "summary" not in c.name.lower()]


def _names_product(title: Column, text: Column, rating: Column | None) -> bool:
    """Reviewers' titles recur only where they are short, and then go with the rating."""
    if title.repeats_beside(text, least_words=5) > 0.25:
        return True
    is_bare = run_together(title.name) == "title"
    if not is_bare or title.repeats_beside(text) < 0.8:
        return False
    return rating is None or title.repeats_beside(rating) > 0.8


def _has_letters(column: Column) -> bool:
    return column.length >= 1 and (column.is_worded or column.variety > 0.5)


def _distinct(columns: Sequence[Column]) -> list[Column]:
    """Without those that only repeat an earlier one, or that are a later one cut or cleaned."""
    kept: list[Column] = []
    for column in columns:
        kept = [column if other.is_cut_from(column) else other for other in kept]
        if column not in kept and not any(map(column.copies, kept)):
            kept.append(column)
    return list(dict.fromkeys(kept))


def _longest(columns: Sequence[Column]) -> list[Column]:
    return [c for c in columns if 3 * c.length >= max(other.length for other in columns)]


def _only(name: str, columns: list[Column]) -> list[Column]:
    if len(columns) > 1:
        raise InputError(
            f"{name}: the text could be {some(repr(column.name) for column in columns)}. "
            "Choose with --text-column, which may be repeated."
        )
    return columns


def _english_share(column: Column) -> float:
    counts = count_languages(column.answers[:100])
    return counts[ENGLISH] / max(counts.total(), 1)
