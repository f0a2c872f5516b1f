"""Opinions from the tagger: those that it finds, and its judgement of phrases that others chose."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from addml.corpus.ratings import NEUTRAL, NOT_GIVEN
from addml.corpus.reviews import Reviews
from addml.opinions import lexicons
from addml.opinions.given import read_given
from addml.opinions.inflection import fold_inflections
from addml.opinions.language import note_foreign
from addml.opinions.listed import PhraseList
from addml.opinions.records import Opinions, Search, collect_mentions, nothing_found
from addml.progress import log
from addml.tagger.collecting import Collector
from addml.tagger.reading import Tagger
from addml.tagger.sentences import Corpus, split_reviews
from addml.tagger.tags import overlapping, spans_of, tag_table
from addml.tagger.words import repair

# How likely "neutral" must be. People mostly mark phrases that carry an opinion, whereas many uses
# of a listed phrase only mention it.
_NEUTRAL_IF_GIVEN, _NEUTRAL_IF_LISTED = 0.97, 0.6


@dataclass
class TaggerFinder:
    """Reads one input. Searching it again reads only the sentences of phrases that are added."""

    reviews: Reviews
    tagger: Tagger
    budget: int = 0  # the most distinct sentences; 0 for no limit
    seed: int = 0
    english_only: bool = True
    sought: list[str] | None = None  # wanted phrases that it does not find by itself
    _first: tuple[Corpus, np.ndarray, list[str]] | None = field(default=None, init=False)
    _judged: np.ndarray | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self._collector = Collector(self.tagger)

    def find(self, search: Search) -> Opinions:
        """The input's own mentions; else every use of the listed phrases; else the tagger's."""
        if self.reviews.given:
            return self._given(search)
        corpus, tags, notes = self._first = self._first or self._read(search.listed)
        if self.sought is None and search.also and not search.listed:
            self.sought = _not_found(search.also, tags, corpus)
        if self.sought:
            more = self._uses(PhraseList(map(repair, self.sought), fold_inflections), corpus)
            tags = np.concatenate([tags[~overlapping(tags, more)], more])
            tags = tags[np.lexsort((tags["start"], tags["sentence"]))]
        if not len(tags):
            raise nothing_found(self.reviews, search)

        which, use = corpus.spread(tags["sentence"])
        tags, row = tags[which], corpus.row[use]
        _lean(tags, corpus.leaning[use], corpus.sentences)
        spans = spans_of(tags, corpus.sentences)
        mentions = collect_mentions(
            self.reviews, corpus.texts, spans, row, notes, search, fold_inflections
        )
        return self._collector.opinions(replace(mentions, unread=corpus.unread), tags)

    def _read(self, listed: list[str] | None) -> tuple[Corpus, np.ndarray, list[str]]:
        """The distinct sentences, their tags, and notes."""
        corpus = split_reviews(self.reviews, self.english_only and not listed)
        corpus, notes = corpus.within(self.budget, self.seed)
        log.info("Reading %s distinct sentences", f"{len(corpus.sentences):,}")
        if listed:
            phrases = PhraseList(map(repair, listed), fold_inflections)
            tags = self._uses(phrases, corpus)
            return corpus, tags, notes + phrases.note_unmet(_phrases(tags, corpus))
        tags = self._collector.find(corpus.sentences)
        with_phrases = len(np.unique(corpus.row[corpus.spread(tags["sentence"])[1]]))
        read_share = 1 - len(corpus.unread) / len(corpus.texts)
        notes += note_foreign(corpus.foreign, round(with_phrases / read_share), len(corpus.texts))
        return corpus, tags, notes

    def _uses(self, phrases: PhraseList, corpus: Corpus) -> np.ndarray:
        numbered = enumerate(corpus.sentences)
        places = tag_table((n, place) for n, text in numbered for place in phrases.find(text))
        return _neutral_above(_NEUTRAL_IF_LISTED, self._collector.judge(corpus.sentences, places))

    def _given(self, search: Search) -> Opinions:
        """A polarity that the input gives wins."""
        mentions = read_given(self.reviews, search)
        if self._judged is None:  # every search gives the same spans
            self._judged = self._collector.judge_spans(mentions.spans)
        tags = _neutral_above(_NEUTRAL_IF_GIVEN, self._judged.copy())
        polarity = self.reviews.rows.polarity[mentions.row]
        is_given = polarity != NOT_GIVEN
        tags["polarity"][is_given], tags["confidence"][is_given] = polarity[is_given], 1
        return self._collector.opinions(mentions, tags)


def _neutral_above(least: float, tags: np.ndarray) -> np.ndarray:
    is_neutral = tags["neutral"] > least
    tags["polarity"][is_neutral] = NEUTRAL
    tags["confidence"][is_neutral] = tags["neutral"][is_neutral]
    return tags


def _phrases(tags: np.ndarray, corpus: Corpus) -> set[str]:
    return {text[start:end].lower() for text, start, end in spans_of(tags, corpus.sentences)}


def _not_found(wanted: Collection[str], tags: np.ndarray, corpus: Corpus) -> list[str]:
    found = set(map(fold_inflections, _phrases(tags, corpus)))
    return [phrase for phrase in wanted if fold_inflections(phrase) not in found]


def _lean(tags: np.ndarray, leaning: np.ndarray, sentences: Sequence[str]) -> None:
    """Under "cons", a bare "the breakfast" is a complaint. Words of its own may say otherwise."""
    for i in np.flatnonzero((leaning != NOT_GIVEN) & (leaning != tags["polarity"])):
        if not _has_word_of(tags["polarity"][i], sentences[tags["sentence"][i]]):
            tags["polarity"][i] = leaning[i]


def _has_word_of(polarity: int, sentence: str) -> bool:
    valences = map(lexicons.opinion_words().get, re.findall(r"\w+", sentence.lower()))
    return any(valence * (polarity - NEUTRAL) > 1 for valence in filter(None, valences))
