"""Phrases are found in English alone. What is said about reviews in other languages."""

from collections.abc import Sequence
from itertools import islice

from addml.corpus.reviews import Reviews
from addml.errors import InputError, some
from addml.opinions.rules import parts_of_speech

_SAMPLE = 500
_OPENING = 600  # characters
_OTHER_LANGUAGES = (
    "For other languages, list the phrases in a file and give --phrases FILE "
    "--encoder sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2."
)


def is_english(text: str) -> bool:
    return parts_of_speech.is_english(parts_of_speech.TOKEN.findall(text[:_OPENING]))


def mostly_english(reviews: Reviews) -> bool:
    """Judged by rows from all over the input."""
    step = len(reviews.rows.ids) // _SAMPLE + 1
    votes = [is_english(text) for text in islice(reviews.texts(), 0, None, step)]
    return 2 * sum(votes) >= len(votes)


def note_foreign(ids: Sequence[str], with_phrases: int, total: int) -> list[str]:
    """A note on the reviews with these ids, or an error if they outnumber those with phrases."""
    if len(ids) > with_phrases:
        raise InputError(
            f"{len(ids):,} of {total:,} reviews do not look English, and phrases are found in "
            f"English only. {_OTHER_LANGUAGES}"
        )
    note = f"{len(ids):,} review(s) do not look English and gave no phrases ({some(ids)})."
    return [f"{note} {_OTHER_LANGUAGES}"] if ids else []
