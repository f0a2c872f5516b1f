"""Which inflections of an English phrase are that one phrase."""

import functools
import re

from addml.corpus.spelling import fold
from addml.opinions import lexicons

_DO_NOT = re.compile(r"\b(?:do|does|did)(?: not|n'?t)\b(?= )")


@functools.lru_cache(maxsize=1 << 17)
def fold_inflections(phrase: str) -> str:
    """As `fold`, and also equal across tenses.

    >>> len({fold_inflections(p) for p in ("stops working", "Stopped working")})
    1
    >>> len({fold_inflections(p) for p in ("doesn't work", "did not work", "not working")})
    1
    >>> fold_inflections("lighting") == fold_inflections("light")
    False
    """
    words = _DO_NOT.sub("not", phrase.lower().replace("’", "'")).split()
    return fold(" ".join(map(_base_form, words))) or phrase


@functools.lru_cache(maxsize=1 << 16)
def _base_form(word: str) -> str:
    """A verb's lemma. Nouns and adjectives stay, and so does "n't", which a lemma would lose."""
    import simplemma

    if "'" in word:
        return word.replace("'", "")
    part_of_speech = lexicons.parts_of_speech().get(
        word, "VB" if word.endswith(("ed", "ing")) else ""
    )
    return simplemma.lemmatize(word, "en").lower() if part_of_speech.startswith("VB") else word
