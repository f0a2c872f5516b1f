"""Which spellings are one phrase, and where a phrase stands in a sentence."""

import functools
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
"""Scripts in which a word's ends are not marked by spaces."""

_HANGUL = "\uac00-\ud7af"  # Korean has spaces, but attaches its particles

MARKS = "\u0300-\u036f\u0900-\u0963\u0981-\u0dff"
"""Accents and vowel signs that `\\w` leaves out."""

LETTER = rf"(?:[^\W_{UNSPACED}{_HANGUL}]|[{MARKS}])"
"""A pattern for one character that would continue a word."""

GAP = r"[\s\-_\u2010-\u2015]"
PIECE = re.compile(rf"{LETTER}+|(?!{GAP}).")
"""A word, a punctuation mark, or one character of an unspaced script."""

_GAPS = re.compile(GAP + "+")
_LETTER = re.compile(LETTER)
_NOT_PLURAL = frozenset(["news", "series", "species", "gas", "gps", "ios", "sms", "its"])


def _stem(word: str) -> str:
    """What an English noun's singular and plural share: "batteri" and "movi", "lens" and "cas"."""
    if len(word) <= 2 or word in _NOT_PLURAL:
        return word
    if word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]
    if len(word) <= 3:
        return word
    # "cases" and "case", "lenses" and "lens", "dishes" and "dish", "tomatoes" and "tomato"
    word = re.sub(r"(?<=[cs]h|ss)e$|(?<=[xio])e$|(?<=\w[nu])se$", "", word)
    return re.sub(r"(?<=[^aeiou])y$", "i", word)


@functools.lru_cache(maxsize=1 << 17)
def fold(phrase: str) -> str:
    """A key that is equal for spellings which differ in case, plural, hyphens or spaces.

    >>> {fold("Ear-buds"), fold("ear bud"), fold("earbuds")}
    {'earbud'}
    """
    words = _GAPS.split(unicodedata.normalize("NFKC", phrase).casefold().replace("’", "'"))
    inner = [w[:-1] if len(w) > 3 and re.search("[^sui]s$", w) else w for w in words[:-1]]
    return _stem("".join(inner) + words[-1]) or phrase


Fold = Callable[[str], str]
"""A function such as `fold`: spellings with the same result are one phrase."""


@dataclass(frozen=True)
class Widened:
    """Another `Fold`, made never to part what `fold` joins: "over priced" and "overpriced"."""

    key: Fold
    usual: Mapping[str, str]  # for a result of `fold`, the spelling that speaks for all

    def __call__(self, phrase: str) -> str:
        return self.key(self.usual.get(fold(phrase), phrase))


def lookup(values: Mapping[str, str], key: Fold = fold) -> Callable[[str], str | None]:
    """A function to the value of a lower-cased spelling, or else of its first variant.

    >>> lookup({"ear bud": "tips"})("earbuds")
    'tips'
    """
    by_key = {key(spelling): value for spelling, value in reversed(list(values.items()))}
    return lambda spelling: values.get(spelling) or by_key.get(key(spelling))


def is_whole(sentence: str, start: int, end: int) -> bool:
    """Whether a span cuts no word in two."""
    return not any(
        0 < at < len(sentence) and _LETTER.match(sentence, at - 1) and _LETTER.match(sentence, at)
        for at in (start, end)
    )


def find_whole(phrase: str, sentence: str) -> Iterator[tuple[int, int]]:
    """Each place where the phrase stands as whole words, in any case."""
    if phrase.isascii() and sentence.isascii() and sentence.lower().count(phrase.lower()) == 1:
        start = sentence.lower().find(phrase.lower())  # the usual case needs no new pattern
        spans = [(start, start + len(phrase))]
    else:
        pattern = r"(?=({}))".format(r"\s+".join(map(re.escape, phrase.split())))
        spans = [match.span(1) for match in re.finditer(pattern, sentence, re.IGNORECASE)]
    return (span for span in spans if is_whole(sentence, *span))


def find_variant(phrase: str, sentence: str) -> tuple[int, int] | None:
    """The first place where the phrase stands as written, or else in another spelling."""
    if phrase and (exact := next(find_whole(phrase, sentence), None)):
        return exact
    words = [word.span() for word in re.finditer(r"\w+", sentence)]
    for i, (start, _) in enumerate(words):
        for _, end in words[i : i + len(_GAPS.split(phrase)) + 1]:
            if fold(sentence[start:end]) == fold(phrase):
                return start, end
    return None


def lower_in_place(text: str) -> str:
    """Lower case that keeps every offset: "İ" alone would grow by a character."""
    return text.replace("İ", "I").lower()
