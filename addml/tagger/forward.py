"""The tagger on the devices: tokens to the scores of their spans, and mentions to their vectors."""

import functools
from collections.abc import Mapping
from typing import Any, NamedTuple, cast

import jax
import jax.numpy as jnp
import numpy as np

from addml import devices
from addml.arrays import Nested
from addml.encoder.bert import Bert
from addml.encoder.encoding import Encoder
from addml.encoder.packing import Batch, pack
from addml.encoder.weights import in_precision
from addml.hardware import overlapped
from addml.tagger.network import Meaning, Span, SpanHead, UrgencyHead, VectorHead, probabilities
from addml.tagger.outputs import OUTPUTS, URGENT_KINDS
from addml.tagger.tokens import Tokens
from addml.tagger.words import MOST_WORDS
from addml.vectors import mean_by

_MENTIONS_AT_ONCE = 128


class TokenOutputs(NamedTuple):
    """In float16. Each has one more row, of zeros, for what has no token."""

    states: np.ndarray  # [tokens + 1, width]
    scores: np.ndarray  # [tokens + 1, MOST_WORDS, OUTPUTS] probabilities of the spans at each
    evidence: np.ndarray  # [tokens + 1, kinds] of urgency


class TaggerOnDevices:
    """The layers of an adapted encoder that a tagger uses, and its heads on them."""

    def __init__(self, encoder: Encoder, heads: Nested, settings: Mapping[str, Any]) -> None:
        depth, self._settings = settings["depth"], settings
        unused = {f"layer_{number}" for number in range(depth, encoder.bert.depth)}
        params = {name: part for name, part in encoder.params.items() if name not in unused}
        placed = devices.place(
            (in_precision(params, encoder.precision), heads), devices.everywhere()
        )
        self._encoder, self._bert = encoder, encoder.bert.clone(depth=depth)
        self._params, self._heads = placed

    def encode(self, tokens: Tokens) -> TokenOutputs:
        source, count = self._encoder.source, len(tokens.sentence) + 1
        shapes = (source.width,), (MOST_WORDS, OUTPUTS), (len(URGENT_KINDS),)
        arrays = TokenOutputs(*(np.zeros((count, *shape), np.float16) for shape in shapes))
        batches = pack(tokens.ids, devices.tokens_per_batch(), source.max_tokens)

        def forward(batch: Batch) -> list[np.ndarray]:
            rows = batch.ids, batch.texts, tokens.opens_word[batch.slots]
            placed = devices.place(rows, devices.by_rows())
            return [
                devices.to_host(x) for x in _encode(self._bert, self._params, self._heads, *placed)
            ]

        for batch, results in zip(batches, overlapped(forward, batches), strict=True):
            for array, result in zip(arrays, results, strict=True):
                array[batch.slots[batch.slots >= 0]] = result[batch.slots >= 0]
        return arrays

    def meanings(self, tokens: Tokens, states: np.ndarray, *around: np.ndarray) -> list[np.ndarray]:
        """`mention_meanings`, by the tagger's own vector head."""
        head = VectorHead(self._settings["composer"], self._settings["hidden"])
        return mention_meanings(
            head, self._heads["vectors"], self._encoder, tokens, states, *around
        )


def mention_meanings(
    head: VectorHead,
    params: Nested,
    encoder: Encoder,
    tokens: Tokens,
    states: np.ndarray,
    context: np.ndarray,
    in_span: np.ndarray,
) -> list[np.ndarray]:
    """The fields of `Meaning` for one mention or more, from what `tokens.around` gives."""
    embeddings, (count, widest) = encoder.params["words"]["embedding"], context.shape
    lengths = (context >= 0).sum(axis=1)
    order = np.argsort(lengths, kind="stable")

    def forward(start: int) -> list[np.ndarray]:
        """In one of two shapes, so that two programs do: most passages are short."""
        some = np.resize(order[start : start + _MENTIONS_AT_ONCE], _MENTIONS_AT_ONCE)
        width = widest // 2 if lengths[some].max() <= widest // 2 else widest
        own, in_phrase = context[some, :width], in_span[some, :width]
        rows, columns = np.nonzero(in_phrase)
        words = embeddings[tokens.flat_ids[own[rows, columns]]]
        alone = mean_by(rows, words, len(some))
        spans = devices.place((states[own], own >= 0, in_phrase, alone), devices.everywhere())
        topic, issue, attention = map(devices.to_host, _meanings(head, params, Span(*spans)))
        return [topic, issue, np.pad(attention, ((0, 0), (0, widest - width)))]

    blocks = overlapped(forward, range(0, count, _MENTIONS_AT_ONCE))
    back = np.argsort(order)
    return [np.concatenate(field)[back] for field in zip(*blocks, strict=True)]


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
