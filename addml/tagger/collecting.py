"""The tagger's answers on a whole input: tags in memory, and their vectors in temporary files."""

from collections.abc import Iterable, Sequence

import numpy as np

from addml.corpus.ratings import NEGATIVE
from addml.opinions.records import Mentions, MentionVectors, Opinions, Spans
from addml.tagger.reading import Tagged, Tagger
from addml.tagger.tags import tag_table
from addml.tagger.words import repair, repair_around
from addml.vectors import RowFile


class Collector:
    """Each tag that it gives has the row of its vectors."""

    def __init__(self, tagger: Tagger) -> None:
        self._tagger, width = tagger, tagger.encoder.source.width
        self.topics, self.issues = RowFile(width), RowFile(width)

    def find(self, sentences: Sequence[str]) -> np.ndarray:
        """The sorted tags of the sentences' opinions."""
        return self._collect(self._tagger.read(sentences))

    def judge(self, sentences: Sequence[str], places: np.ndarray) -> np.ndarray:
        """The tags at these sorted places. Sentences with none are not read."""
        used, numbers = np.unique(places["sentence"], return_inverse=True)
        among_used = places.copy()
        among_used["sentence"] = numbers
        tags = self._collect(self._tagger.read([sentences[n] for n in used], among_used))
        tags["sentence"] = places["sentence"]
        return tags

    def judge_spans(self, spans: Spans) -> np.ndarray:
        """A tag for each span, in any order and in text of any state. Equal spans share a row."""
        numbers: dict[str, int] = {}
        is_clean = {text: repair(text) == text for text in spans.sentences}
        repaired = (span if is_clean[span[0]] else repair_around(*span) for span in spans)
        rows = [(numbers.setdefault(text, len(numbers)), a, b) for text, a, b in repaired]
        distinct, back = np.unique(rows, axis=0, return_inverse=True)
        places = tag_table((number, (start, end)) for number, start, end in distinct.tolist())
        tags = self.judge(list(numbers), places)[back]
        tags["attended"][[not is_clean[text] for text, _, _ in spans]] = -1
        return tags

    def opinions(self, mentions: Mentions, tags: np.ndarray) -> Opinions:
        """The mentions, as their tags judge them."""
        polarity, confidence = tags["polarity"].copy(), tags["confidence"].copy()
        # Where a person marked the phrases, the thing reviewed is one aspect among the others.
        verdict = None if mentions.given else tags["verdict"].copy()
        wish = (tags["wish"] > 0.5) & (polarity == NEGATIVE)
        vectors = MentionVectors(
            tags["row"].copy(), self.topics, self.issues, tags["attended"].copy()
        )
        return Opinions(
            mentions,
            polarity,
            confidence,
            wish,
            verdict,
            vectors if self._tagger.weights.gives_vectors else None,
        )

    def _collect(self, blocks: Iterable[Tagged]) -> np.ndarray:
        tables = [tag_table([])]
        for block in blocks:
            block.tags["row"] = len(self.topics) + np.arange(len(block.tags))
            self.topics.append(block.topics)
            self.issues.append(block.issues)
            tables.append(block.tags)
        return np.concatenate(tables)
