"""What one input says, in the form that the report takes it."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from addml.edits.coding_question import CodingQuestion
from addml.edits.question import PhraseQuestion
from addml.edits.table import Edits
from addml.edits.teacher import sentences_to_code
from addml.issues.records import Issue, Issues
from addml.opinions.records import Mentions, Opinions
from addml.report.counting import Counts, Tallies
from addml.topics.codebook import Codebook
from addml.topics.records import Doubt, DoubtfulMention, Topics


@dataclass(frozen=True)
class Analysis:
    opinions: Opinions  # without their vectors
    topics: Topics
    fit: np.ndarray  # [mentions] the cosine between each and its group's centre
    attended: list[Counter[str]]  # [groups] the context words that attention weighed
    issues: Issues
    counts: Counts
    edits: Edits  # those in force
    is_coded: np.ndarray  # [mentions] whether a person's code gives it its group
    codebook: Codebook | None
    notes: list[str]  # what was chosen, skipped or odd
    doubts: list[Doubt]
    doubtful: list[DoubtfulMention]
    earlier: Tallies | None  # of the saved run, if its model read this input
    quotes: bool = True  # whether the page holds the reviews' sentences

    @property
    def mentions(self) -> Mentions:
        return self.opinions.mentions

    @cached_property
    def spelling_counts(self) -> dict[str, int]:
        """Mentions of each lower-cased spelling that has a group, without those that are struck."""
        counts = Counter(self.mentions.spelling_counts)
        struck = self.mentions.spans.take(np.flatnonzero(self.topics.labels < 0))
        counts.subtract(text[start:end].lower() for text, start, end in struck)
        return {spelling: counts[spelling] for spelling in self.topics.taxonomy.group_of}

    def title(self, issue: Issue) -> str:
        """Its label, in quotation marks unless edits named it."""
        return issue.label if issue.label in self._issue_names else f'"{issue.label}"'

    def question(self, quotes: bool, read: int = 0) -> str:
        """For a language model: about these topics or, with `read`, about so many sentences."""
        topics, codebook = self.topics, self.codebook.topics if self.codebook else []
        if read:
            question = CodingQuestion(
                topics.taxonomy, self.spelling_counts, topics.groups, codebook
            )
            return question.for_pasting(
                sentences_to_code(self.opinions, topics, self.edits.codes, read)
            )
        spans = self.mentions.spans if quotes else ()
        return PhraseQuestion.of(topics.taxonomy, self.spelling_counts, spans, codebook).text()

    @cached_property
    def _issue_names(self) -> set[str]:
        return {code.issue for code in self.edits.codes}
