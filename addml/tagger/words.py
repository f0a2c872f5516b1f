"""A sentence as the tagger reads it: repaired text, its words, and passages of a bounded length."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import ftfy
import numpy as np
from tokenizers import Encoding

from addml.corpus.spelling import MARKS, UNSPACED, lower_in_place

MOST_WORDS = 4
"""The longest phrase that the tagger finds."""
PASSAGE_WORDS = 40

_LETTERS = rf"(?:[^\W_{UNSPACED}]+|[{MARKS}])++"
_ELIDED = r"(?i:(?:[cdjlmnst]|qu|un|(?:a|da|de|ne|su)ll)(?='[aeiouhàâéèêîôû]\w))"  # l'écran
_WORD = re.compile(rf"{_ELIDED}|{_LETTERS}(?:(?:['-]|(?<=\d)[.,](?=\d)){_LETTERS})*|[{UNSPACED}]")
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_REPAIRS = ftfy.TextFixerConfig(unescape_html=False, explain=False)
_UNUSUAL = re.compile(r"[^\n -_a-~]")  # all but printable ASCII, and the grave accent
_TYPED_APOSTROPHE = re.compile(r"(?<=[a-zA-Z])[´`](?=[a-zA-Z])")
_OVERLAP = 0.35  # of a passage
_GLAD = (
    "👍👌👏🙌💯🔥❤♥💕💖💗💓💞💙💚💛💜🧡😍🥰😘😊☺🙂😀😃😄😁😎🤩😋🤗😇😻🥳🎉✅✔⭐🌟✨💪🤘✌🏆🥇😌🤤🫶"
)
_UNHAPPY = "👎😡😠🤬😤😞😔😟😕🙁☹😣😖😫😩😢😭😥😓😒🙄😑😐🤮🤢💩💔❌✖🚫⛔😱😨😰😬🤦🤡🗑😾👿🥴🥲🐌🐢"
_EMOJI_MARKS = str.maketrans(dict.fromkeys(_GLAD, "†") | dict.fromkeys(_UNHAPPY, "‡"))
_OTHER_EMOJI = re.compile("[\u2600-\u27bf\ufe0f\U0001f000-\U0001faff]")

Place = tuple[int, int]
"""A start and an end, in characters."""


class Passage(NamedTuple):
    """A stretch of a sentence that is encoded at once."""

    text: str  # in lower case
    starts: list[int]  # where each of its words starts in `text`
    offset: int  # where `text` starts in the sentence
    first: int  # the number of its first word in the sentence
    scored: range  # the sentence's words that this passage answers for


def repair(text: str) -> str:
    """Text without mojibake, and with plain quotation marks.

    >>> repair("It doesnâ€™t work, it isn’t loud and it won´t charge")
    "It doesn't work, it isn't loud and it won't charge"
    """
    if not _UNUSUAL.search(text):
        return text
    return _TYPED_APOSTROPHE.sub("'", ftfy.fix_text(text, _REPAIRS))


def mark_emoji(text: str) -> str:
    """Text of the same length, with one mark for glad emoji and another for unhappy ones.

    The English tokenizer knows no emoji, and would lose the word that one is attached to.

    >>> mark_emoji("bass👌 mic😡 case📦")
    'bass† mic‡ case '
    """
    return text if text.isascii() else _OTHER_EMOJI.sub(" ", text.translate(_EMOJI_MARKS))


def repair_around(sentence: str, start: int, end: int) -> tuple[str, int, int]:
    """`repair`, which also gives a span's new place."""
    before, span, after = map(repair, (sentence[:start], sentence[start:end], sentence[end:]))
    return before + span + after, len(before), len(before) + len(span)


def word_places(
    sentence: str, tokenize: Callable[[list[str]], list[Encoding]] | None = None
) -> list[Place]:
    """Where each word stands. Punctuation is no word, so no phrase starts or ends with it.

    In a script without spaces a word is a token or, with no tokenizer, a character.

    >>> word_places("L'écran isn't 很好")
    [(0, 1), (2, 7), (8, 13), (14, 15), (15, 16)]
    """
    places = [word.span() for word in _WORD.finditer(sentence)]
    if tokenize is None or sentence.isascii():
        return places
    continues_token: set[int] = set()
    for run in _UNSPACED_RUN.finditer(sentence):
        for start, end in tokenize([run[0]])[0].offsets:
            continues_token.update(range(run.start() + start + 1, run.start() + end))
    words: list[Place] = []
    for start, end in places:
        words.append((words.pop()[0] if start in continues_token else start, end))
    return words


def words_within(places: Sequence[Place], start: int, end: int) -> range:
    """The words that a span of characters touches."""
    touched = [i for i, (a, b) in enumerate(places) if a < end and b > start]
    return range(touched[0], touched[-1] + 1) if touched else range(0)


def passages(
    sentence: str, places: Sequence[Place], most: int = PASSAGE_WORDS
) -> Iterator[Passage]:
    """The whole sentence or, for a long one, overlapping parts that score their middles."""
    first, done, overlap = 0, 0, round(_OVERLAP * most)
    while done < len(places):
        last = min(first + most, len(places))
        is_last = last == len(places)
        start = places[first][0] if first else 0
        end = len(sentence) if is_last else places[last - 1][1]
        scored = range(done, last if is_last else last - overlap // 2)
        starts = [word_start - start for word_start, _ in places[first:last]]
        yield Passage(lower_in_place(sentence[start:end]), starts, start, first, scored)
        first, done = min(last - overlap, len(places) - most), scored.stop


def first_tokens(passage: Passage, encoding: Encoding) -> np.ndarray:
    """[words] the token that each word starts in; -1 for one that the tokenizer dropped."""
    tokens = (encoding.char_to_token(start) for start in passage.starts)
    return np.array([-1 if token is None else token for token in tokens], np.int32)
