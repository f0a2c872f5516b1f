"""Whether an input needs the multilingual models, and what is said of reviews that are left out."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from addml.config import MULTILINGUAL_ENCODER
from addml.corpus.languages import ENGLISH, UNKNOWN, count_languages, language_of
from addml.corpus.reviews import Reviews
from addml.errors import InputError, some
from addml.opinions.rules import parts_of_speech

_SAMPLE = 1000
_SHORT_AT_ONCE = 5
_FOREIGN_SHARE = 0.1  # below it, what the English models gain outweighs the reviews that they miss
_NAMED_SHARE = 0.02
_MEND = (
    f"To read other languages too, run `addml group` with --encoder {MULTILINGUAL_ENCODER}, and "
    "with the default recipe or with --phrases FILE."
)


def is_english(text: str) -> bool:
    """A text passes if it is too short to tell, or if most of its words are English."""
    if language_of(text) in (ENGLISH, UNKNOWN):
        return True
    return parts_of_speech.is_english(parts_of_speech.TOKEN.findall(text[:600]))


def sample_languages(reviews: Reviews) -> Counter[str]:
    """Of rows from all over the input. Those too short to tell are judged a few at a time."""
    step = (len(reviews.rows.ids) // _SAMPLE) | 1
    texts = [text for text in islice(reviews.texts(), 0, None, step) if text]
    short = [text for text in texts if language_of(text) == UNKNOWN]
    runs = (short[at : at + _SHORT_AT_ONCE] for at in range(0, len(short), _SHORT_AT_ONCE))
    return count_languages([*texts, *map("\n".join, runs)])


def is_multilingual(languages: Counter[str]) -> bool:
    return languages.total() - languages[ENGLISH] >= max(_FOREIGN_SHARE * languages.total(), 1)


def describe_languages(languages: Counter[str]) -> str:
    shares = {name: count / languages.total() for name, count in languages.most_common()}
    return some(f"{name} ({share:.0%})" for name, share in shares.items() if share >= _NAMED_SHARE)


def note_foreign(ids: Sequence[str], with_phrases: int, total: int) -> list[str]:
    """A note on the reviews with these ids, or an error if they outnumber those with phrases."""
    if len(ids) > with_phrases:
        raise InputError(
            f"{len(ids):,} of {total:,} reviews do not look English, and this run's models find "
            f"phrases in English only. {_MEND}"
        )
    note = f"{len(ids):,} review(s) do not look English and gave no phrases ({some(ids)})."
    return [f"{note} {_MEND}"] if ids else []
