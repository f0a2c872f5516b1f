"""Opinions from the rules and the linear sentiment model."""

from dataclasses import dataclass

import numpy as np

from addml.corpus.reviews import Reviews
from addml.encoder.encoding import Encoder
from addml.opinions.given import read_given
from addml.opinions.records import Mentions, Opinions, Search
from addml.progress import log
from addml.recipes.rules.mentions import choose_mentions
from addml.recipes.rules.scanning import scan_reviews
from addml.recipes.rules.sentiment import Sentiment, judge
from addml.recipes.rules.sentiment_training import train_sentiment


@dataclass
class RuleFinder:
    """Finds one input's noun phrases, or the listed ones, and judges them by the words nearby."""

    reviews: Reviews
    encoder: Encoder | None = None  # helps to train the sentiment model
    seed: int = 0
    sentiment: Sentiment | None = None  # trained in the first search, unless it is given

    def find(self, search: Search) -> Opinions:
        return self.judged(self.mentions(search))

    def judged(self, mentions: Mentions) -> Opinions:
        log.info("Judging sentiment")
        self.sentiment = self.sentiment or self.train(mentions)
        polarity, confidence = self.judge(self.sentiment, mentions)
        return Opinions(mentions, polarity, confidence, wish=np.zeros(len(polarity), bool))

    def mentions(self, search: Search) -> Mentions:
        """The phrases that the input marks; else those listed; else its aspects."""
        if self.reviews.given:
            return read_given(self.reviews, search)
        return choose_mentions(self.reviews, self.scan(search.listed), search)

    def scan(self, listed: list[str] | None) -> list[np.ndarray]:
        return scan_reviews(self.reviews, listed)

    def train(self, mentions: Mentions) -> Sentiment:
        return train_sentiment(mentions, self.encoder, self.seed)

    def judge(self, sentiment: Sentiment, mentions: Mentions) -> tuple[np.ndarray, np.ndarray]:
        return judge(sentiment, mentions)
