"""Opinions from the tagger: those that it finds, and its judgement of phrases that others chose."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from addml.corpus.ratings import NEUTRAL, NOT_GIVEN
from addml.corpus.reviews import Reviews
from addml.opinions import lexicons
from addml.opinions.finder import SavedTagger
from addml.opinions.given import read_given
from addml.opinions.inflection import fold_inflections
from addml.opinions.language import note_foreign
from addml.opinions.listed import PhraseList
from addml.opinions.records import Opinions, Search, collect_mentions, nothing_found, sampling_keys
from addml.opinions.tagger.corpus import Corpus, split_reviews
from addml.opinions.tagger.decoding import find_tags, judge_span
from addml.opinions.tagger.matcher import imitate_polarity, imitate_tagger
from addml.opinions.tagger.scoring import Tagger
from addml.opinions.tagger.tags import joined, overlapping, spans_of, tag_table, unjudged
from addml.opinions.tagger.words import repair, repair_around
from addml.progress import announce, log

# How likely "neutral" must be. People mostly mark phrases that carry an opinion, whereas many uses
# of a listed phrase only mention it.
_NEUTRAL_IF_GIVEN, _NEUTRAL_IF_LISTED = 0.97, 0.6


@dataclass(frozen=True)
class TaggerFinder:
    """Past `budget` distinct sentences, the tagger reads a sample and teaches a matcher."""

    tagger: Tagger
    budget: int = 0  # 0 for no limit
    seed: int = 0
    english_only: bool = True
    sought: list[str] | None = None  # as a saved model has them
    _corpora: dict[tuple[Reviews, bool], Corpus] = field(
        default_factory=dict, init=False, repr=False
    )

    def find(self, reviews: Reviews, search: Search) -> tuple[Opinions, SavedTagger]:
        sought: list[str] = []
        if reviews.given:
            opinions = self._given(reviews, search)
        elif search.listed:
            opinions = self._listed(reviews, search, search.listed)
        else:
            opinions, sought = self._found(reviews, search)
        return opinions, SavedTagger(self.tagger.weights, sought)

    def _given(self, reviews: Reviews, search: Search) -> Opinions:
        """The input's own mentions. A polarity that it gives wins."""
        mentions = read_given(reviews, search)
        polarity = reviews.rows.polarity[mentions.row]
        confidence = np.ones(len(polarity), np.float32)
        lacking = np.flatnonzero(polarity == NOT_GIVEN)
        numbers: dict[str, int] = {}
        repaired = (repair_around(*span) for span in mentions.spans.take(lacking))
        places = unjudged((numbers.setdefault(text, len(numbers)), a, b) for text, a, b in repaired)
        tags, notes = self._judge(places, list(numbers), _NEUTRAL_IF_GIVEN)
        polarity[lacking], confidence[lacking] = tags["polarity"], tags["confidence"]
        return Opinions(
            replace(mentions, notes=mentions.notes + announce(notes)), polarity, confidence
        )

    def _listed(self, reviews: Reviews, search: Search, listed: list[str]) -> Opinions:
        """Every use of the listed phrases."""
        corpus = self._split(reviews, english_only=False)
        phrases = PhraseList(map(repair, listed), fold_inflections)
        places = _places(phrases, corpus.sentences)
        tags, notes = self._judge(places, corpus.sentences, _NEUTRAL_IF_LISTED)
        notes += phrases.note_unmet(_phrases(tags, corpus.sentences))
        return replace(_opinions(reviews, corpus, tags, notes, search), verdict=None)

    def _found(self, reviews: Reviews, search: Search) -> tuple[Opinions, list[str]]:
        """The tagger's own opinions, and every use of the wanted phrases that are none of those."""
        corpus = self._split(reviews, self.english_only)
        tags, notes = self.tag(corpus.sentences)
        with_phrases = len(np.unique(corpus.row[corpus.spread(tags["sentence"])[1]]))
        notes += note_foreign(corpus.foreign, with_phrases, len(reviews.rows.ids))
        sought = _not_found(search.also, tags, corpus) if self.sought is None else self.sought
        if sought:
            places = _places(PhraseList(map(repair, sought), fold_inflections), corpus.sentences)
            more, _ = self._judge(places, corpus.sentences, _NEUTRAL_IF_LISTED)
            tags = joined(tags[~overlapping(tags, more)], more)
        return _opinions(reviews, corpus, tags, notes, search), sought

    def _split(self, reviews: Reviews, english_only: bool) -> Corpus:
        """A fit with edits searches the same reviews twice, and splits them once."""
        key = reviews, english_only
        if key not in self._corpora:
            self._corpora[key] = split_reviews(reviews, english_only)
        return self._corpora[key]

    def tag(self, sentences: Sequence[str]) -> tuple[np.ndarray, list[str]]:
        """The sorted table of the sentences' opinions, and a note if some were only matched."""
        read, notes = self._sample(sentences)
        log.info("Tagging %s sentences", f"{read.sum():,}")
        numbers, threshold = (
            np.flatnonzero(read).tolist(),
            self.tagger.weights.settings["threshold"],
        )
        scores = self.tagger.score([sentences[number] for number in numbers])
        tags = tag_table(
            (number, tag)
            for number, each in zip(numbers, scores, strict=True)
            for tag in find_tags(each, threshold)
        )
        return tags if read.all() else joined(tags, imitate_tagger(tags, sentences, read)), notes

    def _judge(
        self, places: np.ndarray, sentences: Sequence[str], neutral_above: float
    ) -> tuple[np.ndarray, list[str]]:
        """The table of places with each one's polarity, and a note if some were only matched."""
        used = np.unique(places["sentence"])
        read, notes = self._sample([sentences[number] for number in used])
        numbers = used[read].tolist()
        scores = dict(zip(numbers, self.tagger.score([sentences[n] for n in numbers]), strict=True))
        tags, in_sample = places.copy(), np.isin(places["sentence"], numbers)
        tags[in_sample] = tag_table(
            (number, judge_span(scores[number], start, end, neutral_above))
            for number, start, end, *_ in places[in_sample].tolist()
        )
        if not in_sample.all():
            tags[~in_sample] = imitate_polarity(tags[in_sample], places[~in_sample], sentences)
        return tags, notes

    def _sample(self, sentences: Sequence[str]) -> tuple[np.ndarray, list[str]]:
        """[sentences] which the tagger reads, and a note if that is not all."""
        if not self.budget or len(sentences) <= self.budget:
            return np.ones(len(sentences), bool), []
        read = np.zeros(len(sentences), bool)
        read[np.argsort(sampling_keys(sentences, self.seed), kind="stable")[: self.budget]] = True
        note = (
            f"The tagger read a sample of {self.budget:,} of the {len(sentences):,} distinct "
            "sentences, and taught a faster, rougher matcher for the rest. "
            "--read-all tags them all."
        )
        return read, [note]


def _places(phrases: PhraseList, sentences: Sequence[str]) -> np.ndarray:
    return unjudged((i, *place) for i, text in enumerate(sentences) for place in phrases.find(text))


def _phrases(tags: np.ndarray, sentences: Sequence[str]) -> set[str]:
    return {text[start:end].lower() for text, start, end in spans_of(tags, sentences)}


def _not_found(wanted: Collection[str], tags: np.ndarray, corpus: Corpus) -> list[str]:
    found = set(map(fold_inflections, _phrases(tags, corpus.sentences))) if wanted else set()
    return [phrase for phrase in wanted if fold_inflections(phrase) not in found]


def _has_word_of(polarity: int, sentence: str) -> bool:
    valences = map(lexicons.opinion_words().get, re.findall(r"\w+", sentence.lower()))
    return any(valence * (polarity - NEUTRAL) > 1 for valence in filter(None, valences))


def _opinions(
    reviews: Reviews, corpus: Corpus, tags: np.ndarray, notes: list[str], search: Search
) -> Opinions:
    """The sorted tags of distinct sentences, for every use of those sentences."""
    if not len(tags):
        raise nothing_found(reviews, search)
    which, use = corpus.spread(tags["sentence"])
    tags, row, leaning = tags[which], corpus.row[use], corpus.leaning[use]
    # Under "cons", a bare "the breakfast" is a complaint. Words of its own may say otherwise.
    for i in np.flatnonzero((leaning != NOT_GIVEN) & (leaning != tags["polarity"])):
        if not _has_word_of(tags["polarity"][i], corpus.sentences[tags["sentence"][i]]):
            tags["polarity"][i] = leaning[i]
    spans = spans_of(tags, corpus.sentences)
    mentions = collect_mentions(reviews, corpus.texts, spans, row, notes, search, fold_inflections)
    return Opinions(
        mentions, *(tags[name].copy() for name in ("polarity", "confidence", "verdict"))
    )
