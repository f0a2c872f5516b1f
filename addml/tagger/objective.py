"""The tagger's loss: on spans, on urgent sentences, and on the vectors of mentions."""

import jax
import jax.numpy as jnp
import optax
from flax import struct

from addml import metric
from addml.arrays import Nested
from addml.encoder.bert import Bert
from addml.encoder.weights import in_precision
from addml.tagger.batches import Batch
from addml.tagger.network import Meaning, Span, SpanHead, UrgencyHead, VectorHead
from addml.tagger.outputs import POLARITY, VERDICT
from addml.tagger.settings import TaggerSettings


class TaggerObjective(struct.PyTreeNode):
    """A function of the parameters, a batch and a random key, as `metric.train` takes it."""

    bert: Bert = struct.field(pytree_node=False)
    settings: TaggerSettings = struct.field(pytree_node=False)
    precision: str = struct.field(pytree_node=False)
    mask_id: int = struct.field(pytree_node=False)
    frozen: Nested  # the encoder's parameters that are not trained

    def __call__(self, params: Nested, batch: Batch, key: jax.Array) -> jax.Array:
        settings, (masking, dropout) = self.settings, jax.random.split(key)
        # A word that is hidden now and then must be told from its context.
        hidden = batch.opens_word & jax.random.bernoulli(masking, settings.masked, batch.ids.shape)
        ids = jnp.where(hidden, self.mask_id, batch.ids)
        with jax.default_matmul_precision("default"):
            encoder = {"params": in_precision(self.frozen | params["layers"], self.precision)}
            states = jnp.asarray(
                self.bert.apply(encoder, ids, batch.texts, rngs={"dropout": dropout})
            )
            logits = SpanHead().apply({"params": params["spans"]}, states, batch.opens_word)
            evidence = UrgencyHead().apply({"params": params["urgency"]}, states)
            head = VectorHead(settings.composer, settings.hidden)
            embeddings = self.frozen["words"]["embedding"][ids]
            meaning = batch_meanings(head, params["vectors"], states, embeddings, batch)
            return (
                settings.span_weight * span_loss(jnp.asarray(logits), batch)
                + settings.urgent_weight * urgency_loss(jnp.asarray(evidence), batch)
                + vector_loss(meaning, batch, settings)
            )


def batch_meanings(
    head: VectorHead, params: Nested, states: jax.Array, embeddings: jax.Array, batch: Batch
) -> Meaning:
    """[rows * mentions, ...] from [rows, tokens, width] last states and input embeddings.

    Each mention attends to its own passage in its row.
    """
    passage = jnp.take_along_axis(batch.texts, batch.in_span.argmax(axis=2), axis=1)
    mask, in_span = batch.texts[:, None] == passage[..., None], jnp.asarray(batch.in_span)
    spans = Span(states, mask, in_span, in_span @ embeddings)
    in_row = jax.vmap(lambda span: head.apply({"params": params}, span), [Span(None, 0, 0, 0)])  # type: ignore[arg-type]
    return jax.tree.map(lambda x: x.reshape(-1, x.shape[-1]), jax.vmap(in_row)(spans))


def span_loss(logits: jax.Array, batch: Batch) -> jax.Array:
    """Cross-entropy over all spans, for each row."""
    values, weights = (x.astype("float32") for x in batch.targets)
    losses = optax.sigmoid_binary_cross_entropy(logits, values)
    losses = losses.at[..., VERDICT].multiply(0.5)
    losses = losses.at[..., POLARITY].set(
        -values[..., POLARITY] * jax.nn.log_softmax(logits[..., POLARITY])
    )
    return jnp.sum(weights * losses) / len(logits)


def urgency_loss(evidence: jax.Array, batch: Batch) -> jax.Array:
    """Cross-entropy over "none" and the kinds, for each row, of [rows, tokens, kinds] evidence."""
    same_text = (batch.texts[:, :, None] == batch.texts[:, None, :])[..., None]
    strongest = jnp.where(same_text, evidence[:, None], -1e9).max(axis=2)
    logits = jnp.pad(strongest, ((0, 0), (0, 0), (1, 0)))
    losses = optax.softmax_cross_entropy_with_integer_labels(logits, jnp.maximum(batch.urgent, 0))
    return jnp.sum(losses * (batch.urgent >= 0) * (1 + (batch.urgent > 0))) / len(logits)


def vector_loss(meaning: Meaning, batch: Batch, settings: TaggerSettings) -> jax.Array:
    """Within a domain, a topic's mentions and its name draw together, and so do an issue's.

    Each vector is also held near its anchor, the frozen encoder's view of its words and labels.
    """
    domains, topics, issues = map(jnp.ravel, (batch.domains, batch.topics, batch.issues))
    anchors = jnp.asarray(batch.anchors, "float32").reshape(len(domains), 3, -1)
    of_topic, of_issue, issue_names = anchors.swapaxes(0, 1)
    by_topic = _metric_loss(meaning.topic, topics, domains, settings)
    with_names = jnp.concatenate([meaning.issue, issue_names])
    by_issue = _metric_loss(with_names, jnp.tile(issues, 2), jnp.tile(domains, 2), settings)
    cosines = jnp.sum(meaning.topic * of_topic + 0.5 * meaning.issue * of_issue, axis=1)
    drift = jnp.sum((1.5 - cosines) * (domains >= 0)) / jnp.maximum(jnp.sum(domains >= 0), 1)
    return (
        settings.topic_weight * by_topic + settings.issue_weight * by_issue + settings.hold * drift
    )


def _metric_loss(
    vectors: jax.Array, labels: jax.Array, domains: jax.Array, settings: TaggerSettings
) -> jax.Array:
    """Another domain may draw its lines elsewhere, so its mentions make no pairs."""
    same_domain = domains[:, None] == domains
    positive, negative = (pairs & same_domain for pairs in metric.label_pairs(labels))  # type: ignore[arg-type]
    if settings.loss == "contrastive":
        return metric.supervised_contrastive_loss(vectors, positive, negative, settings.temperature)
    # At this length, t = 5 puts the margins at cosines of 0.5 and 0.25.
    return 4 * metric.batch_logistic_loss(2 * vectors, positive, negative, threshold=5)
