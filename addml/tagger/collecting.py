"""The tagger's answers on a whole input: tags in memory, and their vectors in temporary files."""

from collections.abc import Sequence

import numpy as np

from addml.corpus.ratings import NEGATIVE, NEUTRAL, POSITIVE
from addml.opinions.records import Mentions, MentionVectors, Opinions, Spans, Urgent
from addml.tagger.outputs import URGENT_KINDS
from addml.tagger.reading import Tagger
from addml.tagger.tags import tag_table
from addml.tagger.words import repair, repair_around
from addml.vectors import RowFile


class Collector:
    """Each tag that it gives has the row of its vectors."""

    def __init__(self, tagger: Tagger) -> None:
        self._tagger, width = tagger, tagger.encoder.source.width
        self.topics, self.issues = RowFile(width), RowFile(width)
        self._urgent: dict[str, tuple[str, float]] = {}  # each such sentence's kind and chance

    def find(self, sentences: Sequence[str]) -> np.ndarray:
        """The sorted tags of the sentences' opinions."""
        return self._collect(sentences, None)

    def judge_all(self, sentences: Sequence[str], places: np.ndarray) -> np.ndarray:
        """The tags at these sorted places. Every sentence is read, since any may be urgent."""
        return self._collect(sentences, places)

    def judge(self, sentences: Sequence[str], places: np.ndarray) -> np.ndarray:
        """The tags at these sorted places. Sentences with none are not read."""
        used, numbers = np.unique(places["sentence"], return_inverse=True)
        among_used = places.copy()
        among_used["sentence"] = numbers
        tags = self._collect([sentences[n] for n in used], among_used)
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

    def urgent(
        self, sentences: Sequence[str], sentence: np.ndarray, row: np.ndarray
    ) -> list[Urgent] | None:
        """The urgent ones among these uses of sentences that were read, each at its `row`."""
        if "urgency" not in self._tagger.weights.arrays:
            return None
        flagged = [number for number, text in enumerate(sentences) if text in self._urgent]
        uses = np.unique(np.column_stack([row, sentence])[np.isin(sentence, flagged)], axis=0)
        found = [Urgent(at, sentences[n], *self._urgent[sentences[n]]) for at, n in uses.tolist()]
        return sorted(found, key=lambda urgent: -urgent.confidence)

    def never_praise_urgent(self, tags: np.ndarray, sentences: Sequence[str]) -> None:
        """Praise in an urgent sentence is its complaint or, if it has one already, no opinion."""
        flagged = [number for number, text in enumerate(sentences) if text in self._urgent]
        misread = np.isin(tags["sentence"], flagged) & (tags["polarity"] == POSITIVE)
        complains = np.isin(tags["sentence"], tags["sentence"][tags["polarity"] == NEGATIVE])
        tags["polarity"][misread] = np.where(complains[misread], NEUTRAL, NEGATIVE)

    def _collect(self, sentences: Sequence[str], places: np.ndarray | None) -> np.ndarray:
        tables, done = [tag_table([])], 0
        least = self._tagger.weights.settings.get("urgent_threshold", 1)
        for block in self._tagger.read(sentences, places):
            block.tags["row"] = len(self.topics) + np.arange(len(block.tags))
            self.topics.append(block.topics)
            self.issues.append(block.issues)
            tables.append(block.tags)
            chances = block.urgency.sum(axis=1, dtype=np.float32).clip(0, 1)
            for i in np.flatnonzero(chances >= least).tolist():
                kind = URGENT_KINDS[block.urgency[i].argmax()]
                self._urgent[sentences[done + i]] = kind, round(float(chances[i]), 2)
            done += len(chances)
        return np.concatenate(tables)
