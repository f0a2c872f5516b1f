"""Coded sentences as the tagger reads them, whether or not they are in the input."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from addml.corpus.ratings import SENTIMENTS
from addml.corpus.spelling import lookup
from addml.edits.codes import Code, Decision, Spot, by_sentence, decide, sentences_of
from addml.edits.recoding import suitability
from addml.tagger.reading import Tagged, Tagger
from addml.tagger.tags import tag_table
from addml.tagger.words import MOST_WORDS, repair
from addml.topics.coder import Coder
from addml.topics.sample import SURELY_A_VERDICT
from addml.topics.taxonomy import IGNORE
from addml.vectors import unit


class Opinion(NamedTuple):
    spot: Spot
    group: str | None  # None where it is not known, or fits none
    polarity: int
    was: str | None = None  # its group before the codes
    is_confirmed: bool = False  # whether a code says just what was found


class Lesson(NamedTuple):
    """One coded text."""

    sentences: list[str]
    said: list[Opinion]  # what its codes say
    unsaid: list[Opinion]  # what else was found in it


def read_opinions(
    sentences: Sequence[str], tagger: Tagger, coder: Coder | None
) -> tuple[dict[str, list[Opinion]], dict[Spot, np.ndarray]]:
    """Each sentence's opinions, as a run would find and group them; and their topic vectors."""
    distinct = list(dict.fromkeys(sentences))
    found: dict[str, list[Opinion]] = {sentence: [] for sentence in distinct}
    vectors, pinned = {}, lookup(coder.pinned if coder else {})
    for tags, topics, _, _ in (block for block in tagger.read(distinct) if len(block.tags)):
        groups = coder.nearest(topics) if coder else np.full(len(tags), None)
        if coder and coder.root and not coder.least_chance:
            groups[tags["verdict"] > SURELY_A_VERDICT] = coder.root
        for tag, vector, nearest in zip(tags, unit(topics), groups, strict=True):
            text, start, end = spot = Spot(
                distinct[tag["sentence"]], int(tag["start"]), int(tag["end"])
            )
            group = pinned(text[start:end].lower()) or nearest
            found[text].append(Opinion(spot, group, int(tag["polarity"]), group))
            vectors[spot] = vector
    return found, vectors


def read_spots(spots: Sequence[Spot], tagger: Tagger) -> Tagged:
    """What the tagger says of each spot, in their order."""
    numbers: dict[str, int] = {}
    places = tag_table((numbers.setdefault(text, len(numbers)), (a, b)) for text, a, b in spots)
    order = np.argsort(places["sentence"], kind="stable")
    blocks = tagger.read(list(numbers), places[order])
    tags, topics, issues, urgency = map(np.concatenate, zip(*blocks, strict=True))
    back = np.argsort(order)
    return Tagged(tags[back], topics[back], issues[back], urgency)


def read_lessons(codes: Sequence[Code], tagger: Tagger, coder: Coder | None) -> list[Lesson]:
    """A lesson for each text that the codes speak of."""
    texts = list(by_sentence(codes).values())
    parts = [sentences_of(repair(own[0].sentence)) for own in texts]
    opinions, vectors = read_opinions(list(chain(*parts)), tagger, coder)
    groups = sorted({code.group for code in codes})
    meanings = dict(zip(groups, tagger.embed([name or "." for name in groups]), strict=True))

    def decided(own: list[Code], sentences: list[str]) -> tuple[list[Opinion], list[Decision]]:
        found = [each for sentence in dict.fromkeys(sentences) for each in opinions[sentence]]

        def fit(i: int, code: Code) -> float:
            likeness = float(vectors[found[i].spot] @ meanings[code.group])
            return suitability(code, found[i].group, found[i].polarity, likeness)

        return found, decide(own, sentences, [each.spot for each in found], fit)

    outcomes = list(map(decided, texts, parts))
    added = [x.spot for _, decisions in outcomes for x in decisions if x.found is None]
    judged = (
        dict(zip(added, read_spots(added, tagger).tags["polarity"].tolist(), strict=True))
        if added
        else {}
    )
    lessons = []
    for sentences, (found, decisions) in zip(parts, outcomes, strict=True):
        spoken_of = {decision.found for decision in decisions}
        unsaid = [each for i, each in enumerate(found) if i not in spoken_of]
        lessons.append(Lesson(sentences, list(_said(decisions, found, judged)), unsaid))
    return lessons


def _said(
    decisions: list[Decision], found: list[Opinion], judged: dict[Spot, int]
) -> Iterator[Opinion]:
    """A struck opinion has the group IGNORE."""
    for code, spot, position, is_sure in decisions:
        before = Opinion(spot, None, judged[spot]) if position is None else found[position]
        is_short = len(spot.sentence[spot.start : spot.end].split()) <= MOST_WORDS
        group = (code.group or before.group) if is_sure or code.group == IGNORE else None
        polarity = SENTIMENTS.index(code.sentiment) if code.sentiment else before.polarity
        is_confirmed = (group, polarity) == (before.group, before.polarity)
        yield Opinion(
            spot if is_short else before.spot, group, polarity, before.group, is_confirmed
        )
