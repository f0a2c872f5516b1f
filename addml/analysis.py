"""The records that the pipeline ends in: what was learned, and what one input says."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from addml.corpus.columns import Reading
from addml.corpus.rows import NEGATIVE
from addml.encoder.hub import EncoderStamp
from addml.encoder.words import WordVectors
from addml.learning.record import Metric
from addml.opinions.finder import SavedRules, SavedTagger
from addml.opinions.records import Mentions, Opinions
from addml.pretrained.weights import Weights
from addml.topics.edits import Edits
from addml.topics.extension import SavedTopics
from addml.topics.records import Topics
from addml.topics.recurring import Issue
from addml.topics.taxonomy import Taxonomy


@dataclass(frozen=True)
class Tallies:
    """Counts of reviews, against which later data is compared."""

    reviews: int
    groups: dict[str, list[int]]  # reviews that mention each group, and those that criticise it


@dataclass(frozen=True)
class Model:
    """All that reading new reviews needs, besides the encoder."""

    metric: Metric
    encoder: EncoderStamp | None
    word_vectors: WordVectors | None
    adapter: Weights | None
    finder: SavedRules | SavedTagger
    topics: SavedTopics
    counts: dict[str, int]  # mentions of each spelling
    edits: Edits
    listed: list[str] | None
    reading: Reading
    tallies: Tallies


@dataclass(frozen=True)
class Analysis:
    """One input, read with a model."""

    model: Model
    opinions: Opinions
    topics: Topics
    issues: list[Issue]
    attended: dict[int, Counter[str]]  # for a phrase, the context words that attention weighed
    notes: list[str]  # what was chosen, skipped or odd

    @property
    def mentions(self) -> Mentions:
        return self.opinions.mentions


def reviews_by_group(
    mentions: Mentions, labels: np.ndarray, which: np.ndarray | bool = True
) -> sparse.csr_array:
    """[reviews, groups] whether a review mentions a group, counting only the mentions `which`."""
    group, review = labels[mentions.phrase], mentions.rows.review[mentions.row]
    chosen = (group >= 0) & which
    shape = mentions.rows.review.max() + 1, labels.max() + 1
    return sparse.csr_array((np.ones(chosen.sum(), bool), (review[chosen], group[chosen])), shape)


def tally(opinions: Opinions, topics: Topics) -> Tallies:
    """How many reviews mention and criticise each group."""
    mentioned = reviews_by_group(opinions.mentions, topics.labels)
    criticised = reviews_by_group(opinions.mentions, topics.labels, opinions.polarity == NEGATIVE)
    counts = np.stack([mentioned.sum(axis=0), criticised.sum(axis=0)], axis=1).tolist()
    return Tallies(int(mentioned.shape[0]), dict(zip(topics.groups, counts, strict=True)))


def spelling_counts(mentions: Mentions, taxonomy: Taxonomy) -> dict[str, int]:
    """Mentions of each lower-cased spelling that has a group."""
    counts = {form: count for forms in mentions.forms for form, count in forms.items()}
    return {spelling: counts[spelling] for spelling in taxonomy.group_of}
