"""Whether an input needs the multilingual models."""

from collections import Counter

from addml.corpus.languages import ENGLISH, UNKNOWN, count_languages, languages_of
from addml.corpus.reviews import Reviews
from addml.errors import some

_SAMPLE = 1000
_SHORT_AT_ONCE = 5
_FOREIGN_SHARE = 0.1  # below it, what the English models gain outweighs the reviews that they miss
_NAMED_SHARE = 0.02


def sample_languages(reviews: Reviews) -> Counter[str]:
    """Of rows from all over the input. Those too short to tell are judged a few at a time."""
    step = (len(reviews.rows.ids) // _SAMPLE) | 1
    texts = list(filter(None, reviews.texts(step)))
    languages = languages_of(texts).tolist()
    short = [text for text, language in zip(texts, languages, strict=True) if language == UNKNOWN]
    runs = (short[at : at + _SHORT_AT_ONCE] for at in range(0, len(short), _SHORT_AT_ONCE))
    return Counter(filter(None, languages)) + count_languages(map("\n".join, runs))


def is_multilingual(languages: Counter[str]) -> bool:
    return languages.total() - languages[ENGLISH] >= max(_FOREIGN_SHARE * languages.total(), 1)


def describe_languages(languages: Counter[str]) -> str:
    shares = {name: count / languages.total() for name, count in languages.most_common()}
    return some(f"{name} ({share:.0%})" for name, share in shares.items() if share >= _NAMED_SHARE)
