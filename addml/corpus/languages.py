"""Which language a text is in."""

import functools
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from addml.reusable import reusable

ENGLISH, UNKNOWN = "English", ""

_OPENING = 600  # characters
_LEAST_CHANCE = 0.5
_NAMES = dict(
    pair.split(":")
    for pair in """ar:Arabic cs:Czech da:Danish de:German el:Greek en:English es:Spanish fi:Finnish
    fr:French he:Hebrew hi:Hindi hu:Hungarian id:Indonesian it:Italian ja:Japanese ko:Korean
    nl:Dutch no:Norwegian pl:Polish pt:Portuguese ro:Romanian ru:Russian sv:Swedish th:Thai
    tr:Turkish uk:Ukrainian vi:Vietnamese zh:Chinese zxx:""".split()
)


def language_of(text: str) -> str:
    """The language's name, or its ISO code if it is rare; `UNKNOWN` if the text is too short.

    >>> language_of("La comida estaba muy rica, pero el servicio fue lento."), language_of("ok")
    ('Spanish', '')
    """
    code, chance = _identifier().classify(text[:_OPENING].lower())
    return _NAMES.get(code, code) if chance >= _LEAST_CHANCE else UNKNOWN


@reusable
def languages_of(texts: list[str]) -> np.ndarray:
    """[texts] `language_of` each."""
    return np.array([language_of(text) for text in texts], str)


def count_languages(texts: Iterable[str]) -> Counter[str]:
    """How many of the texts are in each language, of those that can be told."""
    return Counter(filter(None, languages_of(list(texts)).tolist()))


@functools.cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
