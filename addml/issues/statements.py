"""What a mention says: the words of its clause, and the stretches that could stand for it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from addml.opinions import lexicons, parts_of_speech
from addml.opinions.inflection import fold_inflections
from addml.recipes.rules.nearby import NEGATIONS
from addml.reusable import reusable

_STOP = r"[;!?¡¿()\[\]\"“”，。、；：！？…]|[,.:](?!\d)|\s[-–—]+\s|[–—]|[^\w\s\x21-\x7e£€°]"
_TURN = r"\b(?:but|however|although|though|whereas|except|(?:is|was) that|aber|pero|mais)\b"
_LINK = r"\b(?:and|because|which|so that|so i|so it|as it|as i|plus|then|while|und|y|et)\b|&"
_BOUNDS = [re.compile(f"{_STOP}|{_TURN}{more}", re.IGNORECASE) for more in (f"|{_LINK}", "")]
_OPENING = re.compile(
    r"\W*(?:(?:also|and|but|so|then|plus|now|yet|still|well|oh|just|unfortunately|sadly|honestly"
    r"|however|overall|again|not to mention|even|that"
    r"|i (?:think|feel|find|found)(?: that)?|\d[.)])\b(?!['’-]\w)\W*)*",
    re.IGNORECASE,
)
_CLOSING = re.compile(r"(?:,? (?:though|tho|however|unfortunately|sadly))?[^\w%]*$", re.IGNORECASE)
_REACH = 120  # characters on each side of the phrase
NOT = "not"
"""Stands for any negation among a clause's words."""


def clause(sentence: str, start: int, end: int, bounds: re.Pattern[str] = _BOUNDS[0]) -> slice:
    """Where the words stand that belong with a phrase.

    >>> text = "Nice case, but the lid leaks and it is heavy"
    >>> text[clause(text, 19, 22)]
    ' the lid leaks '
    """
    before = [bound.end() for bound in bounds.finditer(sentence, max(start - _REACH, 0), start)]
    after = bounds.search(sentence, end)
    return slice(max(before, default=0), after.start() if after else len(sentence))


def wordings(sentence: str, start: int, end: int) -> Iterator[tuple[str, bool]]:
    """A mention's clause, a wider one, and its sentence; each with whether it is the whole.

    >>> list(wordings("Well, that's well-nigh useless", 23, 30))[0]
    ("that's well-nigh useless", True)
    """
    whole = _trimmed(sentence)
    cut = (_trimmed(sentence[clause(sentence, start, end, bounds)]) for bounds in _BOUNDS)
    for text in dict.fromkeys([*cut, whole]):
        if sentence[start:end] in text:
            yield text, text == whole


def telling_words(text: str) -> frozenset[str]:
    """The words that say something, in a form that is the same for any tense or number.

    >>> sorted(telling_words("It really doesn't charge"))
    ['charge', 'not']
    """
    empty = lexicons.empty_words() | lexicons.word_list("fillers")
    return frozenset(
        NOT if word in NEGATIONS else fold_inflections(word)
        for word in words_of(text)
        if word in NEGATIONS or word not in empty
    )


class Judgement(NamedTuple):
    judges: bool  # whether a mention's clause has a word such as "awful", whatever else it says
    is_vague: bool  # whether it then does not say what is wrong or right


def judgement(sentence: str, start: int, end: int) -> Judgement:
    """
    >>> [judgement(x, 4, 9).is_vague for x in ("The seats are just awful", "The seats are narrow")]
    [True, False]
    """
    verdicts = lexicons.word_list("verdicts")
    words = words_of(sentence[clause(sentence, start, end)])
    if verdicts.isdisjoint(words):
        return Judgement(False, False)
    phrase = words_of(sentence[start:end])
    tags = parts_of_speech.tag(phrase)
    nouns = {word for word, tag in zip(phrase, tags, strict=True) if tag in "NG"}
    rest = [word for word in words if word not in verdicts and word not in nouns]
    return Judgement(True, telling_words(" ".join(rest)) <= {NOT})


@reusable
def judgements(spans: list[tuple[str, int, int]]) -> np.ndarray:
    """[2, spans] the fields of each one's `judgement`."""
    return np.array([judgement(*span) for span in spans], bool).T


def words_of(text: str) -> list[str]:
    tokens = parts_of_speech.TOKEN.findall(text.lower().replace("’", "'"))
    return [token for token in tokens if token[0].isalnum()]


def _trimmed(text: str) -> str:
    opening = _OPENING.match(text)
    assert opening is not None
    return " ".join(_CLOSING.sub("", text[opening.end() :]).split())
