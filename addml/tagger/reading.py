"""A trained tagger at work: sentences in, their opinions and those opinions' vectors out."""

import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

import jax
import jax.numpy as jnp
import numpy as np

from addml import devices
from addml.arrays import Nested
from addml.encoder.bert import Bert
from addml.encoder.description import Source
from addml.encoder.encoding import Encoder
from addml.encoder.packing import Batch, pack
from addml.encoder.weights import in_precision
from addml.progress import track
from addml.tagger.decoding import (
    Scored,
    Tag,
    find_tags,
    judge_span,
    one_for_neighbours,
    with_subjects,
)
from addml.tagger.network import Meaning, Span, SpanHead, UrgencyHead, VectorHead, probabilities
from addml.tagger.outputs import OUTPUTS, URGENT_KINDS
from addml.tagger.tags import tag_table
from addml.tagger.tokens import Tokens, tokenize
from addml.tagger.weights import Weights
from addml.tagger.words import MOST_WORDS, mark_emoji
from addml.vectors import in_bytes, unit

_SENTENCES_AT_ONCE = 2000
_MENTIONS_AT_ONCE = 128


class Tagged(NamedTuple):
    """What the tagger says of some sentences. A tagger of format 1 leaves the last three zero."""

    tags: np.ndarray  # a table of `TAGS`
    topics: np.ndarray  # [tags, width] each one's vector, as `in_bytes` gives it
    issues: np.ndarray  # [tags, width] likewise
    urgency: np.ndarray  # [sentences, kinds] the probability of each of `URGENT_KINDS`


class Tagger:
    """A trained tagger on its base encoder."""

    def __init__(self, source: Source, weights: Weights, precision: str = "float32") -> None:
        self.weights, self._heads = weights, weights.expanded()
        self.encoder = Encoder(source, self._heads.pop("adapter"), precision)

    def read(self, sentences: Sequence[str], places: np.ndarray | None = None) -> Iterator[Tagged]:
        """The sentences' opinions, a block at a time. Each sentence passes the encoder once.

        Given `places`, a table of `TAGS` that is sorted by sentence, it judges those instead.
        """
        starts = range(0, len(sentences), _SENTENCES_AT_ONCE)
        for start in track(starts, f"Reading, blocks of {_SENTENCES_AT_ONCE:,} sentences"):
            stop, own = start + _SENTENCES_AT_ONCE, None
            if places is not None:
                own = places[slice(*np.searchsorted(places["sentence"], (start, stop)))].copy()
                own["sentence"] -= start
            tagged = self.read_block(sentences[start:stop], own)
            tagged.tags["sentence"] += start
            yield tagged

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
        states, scores, evidence = self._encode(tokens)
        scored = list(map(Scored, sentences, tokens.places, (scores[w] for w in tokens.of_words)))
        if places is None:
            found = ((n, tag) for n, each in enumerate(scored) for tag in self._find(each))
        else:
            spans = places[["sentence", "start", "end"]].tolist()
            found = ((n, judge_span(scored[n], start, end)) for n, start, end in spans)
        tags = tag_table(found)

        vectors = np.zeros((2, len(tags), states.shape[1]), np.int8)
        for start in range(0, len(tags) * self.weights.gives_vectors, _MENTIONS_AT_ONCE):
            some = slice(start, start + _MENTIONS_AT_ONCE)
            vectors[:, some], tags["attended"][some] = self._vectors(tokens, states, tags[some])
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

    def _encode(self, tokens: Tokens) -> list[np.ndarray]:
        """Each token's state, the probabilities of its spans and its evidence of urgency.

        Each array has one more row, for what has no token.
        """
        count, network = len(tokens.sentence) + 1, self._network
        shapes = (self.encoder.source.width,), (MOST_WORDS, OUTPUTS), (len(URGENT_KINDS),)
        arrays = [np.zeros((count, *shape), np.float16) for shape in shapes]
        batches = pack(tokens.ids, devices.tokens_per_batch(), self.encoder.source.max_tokens)

        def forward(batch: Batch) -> list[np.ndarray]:
            rows = batch.ids, batch.texts, tokens.opens_word[batch.slots]
            return list(
                map(devices.to_host, _encode(*network, *devices.place(rows, devices.by_rows())))
            )

        for batch, results in zip(batches, devices.map_batches(forward, batches), strict=True):
            for array, result in zip(arrays, results, strict=True):
                array[batch.slots[batch.slots >= 0]] = result[batch.slots >= 0]
        return arrays

    def _vectors(
        self, tokens: Tokens, states: np.ndarray, tags: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """[2, tags, width] the vectors, and [tags] where the most attended word starts."""
        context, in_span = tokens.around(np.resize(tags, _MENTIONS_AT_ONCE))
        embeddings = self.encoder.params["words"]["embedding"]
        alone = np.zeros((len(context), states.shape[1]), np.float32)
        np.add.at(alone, np.nonzero(in_span)[0], embeddings[tokens.flat_ids[context[in_span]]])
        head = VectorHead(self.weights.settings["composer"], self.weights.settings["hidden"])
        arrays = states[context], context >= 0, in_span, alone
        spans = Span(*devices.place(arrays, devices.everywhere()))
        topic, issue, attention = map(
            devices.to_host, _meanings(head, self._network[2]["vectors"], spans)
        )
        outside = (context >= 0) & ~in_span & tokens.opens_word[context]
        weighed = context[np.arange(len(context)), (attention * outside).argmax(axis=1)]
        attended = np.where(outside.any(axis=1), tokens.starts[weighed], -1)
        return in_bytes(np.array([topic, issue])[:, : len(tags)]), attended[: len(tags)]

    @functools.cached_property
    def _network(self) -> tuple[Bert, Nested, Nested]:
        depth = self.weights.settings["depth"]
        unused = {f"layer_{number}" for number in range(depth, self.encoder.bert.depth)}
        params = {name: part for name, part in self.encoder.params.items() if name not in unused}
        params = in_precision(params, self.encoder.precision)
        params, heads = devices.place((params, self._heads), devices.everywhere())
        return self.encoder.bert.clone(depth=depth), params, heads


@functools.partial(jax.jit, static_argnums=0)
def _encode(
    bert: Bert,
    params: Nested,
    heads: Nested,
    ids: jax.Array,
    texts: jax.Array,
    opens_word: jax.Array,
) -> list[jax.Array]:
    with jax.default_matmul_precision(devices.precision_of(params["layer_0"]["up"]["kernel"])):
        states = bert.apply({"params": params}, ids, texts)
        logits = SpanHead().apply({"params": heads["spans"]}, states, opens_word)
        scores = probabilities(jnp.asarray(logits))
        evidence = jnp.full((*ids.shape, len(URGENT_KINDS)), -20)
        if "urgency" in heads:
            evidence = jnp.asarray(UrgencyHead().apply({"params": heads["urgency"]}, states))
        return jax.tree.map(lambda x: x.astype("float16"), [states, scores, evidence])


@functools.partial(jax.jit, static_argnums=0)
def _meanings(head: VectorHead, params: Nested, spans: Span) -> Meaning:
    with jax.default_matmul_precision(devices.PRECISION):
        return cast(Meaning, jax.vmap(lambda span: head.apply({"params": params}, span))(spans))
