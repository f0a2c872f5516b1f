"""Opinions from the rules and the linear sentiment model."""

from dataclasses import dataclass

import numpy as np

from addml.corpus.reviews import Reviews
from addml.encoder.encoding import Encoder
from addml.opinions.finder import SavedRules
from addml.opinions.given import read_given
from addml.opinions.records import Mentions, Opinions, Search
from addml.opinions.rules.mentions import choose_mentions
from addml.opinions.rules.scanning import scan_reviews
from addml.opinions.sentiment.model import Sentiment, judge
from addml.opinions.sentiment.teaching import teach
from addml.progress import log


@dataclass(frozen=True)
class RuleFinder:
    """Finds noun phrases, or the listed ones, and judges them by the words nearby."""

    encoder: Encoder | None = None  # helps to teach the sentiment model
    seed: int = 0
    sentiment: Sentiment | None = None  # a model that was taught before

    def find(self, reviews: Reviews, search: Search) -> tuple[Opinions, SavedRules]:
        mentions = self.mentions(reviews, search)
        log.info("Judging sentiment")
        sentiment = self.sentiment or self.teach(mentions)
        return Opinions(mentions, *self.judge(sentiment, mentions)), SavedRules(sentiment)

    def mentions(self, reviews: Reviews, search: Search) -> Mentions:
        """The phrases that the input marks; else those listed; else its aspects."""
        if reviews.given:
            return read_given(reviews, search)
        return choose_mentions(reviews, self.scan(reviews, search.listed), search)

    def scan(self, reviews: Reviews, listed: list[str] | None) -> list[np.ndarray]:
        return scan_reviews(reviews, listed)

    def teach(self, mentions: Mentions) -> Sentiment:
        return teach(mentions, self.encoder, self.seed)

    def judge(self, sentiment: Sentiment, mentions: Mentions) -> tuple[np.ndarray, np.ndarray]:
        return judge(sentiment, mentions)
