"""What a finder of opinions is, and what a saved model keeps of one."""

from dataclasses import dataclass
from typing import Protocol

from addml.corpus.reviews import Reviews
from addml.opinions.records import Opinions, Search
from addml.opinions.sentiment.model import Sentiment
from addml.pretrained.weights import Weights


@dataclass(frozen=True)
class SavedRules:
    sentiment: Sentiment


@dataclass(frozen=True)
class SavedTagger:
    weights: Weights
    sought: list[str]  # edited phrases that the tagger did not find, and that are searched for


class Finder(Protocol):
    def find(self, reviews: Reviews, search: Search) -> tuple[Opinions, SavedRules | SavedTagger]:
        """The reviews' opinions, and what it takes to read later reviews in the same way."""
