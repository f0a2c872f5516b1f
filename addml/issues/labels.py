"""An issue's label and its quote, from among its own mentions.

The weights follow a model's ratings of candidate labels on twelve training domains.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from addml.arrays import ranks
from addml.corpus.ratings import NEGATIVE, NEUTRAL
from addml.corpus.spelling import UNSPACED
from addml.issues.statements import NOT, clause, telling_words, wordings, words_of
from addml.opinions import lexicons, parts_of_speech
from addml.opinions.records import Opinions
from addml.reusable import reusable
from addml.tagger.reading import Tagger
from addml.vectors import unit

_MENTIONS_READ = 150  # the best fitting
_OFFERS = 12
_COMMON = 0.1  # the share of them that use a word
_FEWEST_WORDS, _IDEAL_WORDS, _MOST_WORDS = 2, 6, 14
_MOST_CHARACTERS = 90
_QUOTE_LENGTH = 70
_DEPENDENT = frozenset(
    """when if as because which while after before since until unless to for with of in on at by
    from about even especially like than where who whether or nor how what what's why let""".split()
)
_NO_SUBJECT = frozenset("is are was were has have had am been get got".split())
_FAULT = re.compile(r"\b(?:too|only|over|under|wish|please|should|needs?|lacks?|more|less)\b")
_ONE_CASE = re.compile(r"\d|\b(?:s?he|hi[ms]|her|also|either|again|same|then|that|those)\b")
_CAPITAL_INSIDE = re.compile(r" (?!I\b)[A-Z]")  # a name, or shouting
_UNSPACED_WORD = re.compile(f"[{UNSPACED}]{{1,2}}")


@dataclass(frozen=True)
class Evidence:
    """What is known of each mention."""

    opinions: Opinions
    fit: np.ndarray  # [mentions] the cosine with its issue's centre
    is_alone: np.ndarray  # [mentions] whether its sentence has no other phrase
    sureness: np.ndarray  # [mentions] its confidence, and whether its review's rating bears it out

    @classmethod
    def of(cls, opinions: Opinions) -> Self:
        """With no fit yet."""
        mentions, spans = opinions.mentions, opinions.mentions.spans
        sentences = np.unique(np.column_stack([spans.sentence, spans.start]), axis=0)[:, 0]
        is_alone = np.bincount(sentences)[spans.sentence] == 1
        ratings = mentions.rows.ratings[mentions.row]
        rated, leaning = np.isfinite(ratings), np.zeros(len(spans))
        if rated.any():  # from -1 to 1
            leaning[rated] = 2 * (ranks(ratings[rated]) - 0.5) / rated.sum() - 1
        sureness = opinions.confidence + leaning * (opinions.polarity - NEUTRAL) / 2
        return cls(opinions, np.zeros(len(spans), np.float32), is_alone, sureness)

    def offers(self, mentions: np.ndarray) -> dict[str, float]:
        """The few wordings that could best head these mentions, each with its worth."""
        merit = self.fit[mentions] + self.sureness[mentions] / 2
        order = np.argsort(-merit, kind="stable")[:_MENTIONS_READ]
        read = mentions[order]
        spans = list(self.opinions.mentions.spans.take(read))
        best = _best_wordings(
            spans, merit[order], self.opinions.polarity[read], self.is_alone[read]
        )
        return {
            _as_label(list(wordings(*spans[int(mention)]))[int(number)][0]): worth
            for mention, number, worth in best.tolist()
        }

    def quote(self, mentions: np.ndarray) -> int:
        """A sure mention that is on the point, in a sentence of a readable length."""
        spans = self.opinions.mentions.spans
        lengths = np.array([len(spans.sentences[i]) for i in spans.sentence[mentions]])
        merit = 2 * self.fit[mentions] + self.sureness[mentions]
        merit += self.is_alone[mentions] / 10 - np.abs(np.log(lengths / _QUOTE_LENGTH)) / 4
        return int(mentions[merit.argmax()])


@reusable
def _best_wordings(
    spans: list[tuple[str, int, int]], merit: np.ndarray, polarity: np.ndarray, is_alone: np.ndarray
) -> np.ndarray:
    """[offers, 3] a position in `spans`, one among that span's `wordings`, and its worth.

    A good one is whole and short, is surely of their polarity, and uses the words that the others
    use.
    """
    uses = Counter(word for span in spans for word in telling_words(span[0][clause(*span)]))
    shares = {word: (count - 0.5) / len(spans) for word, count in uses.items()}
    offers: dict[str, tuple[float, int, int]] = {}
    for i, span in enumerate(spans):
        for number, label, form in _whole_wordings(span, polarity[i], is_alone[i]):
            worth = 0.8 * merit[i] + form + _agreement(telling_words(label), shares)
            offers[label] = max((worth, i, number), offers.get(label, (worth, i, number)))
    best = sorted(offers, key=lambda label: (-offers[label][0], label))[:_OFFERS]
    return np.array([(i, number, worth) for worth, i, number in map(offers.__getitem__, best)])


def _whole_wordings(
    span: tuple[str, int, int], polarity: int, is_alone: bool
) -> Iterator[tuple[int, str, float]]:
    """The `wordings` that can stand alone: the position, label and form of each."""
    is_english = parts_of_speech.is_english(words_of(span[0]))
    for number, (text, is_whole) in enumerate(wordings(*span)):
        words = words_of(_UNSPACED_WORD.sub(r" \g<0> ", text))
        if not _FEWEST_WORDS - is_whole <= len(words) <= _MOST_WORDS:
            continue
        if len(text) > _MOST_CHARACTERS or (is_english and _is_fragment(words)):
            continue
        form = 0.15 * (is_whole and is_alone) + 0.15 * _shows(polarity, words)
        form -= 0.04 * max(len(words) - _IDEAL_WORDS, 0) + 0.1 * (len(words) < 3)
        form += 0.4 * ("too" in words[:-1]) - 0.4 * (words[0] in _NO_SUBJECT)
        form -= 0.2 * (is_english and _is_misspelt(words))
        form -= 0.3 * (not lexicons.word_list("verdicts").isdisjoint(words))
        form -= 0.15 * bool(_ONE_CASE.search(text.lower()))
        form -= 0.1 * (is_english and bool(_CAPITAL_INSIDE.search(_as_label(text))))
        yield number, _as_label(text), form


def _as_label(text: str) -> str:
    text = text.lower() if text.isupper() else text
    return text[0].upper() + text[1:]


def read_alone(
    offers: list[dict[str, float]], polarity: int, is_wish: bool, tagger: Tagger
) -> list[dict[str, float]]:
    """Each cluster's offers, judged as a reader meets a label: with no sentence around it.

    One in which the tagger finds no opinion of this polarity, or one of another, is dropped. The
    others gain by saying what their rivals say, and lose by sounding like a story or a verdict.
    """
    texts = list(dict.fromkeys(text for worths in offers for text in worths))
    found = np.concatenate([block.tags for block in tagger.read(texts)])
    is_right = found["polarity"] == polarity
    right = np.setdiff1d(found["sentence"][is_right], found["sentence"][~is_right])
    if not (number := {texts[n]: i for i, n in enumerate(right)}):
        return [{} for _ in offers]

    tags, _, issues, _ = tagger.read_whole(list(number))
    vectors, is_other_kind = unit(issues), np.abs(tags["wish"] - is_wish) * (polarity == NEGATIVE)
    faults = 1.4 * tags["neutral"] + 0.7 * is_other_kind + 0.4 * tags["verdict"]
    judged = []
    for worths in offers:
        own = {text: number[text] for text in worths if text in number}
        centre = unit(vectors[list(own.values())].sum(axis=0))
        merits = 3 * vectors @ centre - faults
        judged.append({text: worths[text] + float(merits[i]) for text, i in own.items()})
    return judged


def _agreement(words: frozenset[str], shares: dict[str, float]) -> float:
    """A wording gains by the common words of its issue, and loses by each that few others use."""
    own = np.array([shares.get(word, 0) for word in words])
    commonest = sorted(shares.values(), reverse=True)[:4] or [1]
    recall, strays = min(own.sum() / sum(commonest), 1), (1 - own / _COMMON).clip(0).sum()
    unlike = abs((NOT in words) - shares.get(NOT, 0))  # "isn't loud", where the others say "loud"
    return float(0.6 * recall - 0.08 * strays - 0.3 * unlike)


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
