"""The records that the pipeline ends in: what was learned, and what one input says."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from addml.corpus.columns import Reading
from addml.corpus.mentions import NEGATIVE, Mentions
from addml.embed.words import WordVectors
from addml.grouping.edits import Edits
from addml.grouping.placement import Doubt
from addml.grouping.taxonomy import Taxonomy
from addml.metric.record import Metric
from addml.sentiment.model import Sentiment


@dataclass(frozen=True)
class EncoderStamp:
    """Which encoder a model was learned with."""

    name: str
    revision: str | None
    fingerprint: str


@dataclass(frozen=True)
class Tallies:
    """Counts of reviews, against which later data is compared."""

    reviews: int
    groups: dict[str, list[int]]  # reviews that mention each group, and those that criticise it


def reviews_by_group(mentions: Mentions, labels: np.ndarray, which: Any = True) -> sparse.csr_array:
    """[reviews, groups] whether a review mentions a group, counting only the mentions `which`."""
    group, review = labels[mentions.phrase], mentions.rows.review[mentions.row]
    chosen = (group >= 0) & which
    shape = mentions.rows.review.max() + 1, labels.max() + 1
    return sparse.csr_array((np.ones(chosen.sum(), bool), (review[chosen], group[chosen])), shape)


def tally(
    mentions: Mentions, groups: list[str], labels: np.ndarray, sentiments: np.ndarray
) -> Tallies:
    """How many reviews mention and criticise each group."""
    tables = [reviews_by_group(mentions, labels, which) for which in (True, sentiments == NEGATIVE)]
    counts = np.stack([table.sum(axis=0) for table in tables], axis=1).tolist()
    return Tallies(int(tables[0].shape[0]), dict(zip(groups, counts, strict=True)))


@dataclass(frozen=True)
class Model:
    """All that reading new reviews needs, besides the encoder."""

    metric: Metric
    encoder: EncoderStamp | None
    word_vectors: WordVectors | None
    sentiment: Sentiment
    taxonomy: Taxonomy
    counts: dict[str, int]  # mentions of each spelling
    anchors: list[str]  # the phrases that new ones are compared with
    vectors: np.ndarray  # [anchors, width] in the learned space
    edits: Edits
    listed: list[str] | None
    reading: Reading
    tallies: Tallies


@dataclass(frozen=True)
class Analysis:
    """One input, read with a model."""

    model: Model
    mentions: Mentions
    groups: list[str]
    labels: np.ndarray  # [phrases] a position in `groups`; -1 for an ignored phrase
    taxonomy: Taxonomy  # of the phrases in this input
    sentiments: np.ndarray  # [mentions] positions in SENTIMENTS
    strengths: np.ndarray  # [mentions] the scores behind them
    attended: dict[int, Counter[str]]  # for a phrase, the context words that attention weighed
    doubts: list[Doubt]
    new_themes: list[str] | None  # None unless the model was fitted on other input
    notes: list[str]
