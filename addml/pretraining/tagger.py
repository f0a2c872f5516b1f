"""Train the tagger: an adapter on the encoder's first layers, and a head that scores spans."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from flax import struct

from addml.arrays import Nested
from addml.encoder import Bert, Encoder, init_adapter
from addml.encoder.adapters import adapted_depth
from addml.encoder.packing import ROW
from addml.metric import train
from addml.opinions.tagger.network import (
    OPINION,
    OUTPUTS,
    POLARITY,
    VERDICT,
    Rows,
    SpanHead,
    span_logits,
)
from addml.opinions.tagger.words import MOST_WORDS, first_tokens, passages, word_places
from addml.pretrained.weights import Weights, half_precision
from addml.pretraining.labelled import Domain, Sentence
from addml.pretraining.setup import PRECISION, TrainingData, adamw, lay_out
from addml.pretraining.span_targets import (
    POLARITY_LOSS,
    Targets,
    labelled_targets,
    run_together,
)
from addml.progress import Counted

_SENTENCES_PER_ROW = 4
_RUN_TOGETHER_SHARE = 0.3
_VERDICT_WEIGHT = 0.5


@dataclass(frozen=True)
class TaggerSettings:
    seed: int = 0
    steps: int = 1600
    rows: int = 32  # of 64 tokens, in each step
    learning_rate: float = 2e-3
    rank: int = 32
    depth: int = 3
    frozen_layers: int = 0  # the first of those, which get no adapter
    dropout: float = 0.1
    loose_share: float = 0.3  # of each step's sentences
    templated_share: float = 0.1
    threshold: float = 0.2  # the least probability of an opinion that is kept


class Example(NamedTuple):
    """One passage, with its targets at the first token of each word."""

    ids: np.ndarray
    word_tokens: np.ndarray
    targets: Targets


class TaggerObjective(struct.PyTreeNode):
    """Cross-entropy over the spans of packed rows."""

    bert: Bert = struct.field(pytree_node=False)
    frozen: Nested

    def __call__(self, params: Nested, batch: tuple[Rows, Targets], key: jax.Array) -> jax.Array:
        rows, (values, weights) = batch
        variables = {"params": self.frozen, "adapter": params["adapter"]}
        with jax.default_matmul_precision(PRECISION):
            logits = span_logits(self.bert, variables, params["head"], rows, key)
        either_or = optax.sigmoid_binary_cross_entropy(logits, values.astype(np.float32))
        polarity = optax.softmax_cross_entropy(logits[..., POLARITY], values[..., POLARITY])
        losses = (
            weights[..., OPINION] * either_or[..., OPINION]
            + weights[..., VERDICT] * either_or[..., VERDICT] * _VERDICT_WEIGHT
            + weights[..., POLARITY_LOSS] * polarity
        )
        return jnp.sum(losses) / len(rows.ids)


def train_tagger(
    encoder: Encoder,
    data: TrainingData,
    settings: TaggerSettings,
    workdir: Path | None = None,
    start: Weights | None = None,
) -> Weights:
    """Train from nothing, or from `start`."""
    params = _initial_params(encoder, settings) if start is None else start.arrays
    params = jax.tree.map(lambda x: np.asarray(x, np.float32), params)
    bert = encoder.bert.clone(depth=adapted_depth(params["adapter"]), dropout=settings.dropout)
    exact_share = 1 - settings.loose_share - settings.templated_share
    pools = [
        (exact_share, _examples(encoder, [*data.exact, *data.written], settings.seed, exact=True)),
        (settings.loose_share, _examples(encoder, data.loose, settings.seed, exact=False)),
        (settings.templated_share, _examples(encoder, data.templated, settings.seed, exact=True)),
    ]
    pools = [(share, pool) for share, pool in pools if share and pool]
    params, _ = train(
        TaggerObjective(bert, encoder.params),
        params,
        adamw(settings.learning_rate, settings.steps),
        Counted(_batches(pools, settings), settings.steps),
        seed=settings.seed,
        workdir=workdir,
        settings={name: value for name, value in vars(settings).items() if name != "threshold"},
    )
    return Weights("tagger", encoder.source.stamp, asdict(settings), half_precision(params))


def _initial_params(encoder: Encoder, settings: TaggerSettings) -> Nested:
    states, opens_word = np.zeros((1, 1, encoder.source.width), np.float32), np.ones((1, 1), bool)
    head = jax.jit(SpanHead().init)(jax.random.key(settings.seed), states, opens_word)["params"]
    adapter = init_adapter(
        encoder.params, settings.rank, settings.depth, settings.seed, settings.frozen_layers
    )
    return {"adapter": adapter, "head": head}


def _examples(
    encoder: Encoder,
    domains: Sequence[Domain],
    seed: int,
    exact: bool,
) -> list[Example]:
    sentences = [s for domain in domains for s in _with_run_ons(domain.sentences, seed)]
    cut = []
    for sentence in sentences:
        places = word_places(sentence.text, encoder.tokens)
        whole = labelled_targets(sentence, places, exact)
        cut += [(passage, whole) for passage in passages(sentence.text, places)]
    examples = []
    for (passage, whole), encoding in zip(
        cut, encoder.tokens([p.text for p, _ in cut]), strict=True
    ):
        tokens = first_tokens(passage, encoding)
        if len(encoding) <= ROW and (tokens >= 0).all():
            words = np.arange(len(tokens)) + passage.first
            weights = whole.weights[words] * np.isin(words, passage.scored)[:, None, None]
            examples.append(
                Example(np.array(encoding.ids), tokens, Targets(whole.values[words], weights))
            )
    return examples


def _with_run_ons(sentences: Sequence[Sentence], seed: int) -> list[Sentence]:
    """The sentences, and some of them again, run together with the next one or two."""
    random = np.random.default_rng(seed)
    firsts = np.flatnonzero(random.random(len(sentences)) < _RUN_TOGETHER_SHARE).tolist()
    return [
        *sentences,
        *(run_together(sentences[i : i + int(random.integers(1, 4))]) for i in firsts),
    ]


def _batches(
    pools: Sequence[tuple[float, list[Example]]], settings: TaggerSettings
) -> Iterator[tuple[Rows, Targets]]:
    random, shape = np.random.default_rng(settings.seed), (settings.rows, ROW)
    shares = np.array([share for share, _ in pools])
    for _ in range(settings.steps):
        kinds = random.choice(
            len(pools), _SENTENCES_PER_ROW * settings.rows, p=shares / shares.sum()
        )
        drawn = [pools[kind][1][random.integers(len(pools[kind][1]))] for kind in kinds]
        ids, texts = np.zeros(shape, np.int32), np.full(shape, -1, np.int32)
        opens_word = np.zeros(shape, bool)
        values = np.zeros((*shape, MOST_WORDS, OUTPUTS), np.float16)
        weights = np.zeros((*shape, MOST_WORDS, 3), np.float16)
        for number, (example, row, columns) in enumerate(lay_out(drawn, settings.rows)):
            ids[row, columns], texts[row, columns] = example.ids, number
            words = row, columns.start + example.word_tokens
            opens_word[words] = True
            values[words], weights[words] = example.targets
        yield Rows(ids, texts, opens_word), Targets(values, weights)
