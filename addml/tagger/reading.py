"""A trained tagger at work: sentences in, their opinions and those opinions' vectors out."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from addml.encoder.description import Source
from addml.encoder.encoding import Encoder
from addml.hardware import overlapped
from addml.progress import track
from addml.tagger.decoding import (
    Scored,
    Tag,
    find_tags,
    judge_span,
    one_for_neighbours,
    with_subjects,
)
from addml.tagger.outputs import URGENT_KINDS
from addml.tagger.tags import tag_table
from addml.tagger.tokens import Tokens, tokenize
from addml.tagger.weights import Weights
from addml.tagger.words import mark_emoji
from addml.vectors import in_bytes, unit

if TYPE_CHECKING:
    from addml.tagger.forward import TaggerOnDevices

_SENTENCES_AT_ONCE = 2000


class Tagged(NamedTuple):
    """What the tagger says of some sentences. A tagger of format 1 leaves the last three zero."""

    tags: np.ndarray  # a table of `TAGS`
    topics: np.ndarray  # [tags, width] each one's vector, as `in_bytes` gives it
    issues: np.ndarray  # [tags, width] likewise
    urgency: np.ndarray  # [sentences, kinds] the probability of each of `URGENT_KINDS`


class Tagger:
    """A trained tagger on its base encoder. JAX loads when it first computes."""

    def __init__(self, source: Source, weights: Weights, precision: str = "float32") -> None:
        self.weights, self._heads = weights, weights.expanded()
        self.encoder = Encoder(source, self._heads.pop("adapter"), precision)

    def read(self, sentences: Sequence[str], places: np.ndarray | None = None) -> Iterator[Tagged]:
        """The sentences' opinions, a block at a time. Each sentence passes the encoder once.

        Given `places`, a table of `TAGS` that is sorted by sentence, it judges those instead.
        """

        def block_at(start: int) -> Tagged:
            stop, own = start + _SENTENCES_AT_ONCE, None
            if places is not None:
                own = places[slice(*np.searchsorted(places["sentence"], (start, stop)))].copy()
                own["sentence"] -= start
            tagged = self.read_block(sentences[start:stop], own)
            tagged.tags["sentence"] += start
            return tagged

        starts = range(0, len(sentences), _SENTENCES_AT_ONCE)
        label = f"Reading, blocks of {_SENTENCES_AT_ONCE:,} sentences"
        return track(overlapped(block_at, starts), label, len(starts))

    def read_whole(self, texts: Sequence[str]) -> Tagged:
        """Short texts, each read as one whole mention."""
        places = tag_table((number, (0, len(text))) for number, text in enumerate(texts))
        return Tagged(*map(np.concatenate, zip(*self.read(texts, places), strict=True)))

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """[texts, width] unit vectors of names or bare phrases."""
        return unit(self.read_whole(texts).topics)

    def read_block(self, sentences: Sequence[str], places: np.ndarray | None) -> Tagged:
        """`read`, for as many sentences as fit in memory with their states."""
        if self.weights.gives_vectors:  # a tagger of format 1 never saw these marks
            sentences = list(map(mark_emoji, sentences))
        tokens = tokenize(sentences, self.encoder)
        states, scores, evidence = self._on_devices.encode(tokens)
        scored = list(map(Scored, sentences, tokens.places, (scores[w] for w in tokens.of_words)))
        if places is None:
            found = ((n, tag) for n, each in enumerate(scored) for tag in self._find(each))
        else:
            spans = places[["sentence", "start", "end"]].tolist()
            found = ((n, judge_span(scored[n], start, end)) for n, start, end in spans)
        tags = tag_table(found)

        vectors = np.zeros((2, len(tags), states.shape[1]), np.int8)
        if len(tags) and self.weights.gives_vectors:
            vectors, tags["attended"] = self._vectors(tokens, states, tags)
        if places is None and self.weights.gives_vectors:  # the vectors stay the adjectives' own
            with_subjects(tags, sentences)
        strongest = np.full((len(sentences), len(URGENT_KINDS)), -20, np.float32)
        np.maximum.at(strongest, tokens.sentence, evidence[:-1])
        odds = np.exp(strongest)
        urgency = (odds / (1 + odds.sum(axis=1, keepdims=True))).astype(np.float16)
        return Tagged(tags, vectors[0], vectors[1], urgency)

    def _find(self, scored: Scored) -> list[Tag]:
        """A tagger of format 1 reads as it did."""
        tags = find_tags(scored, self.weights.settings["threshold"])
        return one_for_neighbours(scored.sentence, tags) if self.weights.gives_vectors else tags

    def _vectors(
        self, tokens: Tokens, states: np.ndarray, tags: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """[2, tags, width] the vectors, and [tags] where the most attended word starts."""
        context, in_span = tokens.around(tags)
        topic, issue, attention = self._on_devices.meanings(tokens, states, context, in_span)
        outside = (context >= 0) & ~in_span & tokens.opens_word[context]
        weighed = context[np.arange(len(context)), (attention * outside).argmax(axis=1)]
        attended = np.where(outside.any(axis=1), tokens.starts[weighed], -1)
        return in_bytes(np.array([topic, issue])), attended

    @functools.cached_property
    def _on_devices(self) -> TaggerOnDevices:
        from addml.tagger.forward import TaggerOnDevices

        return TaggerOnDevices(self.encoder, self._heads, self.weights.settings)
