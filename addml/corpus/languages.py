"""Which language a text is in."""

import re
from collections import Counter
from collections.abc import Iterable

import pycld2

ENGLISH, UNKNOWN = "English", ""

_OPENING = 600  # characters
_NOT_WORDS = re.compile(
    r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff\U0001f000-\U0010ffff]"
)


def language_of(text: str) -> str:
    """The language's name, or `UNKNOWN` for a text that is too short to tell.

    >>> language_of("La comida estaba muy rica, pero el servicio fue lento."), language_of("ok")
    ('Spanish', '')
    """
    is_reliable, _, languages = pycld2.detect(
        _NOT_WORDS.sub(" ", text[:_OPENING]), isPlainText=True
    )
    name = languages[0][0].removesuffix("T" if languages[0][0] == "ChineseT" else "")
    return name.replace("_", " ").title() if is_reliable and name != "Unknown" else UNKNOWN


def count_languages(texts: Iterable[str]) -> Counter[str]:
    """How many of the texts are in each language, of those that can be told."""
    return Counter(filter(None, map(language_of, texts)))
