"""Opinions from the tagger: those that it finds, and its judgement of phrases that others chose."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np

from addml.corpus.ratings import NEUTRAL, NOT_GIVEN
from addml.corpus.reviews import Reviews
from addml.opinions.given import read_given
from addml.opinions.inflection import fold_inflections
from addml.opinions.language import note_foreign
from addml.opinions.listed import PhraseList
from addml.opinions.records import Mentions, Opinions, Search, collect_mentions, nothing_found
from addml.progress import log
from addml.tagger.answers import ASKED_CONFIDENCE, bare_nouns, follow_questions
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
        collector = self._collector
        corpus, tags, notes = self._first = self._first or self._read(search.listed)
        if self.sought is None and search.also and not search.listed:
            self.sought = _not_found(search.also, tags, corpus)
        if self.sought:
            places = _places(PhraseList(map(repair, self.sought), fold_inflections), corpus)
            more = _neutral_above(_NEUTRAL_IF_LISTED, collector.judge(corpus.sentences, places))
            tags = _joined(tags[~overlapping(tags, more)], more)
        if not len(tags):
            raise nothing_found(self.reviews, search)

        which, use = corpus.spread(tags["sentence"])
        kept = ~tags["bare"][which] | (corpus.leaning[use] != NOT_GIVEN)
        tags, use = tags[which[kept]], use[kept]
        row = corpus.row[use]
        follow_questions(tags, corpus.leaning[use], corpus.sentences)
        collector.never_praise_urgent(tags, corpus.sentences)
        spans = spans_of(tags, corpus.sentences)
        mentions = collect_mentions(
            self.reviews, corpus.texts, spans, row, notes, search, fold_inflections
        )
        opinions = collector.opinions(
            replace(mentions, unread=np.union1d(corpus.unread, corpus.foreign).astype(int)), tags
        )
        urgent = collector.urgent(corpus.sentences, corpus.sentence, corpus.row)
        return replace(opinions, urgent=urgent)

    def judged(self, mentions: Mentions) -> Opinions:
        """Mentions that someone else chose, with vectors beside those of the found ones."""
        return self._collector.opinions(mentions, self._collector.judge_spans(mentions.spans))

    def _read(self, listed: list[str] | None) -> tuple[Corpus, np.ndarray, list[str]]:
        """The distinct sentences, their tags, and notes."""
        corpus = split_reviews(self.reviews, self.english_only and not listed)
        corpus, notes = corpus.within(self.budget, self.seed)
        log.info("Reading %s distinct sentences", f"{len(corpus.sentences):,}")
        if listed:
            phrases = PhraseList(map(repair, listed), fold_inflections)
            tags = self._collector.judge_all(corpus.sentences, _places(phrases, corpus))
            tags = _neutral_above(_NEUTRAL_IF_LISTED, tags)
            return corpus, tags, notes + phrases.note_unmet(_phrases(tags, corpus))
        tags = self._collector.find(corpus.sentences)
        tags = _joined(tags, self._bare_answers(corpus, tags))
        with_phrases = len(np.unique(corpus.row[corpus.spread(tags["sentence"])[1]]))
        read_share = 1 - len(corpus.unread) / len(corpus.texts)
        notes += note_foreign(
            [self.reviews.rows.ids[row] for row in corpus.foreign],
            round(with_phrases / read_share),
            len(corpus.texts),
        )
        return corpus, tags, notes

    def _bare_answers(self, corpus: Corpus, tags: np.ndarray) -> np.ndarray:
        """Tags for the nouns of short answers in which the tagger saw no opinion."""
        answers = np.unique(corpus.sentence[corpus.leaning != NOT_GIVEN]).tolist()
        places = tag_table((n, place) for n in answers for place in bare_nouns(corpus.sentences[n]))
        bare = self._collector.judge(corpus.sentences, places[~overlapping(places, tags)])
        bare["bare"], bare["confidence"], bare["verdict"] = True, ASKED_CONFIDENCE, 0
        return bare

    def _given(self, search: Search) -> Opinions:
        """A polarity that the input gives wins."""
        mentions = read_given(self.reviews, search)
        if self._judged is None:  # every search gives the same spans
            self._judged = self._collector.judge_spans(mentions.spans)
        tags = _neutral_above(_NEUTRAL_IF_GIVEN, self._judged.copy())
        sentences = list(map(repair, mentions.spans.sentences))
        tags["sentence"] = mentions.spans.sentence
        self._collector.never_praise_urgent(tags, sentences)
        polarity = self.reviews.rows.polarity[mentions.row]
        is_given = polarity != NOT_GIVEN
        tags["polarity"][is_given], tags["confidence"][is_given] = polarity[is_given], 1
        review = mentions.rows.review
        first_row = np.unique(review, return_index=True)[1][review[mentions.row]]
        urgent = self._collector.urgent(sentences, mentions.spans.sentence, first_row)
        return replace(self._collector.opinions(mentions, tags), urgent=urgent)


def _places(phrases: PhraseList, corpus: Corpus) -> np.ndarray:
    numbered = enumerate(corpus.sentences)
    return tag_table((n, place) for n, text in numbered for place in phrases.find(text))


def _joined(tags: np.ndarray, more: np.ndarray) -> np.ndarray:
    both = np.concatenate([tags, more])
    return both[np.lexsort((both["start"], both["sentence"]))]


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
