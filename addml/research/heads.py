"""Vector heads on a frozen encoder: the tagger's own batches and loss, and held-out domains.

The encoder reads everything once, so each further head takes seconds.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import jax
import jax.numpy as jnp
import numpy as np
import optax
from flax import struct

from addml import metric
from addml.arrays import Nested
from addml.encoder.encoding import Encoder
from addml.encoder.forward import last_states
from addml.encoder.weights import in_precision
from addml.hardware import overlapped
from addml.progress import Counted, track
from addml.research.held_out import labelled_opinions, score_vectors, topic_names
from addml.tagger.batches import Batch
from addml.tagger.forward import mention_meanings
from addml.tagger.labels import Domain, Label
from addml.tagger.network import VectorHead
from addml.tagger.objective import batch_meanings, vector_loss
from addml.tagger.settings import TaggerSettings
from addml.tagger.tags import tag_table
from addml.tagger.tokens import Tokens, tokenize
from addml.tagger.training import adamw, initial_heads
from addml.tagger.words import mark_emoji


class ReadBatch(NamedTuple):
    batch: Batch
    states: np.ndarray  # [rows, tokens, width]


class HeadObjective(struct.PyTreeNode):
    """The part of the tagger's loss that its vector head bears on."""

    settings: TaggerSettings = struct.field(pytree_node=False)
    embeddings: jax.Array  # [vocabulary, width]

    def __call__(self, params: Nested, read: ReadBatch, key: jax.Array) -> jax.Array:
        head, batch = VectorHead(self.settings.composer, self.settings.hidden), read.batch
        states = jnp.asarray(read.states)
        meaning = batch_meanings(head, params, states, self.embeddings[batch.ids], batch)
        return vector_loss(meaning, batch, self.settings)


def read_batches(encoder: Encoder, batches: Sequence[Batch]) -> list[ReadBatch]:
    """Training batches with their states, and without the targets of the span head."""
    params = jax.device_put(in_precision(encoder.params, encoder.precision))

    def read(batch: Batch) -> ReadBatch:
        states = np.asarray(last_states(encoder.bert, params, batch.ids, batch.texts))
        return ReadBatch(batch._replace(targets=None), states)  # type: ignore[arg-type]

    return list(track(overlapped(read, batches), "Encoding batches", len(batches)))


def train_head(encoder: Encoder, batches: Sequence[ReadBatch], settings: TaggerSettings) -> Nested:
    """A vector head's parameters. The seed gives their start, and the order of the batches."""
    order = np.random.default_rng(settings.seed).permutation(settings.steps) % len(batches)
    params, _ = metric.train(
        # One compiled program serves every seed.
        HeadObjective(replace(settings, seed=0), encoder.params["words"]["embedding"]),
        initial_heads(encoder, settings)["vectors"],
        _optimizer(settings.head_learning_rate, settings.steps),
        Counted((batches[i] for i in order), settings.steps),
    )
    return params


@functools.cache
def _optimizer(learning_rate: float, steps: int) -> optax.GradientTransformation:
    return optax.chain(optax.clip_by_global_norm(1), adamw(learning_rate, steps))


@dataclass(frozen=True)
class ReadDomain:
    """A held-out domain: its labelled mentions and then its topics' names, among their tokens."""

    encoder: Encoder
    labels: list[Label]
    tokens: Tokens
    states: np.ndarray  # [tokens, width]
    context: np.ndarray  # [mentions and names, ...] as `tokens.around` gives it
    in_span: np.ndarray

    @classmethod
    def of(cls, encoder: Encoder, domain: Domain) -> Self:
        opinions, places = labelled_opinions(domain)
        labels = [label for _, label in opinions]
        names, first = topic_names(labels), len(domain.sentences)
        whole = tag_table((number, (0, len(name))) for number, name in enumerate(names, first))
        tokens = tokenize([*(mark_emoji(x.text) for x in domain.sentences), *names], encoder)
        around = tokens.around(np.concatenate([places, whole]))
        return cls(encoder, labels, tokens, encoder.states(tokens.ids), *around)

    def score(self, params: Nested, settings: TaggerSettings) -> dict[str, float]:
        """`score_vectors` for the head with these parameters."""
        head = VectorHead(settings.composer, settings.hidden)
        read = self.encoder, self.tokens, self.states, self.context, self.in_span
        topics, issues, _ = mention_meanings(head, jax.device_put(params), *read)
        count = len(self.labels)
        return score_vectors(self.labels, topics[:count], issues[:count], topics[count:])
