"""What a mention says, in a few words: "battery drains fast", "poor bass", "won't charge"."""

import re
from typing import NamedTuple

from addml.corpus.languages import ENGLISH, language_of
from addml.corpus.spelling import PIECE
from addml.opinions import parts_of_speech
from addml.opinions.inflection import fold_inflections
from addml.recipes.rules.nearby import NEGATIONS

_REACH = 60  # characters on each side
_MOST_WORDS = 3
_CLAUSE_WORDS = 4  # on each side
_CLAUSE_END = re.compile(r"[,.;:!?¡¿()，。、；：！？…]")
_QUALIFIERS = NEGATIONS | {"too"}
_FILLERS = frozenset(
    "very really quite pretty so just also extremely super bit little a much "
    "still even only always has have had got gets get getting it's".split()
)
# In the tags of `parts_of_speech`, with ! for a qualifier and _ for a filler.
_PREDICATE = re.compile(r"[B_L]*(?:!+[B_L]*[OJVGNR]|[OJVG])_*!?[OJGR]?(?:(?<=[OJ])T[VN])?")
_MODIFIER = re.compile(r"(?:![_D]*[OJVGK]?|[OJ])[_D]*$")
_NOUN_PHRASE = re.compile(r"[NJGP#x.]*N")
_NEGATED = re.compile(r"![B_]*$")


class Statement(NamedTuple):
    text: str  # as it was written, in lower case and without fillers
    key: tuple[str, ...]  # equal for the same words in another order or tense
    is_bare: bool  # whether it is a noun about which nothing was picked up


def statement(sentence: str, start: int, end: int) -> Statement:
    """A noun with the words that judge it, or another phrase with any negation before it.

    >>> statement("The battery is draining very fast, sadly", 4, 11).text
    'battery is draining fast'
    >>> statement("It has really poor bass", 19, 23).text
    'poor bass'
    >>> statement("They are not very comfortable", 18, 29).text
    'not comfortable'
    >>> statement("Volveremos, aunque la sopa llegó muy fría.", 22, 26).text
    'aunque la sopa llegó muy fría'
    """
    before = _tokens(sentence[max(start - _REACH, 0) : start])
    phrase, after = _tokens(sentence[start:end]), _tokens(sentence[end : end + _REACH])
    words = [*before, *phrase, *after]
    if not parts_of_speech.is_english(words) and language_of(sentence) != ENGLISH:
        return _clause(sentence, start, end)
    tags = _tags(words)
    first, last = len(before), len(before) + len(phrase)
    if tags[last:].startswith("N") and words[last].endswith("s"):
        tags = f"{tags[:last]}V{tags[last + 1 :]}"  # "drains": a plural would be in the phrase
    is_noun = bool(_NOUN_PHRASE.fullmatch(tags, first, last)) and not phrase[0].endswith("ed")
    if not is_noun:
        negated = _NEGATED.search(tags, 0, first)
        first = negated.start() if negated else first
    elif (predicate := _PREDICATE.match(tags, last)) and not tags.endswith("O", 0, first):
        last = predicate.end()
    elif modifier := _MODIFIER.search(tags, max(first - _MOST_WORDS - 1, 0), first):
        first = modifier.start()
    own = range(len(before), len(before) + len(phrase))
    kept = [i for i in range(first, last) if i in own or tags[i] != "_"]
    telling = ("not" if words[i] in NEGATIONS else words[i] for i in kept if tags[i] not in "BLD")
    key = tuple(sorted(set(map(fold_inflections, telling))))
    return Statement(" ".join(words[i] for i in kept), key, is_noun and len(kept) == len(phrase))


def _clause(sentence: str, start: int, end: int) -> Statement:
    """In a language whose grammar we lack: the phrase with a few words of its clause."""
    before = _CLAUSE_END.split(sentence[max(start - _REACH, 0) : start])[-1]
    after = _CLAUSE_END.split(sentence[end : end + _REACH])[0]
    first = [piece.start() for piece in PIECE.finditer(before)][-_CLAUSE_WORDS:][:1]
    last = [piece.end() for piece in PIECE.finditer(after)][:_CLAUSE_WORDS][-1:]
    text = before[min(first, default=len(before)) :] + sentence[start:end] + after[: sum(last)]
    return Statement(text.lower(), tuple(sorted(set(PIECE.findall(text.lower())))), False)


def _tokens(text: str) -> list[str]:
    return parts_of_speech.TOKEN.findall(text.lower().replace("’", "'"))


def _tags(words: list[str]) -> str:
    tags = parts_of_speech.tag(words)
    marked = (
        "!" if w in _QUALIFIERS else "_" if w in _FILLERS else t
        for w, t in zip(words, tags, strict=True)
    )
    return "".join(marked)
