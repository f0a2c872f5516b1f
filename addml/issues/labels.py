"""An issue's label and its quote, from among its own mentions."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from addml.corpus.ratings import NEGATIVE, NEUTRAL
from addml.corpus.spelling import UNSPACED
from addml.issues.statements import NOT, clause, telling_words, wordings, words_of
from addml.opinions import lexicons, parts_of_speech
from addml.opinions.records import Opinions

_MENTIONS_READ = 150  # the best fitting
_FEWEST_WORDS, _IDEAL_WORDS, _MOST_WORDS = 2, 6, 14
_MOST_CHARACTERS = 90
_QUOTE_LENGTH = 70
_DEPENDENT = frozenset(
    """when if as because which while after before since until unless to for with of in on at by
    from about even especially like than where who whether or nor how what why let""".split()
)
_FAULT = re.compile(r"\b(?:too|only|over|under|wish|please|should|needs?|lacks?|more|less)\b")
_UNSPACED_WORD = re.compile(f"[{UNSPACED}]{{1,2}}")


@dataclass(frozen=True)
class Evidence:
    """What is known of each mention."""

    opinions: Opinions
    fit: np.ndarray  # [mentions] the cosine with its issue's centre
    is_alone: np.ndarray  # [mentions] whether its sentence has no other phrase

    def labels(self, mentions: np.ndarray) -> list[str]:
        """The wordings that could head these mentions, the best first.

        A good one is whole and short, is surely of their polarity, and uses the words that the
        others use.
        """
        merit = self.fit[mentions] + self.opinions.confidence[mentions] / 2
        order = np.argsort(-merit, kind="stable")[:_MENTIONS_READ]
        spans = list(self.opinions.mentions.spans.take(mentions[order]))
        uses = Counter(w for span in spans for w in telling_words(span[0][clause(*span)]))
        shares = {word: count / len(spans) for word, count in uses.items()}
        offers: dict[str, float] = {}
        for mention, own, span in zip(mentions[order], merit[order], spans, strict=True):
            for text, form in self._whole_wordings(mention, *span):
                worth = own + form + _agreement(telling_words(text), shares)
                offers[text] = max(worth, offers.get(text, worth))
        return sorted(offers, key=lambda text: (-offers[text], text))

    def quote(self, mentions: np.ndarray) -> int:
        """A sure mention that is on the point, in a sentence of a readable length."""
        spans = self.opinions.mentions.spans
        lengths = np.array([len(spans.sentences[i]) for i in spans.sentence[mentions]])
        merit = 2 * self.fit[mentions] + self.opinions.confidence[mentions]
        merit += self.is_alone[mentions] / 10 - np.abs(np.log(lengths / _QUOTE_LENGTH)) / 4
        return int(mentions[merit.argmax()])

    def _whole_wordings(
        self, mention: int, sentence: str, start: int, end: int
    ) -> Iterator[tuple[str, float]]:
        """Those of one mention that can stand alone, each with how good its form is."""
        polarity = self.opinions.polarity[mention]
        is_english = parts_of_speech.is_english(words_of(sentence))
        is_noun = parts_of_speech.tag(words_of(sentence[start:end])).endswith("N")
        for text, is_whole in wordings(sentence, start, end):
            words = words_of(_UNSPACED_WORD.sub(r" \g<0> ", text))
            if not _FEWEST_WORDS - is_whole <= len(words) <= _MOST_WORDS:
                continue
            if len(text) > _MOST_CHARACTERS or (is_english and _is_fragment(words)):
                continue
            is_sure = is_whole and self.is_alone[mention]
            is_shown = not is_noun or _shows(polarity, words)
            form = 0.15 * is_sure + 0.15 * (is_shown or is_sure)
            form -= 0.04 * max(len(words) - _IDEAL_WORDS, 0) + 0.1 * (len(words) < 3)
            form -= 0.2 * (is_english and _is_misspelt(words))
            text = text.lower() if text.isupper() else text
            yield text[0].upper() + text[1:], form


def _agreement(words: frozenset[str], shares: dict[str, float]) -> float:
    """How far a wording's words are common in its issue, and are all of the common ones."""
    own = [shares.get(word, 0) for word in words] or [0]
    commonest = sorted(shares.values(), reverse=True)[:4] or [1]
    precision, recall = np.mean(own) / commonest[0], min(sum(own) / sum(commonest), 1)
    return float(0.3 * precision + 0.5 * recall)


def _is_fragment(words: list[str]) -> bool:
    dangling = lexicons.word_list("linking") | lexicons.word_list("leading")
    return words[0] in _DEPENDENT or words[-1] in dangling | (_DEPENDENT - {"on", "in", "with"})


def _shows(polarity: int, words: list[str]) -> bool:
    """Whether the words themselves lean that way."""
    valence = sum(lexicons.opinion_words().get(word, 0) for word in words)
    text = " ".join(words)
    if polarity == NEGATIVE and (NOT in telling_words(text) or _FAULT.search(text)):
        return True
    return valence * (polarity - NEUTRAL) > 0


def _is_misspelt(words: list[str]) -> bool:
    known = lexicons.parts_of_speech()
    return any(word.isalpha() and len(word) > 1 and word not in known for word in words)
