"""Train the metric's adapter: mentions of one topic come near each other, and near its name.

Only items of one domain are compared, since another domain may draw its lines elsewhere. A mention
is the mean of its phrase's states, and a name or a bare phrase is the mean of all its states.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from flax import struct

from addml import metric
from addml.arrays import Nested
from addml.encoder import Bert, Encoder, init_adapter
from addml.encoder.packing import ROW
from addml.errors import InputError
from addml.features.windows import window
from addml.opinions.tagger.words import MOST_WORDS
from addml.pretrained.weights import Weights, half_precision
from addml.pretraining.labelled import OVERALL, Domain, Sentence
from addml.pretraining.setup import PRECISION, TrainingData, adamw, lay_out
from addml.progress import Counted

LOSSES = ("contrastive", "pair")

_WINDOW_WORDS = 16
_ITEMS_PER_ROW = 8
_ROWS_PER_DOMAIN = 16
_BARE_SHARE = 0.25  # of the mentions, which are read without their sentence
_MOST_TOPICS = 20  # of a domain, in one step


@dataclass(frozen=True)
class AdapterSettings:
    seed: int = 0
    steps: int = 900
    rows: int = 32  # of 64 tokens, in each step
    learning_rate: float = 1.5e-3
    rank: int = 32
    frozen_layers: int = 0  # the first layers, which get no adapter
    dropout: float = 0.1
    loss: str = "contrastive"
    temperature: float = 0.1
    hold: float = 1.5  # the weight of 1 - cosine between a vector and the frozen encoder's
    exact_share: float = 0.35  # of each step's domains
    loose_share: float = 0.05


class Item(NamedTuple):
    """A text, and which of its tokens are pooled."""

    ids: np.ndarray
    pooled: np.ndarray
    topic: str


class Topic(NamedTuple):
    name: Item
    mentions: list[Item]
    phrases: list[Item]  # on their own


class Batch(NamedTuple):
    ids: np.ndarray  # [rows, tokens]
    texts: np.ndarray  # [rows, tokens] each token's item; -1 for padding
    pooled: np.ndarray  # [rows, tokens]
    topics: np.ndarray  # [items] -1 for padding
    domains: np.ndarray  # [items]


class AdapterObjective(struct.PyTreeNode):
    """A batch loss within each domain, and a pull towards the frozen encoder's vectors."""

    bert: Bert = struct.field(pytree_node=False)
    settings: AdapterSettings = struct.field(pytree_node=False)
    frozen: Nested

    def __call__(self, adapter: Nested, batch: Batch, key: jax.Array) -> jax.Array:
        with jax.default_matmul_precision(PRECISION):
            vectors = self._vectors({"params": self.frozen, "adapter": adapter}, batch, key)
            before = self._vectors({"params": self.frozen}, batch, key)
        same_domain = batch.domains[:, None] == batch.domains
        positive, negative = (
            jnp.asarray(kind & same_domain) for kind in metric.label_pairs(batch.topics)
        )
        if self.settings.loss == "contrastive":
            loss = metric.supervised_contrastive_loss(
                vectors, positive, negative, self.settings.temperature
            )
        else:
            # At this length, t = 5 puts the margins at cosines of 0.5 and 0.25.
            loss = metric.batch_logistic_loss(2 * vectors, positive, negative, threshold=5) * 4
        drift = jnp.mean(1 - jnp.sum(vectors * before, axis=1), where=batch.topics >= 0)
        return loss + self.settings.hold * drift

    def _vectors(self, variables: Nested, batch: Batch, key: jax.Array) -> jax.Array:
        states = jnp.asarray(
            self.bert.apply(variables, batch.ids, batch.texts, rngs={"dropout": key})
        )
        item = jnp.where(batch.pooled, batch.texts, -1).ravel()
        members = jax.nn.one_hot(item, len(batch.topics), axis=0)
        return metric.normalise(members @ states.reshape(len(item), -1))


def train_adapter(
    encoder: Encoder,
    data: TrainingData,
    settings: AdapterSettings,
    workdir: Path | None = None,
    start: Weights | None = None,
) -> Weights:
    """Train from nothing, or from `start`."""
    if settings.loss not in LOSSES:
        raise InputError(f"loss is {settings.loss!r}. Choose from {', '.join(LOSSES)}.")
    fresh = init_adapter(encoder.params, settings.rank, None, settings.seed, settings.frozen_layers)
    adapter = start.arrays["adapter"] if start else fresh
    written_share = 1 - settings.exact_share - settings.loose_share
    pools = [
        (settings.exact_share, [_topics(encoder, domain) for domain in data.exact]),
        (settings.loose_share, [_topics(encoder, domain) for domain in data.loose]),
        (written_share, list(_written_topics(encoder, data))),
    ]
    pools = [(share, [topics for topics in pool if len(topics) > 1]) for share, pool in pools]
    pools = [(share, pool) for share, pool in pools if share and pool]
    if not pools:
        raise InputError("No domain has two topics. Fill in the column 'topic'.")
    adapter, _ = metric.train(
        AdapterObjective(encoder.bert.clone(dropout=settings.dropout), settings, encoder.params),
        jax.tree.map(lambda x: np.asarray(x, np.float32), adapter),
        adamw(settings.learning_rate, settings.steps),
        Counted(_batches(pools, settings), settings.steps),
        seed=settings.seed,
        workdir=workdir,
        settings=asdict(settings),
    )
    arrays = half_precision({"adapter": adapter})
    return Weights("metric", encoder.source.stamp, asdict(settings), arrays)


def _written_topics(encoder: Encoder, data: TrainingData) -> Iterator[list[Topic]]:
    """Each taxonomy's phrases, with the synthetic sentences of its domain."""
    sentences: dict[str, list[Sentence]] = defaultdict(list)
    for domain in (*data.templated, *data.written * 3):  # a written sentence teaches more
        sentences[domain.name] += domain.sentences
    for name in dict.fromkeys([*data.taxonomies, *sentences]):
        listed = {t.name: [*t.nouns, *t.judgements] for t in data.taxonomies.get(name, [])}
        yield _topics(encoder, Domain(name, sentences[name]), listed)


def _topics(
    encoder: Encoder, domain: Domain, listed: dict[str, list[str]] | None = None
) -> list[Topic]:
    windows, exact = defaultdict(list), domain.is_exact
    for sentence in domain.sentences:
        for label in sentence.labels:
            # What a loose set calls overall is often a topic that it has no name for.
            if label.phrase and label.topic and (exact or label.topic != OVERALL):
                cut = window(sentence.text, *label.phrase, _WINDOW_WORDS)
                if len(cut.text[cut.start : cut.end].split()) <= MOST_WORDS + 2:
                    windows[label.topic].append(cut)
    topics = []
    for topic in dict.fromkeys([*windows, *(listed or {})]):
        phrases = [text[start:end].lower() for text, start, end in windows[topic]]
        bare = (listed or {}).get(topic) or phrases
        name, *alone = (
            Item(np.array(tokens.ids), np.ones(len(tokens), bool), topic)
            for tokens in encoder.tokens([topic, *bare])
        )
        mentions = []
        for cut, tokens in zip(
            windows[topic], encoder.tokens([w.text for w in windows[topic]]), strict=True
        ):
            pooled = np.array([a < cut.end and b > cut.start for a, b in tokens.offsets])
            if pooled.any() and len(pooled) <= ROW:
                mentions.append(Item(np.array(tokens.ids), pooled, topic))
        topics.append(Topic(name, mentions, alone))
    return topics


def _draw(topics: Sequence[Topic], count: int, random: np.random.Generator) -> list[Item]:
    """Some topics' names, and then their mentions and phrases. Large topics come up more often."""
    sizes = np.sqrt([len(topic.mentions) + len(topic.phrases) for topic in topics])
    most = min(_MOST_TOPICS, max(count // 5, 2), len(topics))
    chosen = random.choice(len(topics), most, replace=False, p=sizes / sizes.sum())
    items = [topics[i].name for i in chosen]
    for i in random.choice(chosen, count - most, p=sizes[chosen] / sizes[chosen].sum()):
        topic = topics[i]
        kind = (
            topic.phrases if not topic.mentions or random.random() < _BARE_SHARE else topic.mentions
        )
        items.append(kind[random.integers(len(kind))])
    return items


def _batches(
    pools: Sequence[tuple[float, list[list[Topic]]]], settings: AdapterSettings
) -> Iterator[Batch]:
    random, shares = np.random.default_rng(settings.seed), np.array([s for s, _ in pools])
    blocks = np.array_split(np.arange(settings.rows), max(settings.rows // _ROWS_PER_DOMAIN, 1))
    shape, items = (settings.rows, ROW), settings.rows * _ITEMS_PER_ROW
    for _ in range(settings.steps):
        batch = Batch(
            ids=np.zeros(shape, np.int32),
            texts=np.full(shape, -1, np.int32),
            pooled=np.zeros(shape, bool),
            topics=np.full(items, -1, np.int32),
            domains=np.zeros(items, np.int32),
        )
        number = 0
        for domain, rows in enumerate(blocks):
            _, pool = pools[random.choice(len(pools), p=shares / shares.sum())]
            drawn = _draw(pool[random.integers(len(pool))], len(rows) * _ITEMS_PER_ROW, random)
            topic_numbers: dict[str, int] = {}
            for item, row, columns in lay_out(drawn, len(rows)):
                place = rows[row], columns
                batch.ids[place], batch.texts[place], batch.pooled[place] = (
                    item.ids,
                    number,
                    item.pooled,
                )
                batch.topics[number] = topic_numbers.setdefault(item.topic, len(topic_numbers))
                batch.domains[number] = domain
                number += 1
        yield batch
