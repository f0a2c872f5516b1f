"""The records that the pipeline ends in: what was learned, and what one input says."""

from collections import Counter
from dataclasses import dataclass, field

from addml.corpus.columns import Reading
from addml.counting import Counts, Tallies
from addml.encoder.description import EncoderStamp
from addml.encoder.words import WordVectors
from addml.learning.record import Metric
from addml.opinions.finder import SavedRules, SavedTagger
from addml.opinions.records import Mentions, Opinions
from addml.pretrained.weights import Weights
from addml.teacher.question import Question, write_question
from addml.topics.edits import Edits
from addml.topics.extension import SavedTopics
from addml.topics.records import Topics
from addml.topics.recurring import Issue
from addml.topics.taxonomy import Taxonomy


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
    counts: Counts
    attended: dict[int, Counter[str]]  # for a phrase, the context words that attention weighed
    notes: list[str]  # what was chosen, skipped or odd
    taught: Edits = field(default_factory=Edits)  # those of the edits that a language model gave

    @property
    def mentions(self) -> Mentions:
        return self.opinions.mentions

    def question(self, quotes: bool) -> Question:
        """For a language model, about these topics."""
        mentions, coder = self.mentions, self.model.topics.coder
        codebook = coder.codebook.topics if coder else []
        spans = mentions.spans if quotes else ()
        return write_question(self.topics.taxonomy, mentions.spelling_counts, spans, codebook)


def spelling_counts(mentions: Mentions, taxonomy: Taxonomy) -> dict[str, int]:
    """Mentions of each lower-cased spelling that has a group."""
    return {spelling: mentions.spelling_counts[spelling] for spelling in taxonomy.group_of}
