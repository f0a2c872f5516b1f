"""A small English part-of-speech tagger: a word list, and a few rules about neighbours.

A sentence's tags are one string with a letter for each token, so that patterns are regexes:

    N noun        J adjective    O opinion adjective    R adverb      V verb    G verb in -ing
    D determiner  B "be"         L "looks", "feels"     P preposition C "and"   T "to", modal
    S "I", "they" K "love"       # number               x other word  . punctuation
"""

import functools
import re

from addml.opinions import lexicons

TOKEN = re.compile(r"([^\W_]+(?:(?:-|(?<=\d)\.(?=\d))[^\W_]+)*(?:['’][a-zA-Z]{1,2}\b)?|[^\w\s])")
"""Splitting a sentence by this gives gaps and tokens in turn."""

_PENN = {"NN": "N", "JJ": "J", "RB": "R", "VB": "V", "DT": "D", "IN": "P", "CC": "C", "TO": "T"}
_PENN |= {"MD": "T", "CD": "#", "FW": "N"}
_CLOSED = {
    "B": "is are was were isn't aren't wasn't weren't isnt arent wasnt be been",
    "V": "have has had having",
    "L": "seems seem seemed looked feels felt sounded tastes tasted",
    "S": "i we you they he she who i'm im i've ive i'd i'll we've you'll they're u",
    "D": "my our your their its his her",
    "T": "don't doesn't didn't can't won't wouldn't couldn't dont doesnt didnt cant wont cannot "
    "do does did please",
    "R": "not very too bit little pretty super really just kinda way quite real",
    "K": "love loved loves liked hate hated enjoyed dislike disliked",
    "O": "ok okay top-notch",
    "x": "it this that these those there it's that's there's which what one ones ll ve re",
}
_SUFFIXES = (("ly", "R"), ("ing", "G"), ("ed", "V"), ("able", "J"), ("ible", "J"), ("ful", "J"),
             ("ous", "J"), ("ive", "J"), ("less", "J"), ("ish", "J"), ("est", "J"))  # fmt: skip


@functools.cache
def _known() -> dict[str, str]:
    tags = {
        word: "G" if tag == "VBG" else _PENN.get(tag[:2], "x")
        for word, tag in lexicons.parts_of_speech().items()
    }
    for word in lexicons.opinion_words():
        if tags.get(word, "J") == "J" or (tags[word] in "VG" and word.endswith(("ed", "ing"))):
            tags[word] = "O"
    tags |= dict.fromkeys(lexicons.word_list("adjectives"), "O")
    tags |= dict.fromkeys(lexicons.word_list("nouns"), "N")
    return tags | {word: tag for tag, words in _CLOSED.items() for word in words.split()}


@functools.lru_cache(maxsize=1 << 18)
def _likeliest(token: str) -> str:
    word = token.lower().replace("’", "'")
    if tag := _known().get(word):
        return tag
    if not word[0].isalnum():
        return "."
    if word[0].isdigit():
        return "#"
    if "'" in word or len(word) < 2:
        return "x"
    if word.startswith(("good", "nice", "best", "great")):
        return "O"  # run together with the next word
    if "-" in word and (last := _likeliest(word.rpartition("-")[2])) != "N":
        return "N" if last in "PGx" else "J"  # "set-up", "noise-cancelling"; "well-made"
    return next((tag for ending, tag in _SUFFIXES if word.endswith(ending)), "N")


# Each rule gives a new tag to the one letter that its pattern matches.
_RULES = [
    (re.compile(pattern), tag)
    for pattern, tag in (
        (r"(?<=[ST])N(?!B)|(?<=SR)N", "V"),  # "I charge it", "to sound"
        (r"(?:(?<=[DO])|(?<=DJ))[VG](?=[BP.C]|$)", "N"),  # "the fit is", "good lighting"
        (r"(?<=[DO])V(?=N)|^V(?=N?B)|^G(?=N?B)", "N"),  # "the build quality is"
        (r"(?<=N)G(?=[B.C]|$)", "N"),  # "noise cancelling is"
        (r"(?<=[DO])G(?=N)", "N"),  # "the swimming pool"
        (r"(?<=D)J(?=B)", "N"),  # "the remote is"
        (r"(?<=[B])N(?=R?O)", "R"),  # "is rock solid"
    )
]


def tag(tokens: list[str]) -> str:
    """One letter for each token.

    >>> tag("I charge it and the build quality is great".split())
    'SVxCDNNBO'
    """
    tags = "".join(map(_likeliest, tokens))
    for pattern, new in _RULES:
        tags = pattern.sub(new, tags)
    return tags


def is_english(tokens: list[str]) -> bool:
    """Whether at least half of a text's letters stand in English words; very short texts pass."""
    words = list(map(str.lower, filter(str.isalpha, tokens[:60])))
    if len(words) < 4 and all(map(str.isascii, words)):
        return True
    return 2 * len("".join(filter(_known().__contains__, words))) >= len("".join(words))


def is_content(word: str) -> bool:
    """Whether a lower-case word tells something by itself. Any word of another script does."""
    return tag([word]) in "NJOG" or (word.isalpha() and not word.isascii())
