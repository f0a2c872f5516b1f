"""Each group's name: one of its own phrases, or a known name that its mentions bear out."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np

from addml.opinions import lexicons, parts_of_speech
from addml.opinions.inflection import fold_inflections
from addml.opinions.points import Points
from addml.opinions.records import Mentions
from addml.topics.sample import Sample
from addml.topics.settings import TopicSettings
from addml.topics.taxonomy import unused
from addml.topics.vocabulary import Usage, Vocabulary, load_vocabulary, trade_names
from addml.vectors import mean_by, unit

_OWN_CANDIDATES = 12
_NOUN_PHRASE = re.compile(r"((JJ|VBG|NNS?) ){0,2}NNS?")  # in Penn tags
_MENTIONS_SEARCHED, _COMMONEST = 50_000, 60
_NAMED_IF_CAPITALISED = 0.3  # of its uses inside a sentence
_LEAST_ARTICLED = 5  # uses


@dataclass(frozen=True)
class Namer:
    """Names groups of one input's points."""

    settings: TopicSettings
    vocabulary: Vocabulary | None = None  # only a pretrained space knows where its names lie
    proper_names: Collection[str] = ()
    nouns: Collection[str] = ()

    @classmethod
    def of(cls, mentions: Mentions, points: Points, settings: TopicSettings) -> Self:
        vocabulary = load_vocabulary(points.embed) if points.pretrained else None
        return cls(settings, vocabulary, *_kinds_of_phrase(mentions))

    def name(self, sample: Sample, labels: np.ndarray, reserved: Collection[str] = ()) -> list[str]:
        """Unique names for the groups from 0 up. The best fitting group has the first choice."""
        groups = [sample.take(labels == group) for group in range(labels.max() + 1)]
        commonest = [
            text for text, _ in sample.take(labels >= 0).phrase_counts().most_common(_COMMONEST)
        ]
        # Only a group's own words can bear out a known name, and those names are English.
        is_english = self.vocabulary and parts_of_speech.is_english(" ".join(commonest).split())
        merits = self._merits(groups) if is_english else map(_own_merits, groups)
        offers = [
            (-merit, number, " ".join(name.split()))
            for number, own in enumerate(merits)
            for name, merit in own.items()
        ]
        chosen: dict[int, str] = {}
        taken = set(map(fold_inflections, reserved))
        for _, number, name in sorted(offers):
            if number not in chosen and fold_inflections(name) not in taken:
                chosen[number] = name
                taken.add(fold_inflections(name))
        spelled = {name.lower() for name in [*reserved, *chosen.values()]}
        for _, number, name in sorted(offers):
            if number not in chosen:  # every name that fits it is taken
                chosen[number] = unused([name], spelled)
        return [chosen[number] for number in range(len(groups))]

    def _merits(self, groups: list[Sample]) -> Iterator[dict[str, float]]:
        """A name is good if it lies near the group's centre, and if the mentions use its words."""
        assert self.vocabulary is not None
        vocabulary, settings = self.vocabulary, self.settings
        offers = list(map(self._offers, groups))
        vector_of = dict(zip(vocabulary.names, vocabulary.vectors, strict=True))
        if others := sorted(set().union(*offers) - set(vector_of)):
            vector_of |= zip(others, vocabulary.centred(vocabulary.embed(others)), strict=True)
        for group, own in zip(groups, offers, strict=True):
            meanings = vocabulary.centred(group.meanings)
            (centre,) = group.centres(meanings, np.zeros(len(group), int))
            cosines = {name: vector_of[name] @ centre for name in own}
            is_far = {name for name in own if cosines[name] < settings.least_unsaid_fit}
            yield {
                name: cosines[name] + worth - settings.last_resort * (name in is_far and not said)
                for name, (worth, said) in own.items()
            }

    def _offers(self, group: Sample) -> dict[str, tuple[float, bool]]:
        """The names that a group could have: what each one's words are worth, and if it is said."""
        assert self.vocabulary is not None
        vocabulary, settings, counts = self.vocabulary, self.settings, group.phrase_counts()
        coverage = Usage.of(counts).coverage
        commonest = [phrase for phrase, _ in counts.most_common(_OWN_CANDIDATES)]
        words = {word for phrase in commonest for word in phrase.split()}
        own = dict.fromkeys({commonest[0]} - set(self.proper_names), settings.last_resort) | {
            text: settings.own_handicap
            for text in {*commonest, *words} - set(self.proper_names)
            if is_plain_noun_phrase(text, self.nouns)
        }
        general = compress(vocabulary.names, vocabulary.is_general)
        handicaps = dict.fromkeys(general, settings.unused_handicap) | own
        for name in (*vocabulary.names, *trade_names()):
            if coverage(name) >= settings.least_coverage:
                handicaps[name] = 0
        return {
            name: (
                settings.coverage_weight * coverage(name) - handicap,
                name in own or coverage(name) >= settings.said_coverage,
            )
            for name, handicap in handicaps.items()
        }


def is_plain_noun_phrase(text: str, nouns: Collection[str] = ()) -> bool:
    """Whether it is no brand, model number, misspelling or verdict."""
    words = text.split()
    vague = lexicons.word_list("vague") | {"work"}  # as in "works well"
    tags = " ".join(lexicons.parts_of_speech().get(word, "unknown") for word in words)
    return (
        all(word.isalpha() for word in words)
        and (text in nouns or bool(_NOUN_PHRASE.fullmatch(tags)))
        and not all({word, word.removesuffix("s")} & vague for word in words)
        and not any(abs(lexicons.opinion_words().get(word, 0)) > 1.5 for word in words)
    )


def _own_merits(group: Sample) -> dict[str, float]:
    """In any language: a phrase is a good name if it is frequent and central."""
    texts, phrase = np.unique(group.texts, return_inverse=True)
    x = unit(mean_by(phrase, unit(group.vectors)))
    size = np.sqrt(np.bincount(phrase, group.counts))
    merits = size * np.maximum(x @ unit(size @ x), 0.01)
    return {texts[i]: merits[i] for i in np.argsort(-merits, kind="stable")[:_OWN_CANDIDATES]}


def _kinds_of_phrase(mentions: Mentions) -> tuple[set[str], set[str]]:
    """Proper names, and nouns, as the word before a phrase tells them.

    A name often has a capital where that word has none. A noun often follows an article, which
    tells more than a word list does of "zoom" or "autofocus".
    """
    step = len(mentions.phrase) // _MENTIONS_SEARCHED + 1
    inside, capitalised, articled = np.zeros((3, len(mentions.phrases)))
    spans = mentions.spans.take(slice(None, None, step))
    for phrase, (text, start, end) in zip(mentions.phrase[::step], spans, strict=True):
        before = "".join(text[max(start - 20, 0) : start].split()[-1:])
        articled[phrase] += before.lower() in ("the", "a", "an", "my")
        if before.isalpha() and before.islower():
            inside[phrase] += 1
            capitalised[phrase] += not text[start:end].islower()
    names = np.flatnonzero(capitalised > _NAMED_IF_CAPITALISED * inside)
    nouns = np.flatnonzero(articled >= np.maximum(mentions.counts / step / 2, _LEAST_ARTICLED))
    return {mentions.phrases[i] for i in names}, {mentions.phrases[i] for i in nouns}
