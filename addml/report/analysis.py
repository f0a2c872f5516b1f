"""What one input says, in the form that the report takes it."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from addml.edits.question import Question, write_question
from addml.edits.table import Edits
from addml.issues.records import Issues
from addml.opinions.records import Mentions, Opinions
from addml.report.counting import Counts, Tallies
from addml.topics.codebook import Codebook
from addml.topics.records import Doubt, Topics


@dataclass(frozen=True)
class Analysis:
    opinions: Opinions  # without their vectors
    topics: Topics
    fit: np.ndarray  # [mentions] the cosine between each and its group's centre
    attended: list[Counter[str]]  # [groups] the context words that attention weighed
    issues: Issues
    counts: Counts
    edits: Edits  # those in force
    codebook: Codebook | None
    notes: list[str]  # what was chosen, skipped or odd
    doubts: list[Doubt]
    earlier: Tallies | None  # of the saved run, if its model read this input

    @property
    def mentions(self) -> Mentions:
        return self.opinions.mentions

    @property
    def spelling_counts(self) -> dict[str, int]:
        """Mentions of each lower-cased spelling that has a group."""
        counts = self.mentions.spelling_counts
        return {spelling: counts[spelling] for spelling in self.topics.taxonomy.group_of}

    def question(self, quotes: bool) -> Question:
        """For a language model, about these topics."""
        spans = self.mentions.spans if quotes else ()
        codebook = self.codebook.topics if self.codebook else []
        return write_question(self.topics.taxonomy, self.mentions.spelling_counts, spans, codebook)
