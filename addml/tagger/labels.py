"""Labelled sentences, which the tagger learns from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from addml.tagger.words import Place

OVERALL = "overall"
"""The topic of a verdict on the thing as a whole."""


@dataclass(frozen=True)
class Label:
    """One opinion."""

    phrase: Place | None  # the words that tell its topic
    also: Place | None  # other words of it: the cue that judges a noun, or the noun of a cue
    topic: str  # empty where the source has no topics
    polarity: int  # a position in SENTIMENTS
    wish: bool | None = None  # None where the source does not say
    issue: str = ""


@dataclass(frozen=True)
class Sentence:
    text: str
    labels: tuple[Label, ...]
    complete: bool = True  # whether opinions with no noun were labelled too
    urgent: str | None = None  # one of URGENT_KINDS; empty for none; None where nobody looked


@dataclass(frozen=True)
class Domain:
    """The labelled sentences of one kind of product or service."""

    name: str
    sentences: list[Sentence]
    exact: bool = True  # whether each opinion has one short span, as the tagger should find it


def run_together(sentences: Sequence[Sentence]) -> Sentence:
    """Sentences as a hasty reviewer types them, with no full stop between."""
    text, labels = "", []

    def moved(place: Place | None) -> Place | None:
        return place and (place[0] + len(text), place[1] + len(text))

    for sentence in sentences:
        labels += [replace(x, phrase=moved(x.phrase), also=moved(x.also)) for x in sentence.labels]
        text += sentence.text.rstrip(".!?… ") + " "
    return Sentence(text.rstrip(), tuple(labels), all(s.complete for s in sentences))
