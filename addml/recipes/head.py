"""The default recipe: a mention's vector is what the tagger's head gives it. Nothing is trained."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from addml.opinions.points import Points
from addml.opinions.records import Opinions, Spans
from addml.tagger.collecting import Collector
from addml.tagger.reading import Tagger


@dataclass(frozen=True)
class HeadRecipe:
    tagger: Tagger
    is_finder: bool  # whether the opinions come with this tagger's vectors

    def completed(self, opinions: Opinions) -> Opinions:
        """Another finder's opinions, with this tagger's vectors and verdicts."""
        if self.is_finder:
            return opinions
        collector, mentions = Collector(self.tagger), opinions.mentions
        read = collector.opinions(mentions, collector.judge_spans(mentions.spans))
        return replace(opinions, verdict=read.verdict, vectors=read.vectors)

    def learn(self, opinions: Opinions, labels: np.ndarray | None = None) -> Points:
        return self.points(opinions)

    def points(self, opinions: Opinions) -> Points:
        """Where the input marks its phrases, the task is to group those, so each is one point."""
        mentions, vectors = opinions.mentions, opinions.vectors
        assert vectors is not None
        topics, issues = vectors.topics, vectors.issues
        points = Points(vectors.row, topics, topics, issues, self.tagger.embed, False, True)
        if not mentions.given:
            return points
        x, contexts = (
            points.means(rows, mentions.phrase, len(mentions.phrases)) for rows in (topics, issues)
        )
        return Points(mentions.phrase, x, x, contexts, self.tagger.embed, True, True)

    def encode(self, spans: Sequence[tuple[str, int, int]]) -> np.ndarray:
        """[spans, width] vectors of mentions that a program gives."""
        sentences, starts, ends = zip(*spans, strict=True)
        given = Spans(list(sentences), np.arange(len(spans)), np.array(starts), np.array(ends))
        collector = Collector(self.tagger)
        return collector.topics[collector.judge_spans(given)["row"]]
