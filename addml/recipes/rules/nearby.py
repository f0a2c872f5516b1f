"""The words around each mention, weighed by how surely they speak of it."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain, repeat

import numpy as np
from scipy import sparse

from addml.corpus.spelling import LETTER
from addml.opinions.records import Spans

_REACH = 16  # tokens on each side
_CHARACTERS = 100
_FADE = 0.88  # for each word passed
_NEGATION_REACH = 4
_TOKEN = re.compile(rf"{LETTER}+(?:'[a-z]+)?|[^\s\"'()*\-]")
_ASCII_TOKEN = re.compile(r"[a-z0-9]+(?:'[a-z]+)?|[^\s\"'()*\-]")  # the same, three times as fast

_NOT = "do does did is was are were wo would could should ca has have had ai".split()
NEGATIONS = frozenset(
    "not no never without hardly barely nothing cannot nor neither".split()
    + [stem + ending for stem in _NOT for ending in ("n't", "nt")]
)
TURNS = frozenset("but however although though except whereas while yet ; . ! ? 。 ！ ？".split())
"""What ends a clause."""

_PLAIN, _NEGATION, _TURN, _COMMA, _AND = range(5)
_KINDS = dict.fromkeys(NEGATIONS, _NEGATION) | dict.fromkeys(TURNS, _TURN)
_KINDS |= {",": _COMMA, "，": _COMMA, "and": _AND}
_PASSES = np.array([_FADE, _FADE, 0.12, 0.6, 0.75], np.float32)  # what is left beyond each kind


def tokens(text: str) -> list[str]:
    """Lower-cased words, marks and emoji."""
    text = text.lower()
    if not text.isascii():
        return _TOKEN.findall(text.replace("’", "'"))
    return _ASCII_TOKEN.findall(text)


def sides(spans: Spans) -> Iterator[tuple[list[str], list[str]]]:
    """The tokens before and after each span."""
    for text, start, end in spans:
        before = tokens(text[max(start - _CHARACTERS, 0) : start])[-_REACH:]
        yield before, tokens(text[end : end + _CHARACTERS])[:_REACH]


def clause(text: str, start: int, end: int) -> str:
    """A mention with its nearest words, up to the ends of its clause."""
    before, after = text[max(start - _CHARACTERS, 0) : start], text[end : end + _CHARACTERS]
    turn = r"\b(?:but|however|although|though|except|whereas|while|yet)\b|[;!?。]|\.\s"
    before, after = re.split(turn, before, flags=re.I)[-1], re.split(turn, after, flags=re.I)[0]
    return " ".join([*before.split()[-7:], text[start:end], *after.split()[:9]])


def nearby_words(spans: Spans, vocabulary: Mapping[str, int]) -> sparse.csr_array:
    """[spans, 2 * words] each word's weight: column 2i as it stands, and 2i + 1 under negation."""
    empty = [""] * _REACH
    rows = (empty[len(a) :] + a + b + empty[len(b) :] for a, b in sides(spans))
    codes = {word: -8 + kind for word, kind in _KINDS.items()}
    codes |= {word: 8 * number + _KINDS.get(word, _PLAIN) for word, number in vocabulary.items()}
    flat = np.fromiter(map(codes.get, chain.from_iterable(rows), repeat(-8)), np.int32)
    word, kind = np.divmod(flat.reshape(-1, 2 * _REACH), 8)

    at = np.arange(2 * _REACH)
    last_negation = np.maximum.accumulate(np.where(kind == _NEGATION, at, -99), axis=1)
    last_stop = np.maximum.accumulate(np.where(kind > _NEGATION, at, -99), axis=1)
    negated = (last_negation > last_stop) & (at - last_negation <= _NEGATION_REACH)
    negated &= kind != _NEGATION

    passes = _PASSES[kind]
    outwards = np.cumprod(passes[:, _REACH - 1 :: -1], axis=1)[:, ::-1]
    gain = np.hstack([outwards, np.cumprod(passes[:, _REACH:], axis=1)]) / passes
    known = word >= 0
    place = np.nonzero(known)[0], (2 * word + negated)[known]
    return sparse.csr_array((gain[known], place), (len(spans), 2 * len(vocabulary)))
