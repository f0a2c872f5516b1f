"""An answer means what its question asks: under "What could be better?", "Parking" complains."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from addml.corpus.ratings import NEGATIVE, NOT_GIVEN, POSITIVE
from addml.opinions import lexicons, parts_of_speech
from addml.tagger.words import MOST_WORDS, Place

_ITEM = re.compile(r"(?:(?!\band\b)[^,;/&.!()])+", re.IGNORECASE)
_LONGEST_ITEM = 50  # characters
_CLAUSE = re.compile(r"[BLKS]")  # in the tags of `parts_of_speech`
_NOUNS = re.compile(rf"[NG]{{1,{MOST_WORDS}}}(?![NG])")
_REQUEST = re.compile(r"\b(?:c|sh|w)ould\b|\b(?:wish|please|needs?|maybe|perhaps|be|more)\b")
_NEGATION = re.compile(r"\b(?:not|never|no|too)\b|n't\b")
_GLOWING = 2.5  # a valence that no request has: "great", but not "clean" or "better"

ASKED_CONFIDENCE = 0.5
"""That of an opinion which rests on the question, and not on the answer's own words."""


def bare_nouns(sentence: str) -> Iterator[Place]:
    """What a short answer with no verb, or a list of them, names.

    >>> list(bare_nouns("The waiting time, and parking."))
    [(4, 16), (22, 29)]
    """
    if _is_clause(sentence):
        return
    for item in _ITEM.finditer(sentence):
        words = list(parts_of_speech.TOKEN.finditer(sentence, *item.span()))
        nouns = _NOUNS.search(parts_of_speech.tag([word[0] for word in words]))
        if nouns and len(item[0]) <= _LONGEST_ITEM:
            start, end = words[nouns.start()].start(), words[nouns.end() - 1].end()
            if sentence[start:end].lower() not in lexicons.word_list("vague"):
                yield start, end


def follow_questions(tags: np.ndarray, leaning: np.ndarray, sentences: Sequence[str]) -> None:
    """Give each tag the polarity that was asked for, unless its sentence plainly says otherwise."""
    for i in np.flatnonzero((leaning != NOT_GIVEN) & (leaning != tags["polarity"])):
        if not _says(tags["polarity"][i], sentences[tags["sentence"][i]].lower()):
            tags["polarity"][i], tags["confidence"][i] = leaning[i], ASKED_CONFIDENCE


def _says(polarity: int, sentence: str) -> bool:
    valences = [lexicons.opinion_words().get(word, 0) for word in re.findall(r"\w+", sentence)]
    if polarity == POSITIVE:
        is_praise = _is_clause(sentence) or max(valences, default=0) > _GLOWING
        return is_praise and not _REQUEST.search(sentence)
    is_denied = _is_clause(sentence) and bool(_NEGATION.search(sentence))
    return polarity == NEGATIVE and (is_denied or min(valences, default=0) < -1)


def _is_clause(sentence: str) -> bool:
    return bool(_CLAUSE.search(parts_of_speech.tag(parts_of_speech.TOKEN.findall(sentence))))
