"""The method's outline: mentions -> features -> metric -> vectors -> groups -> tree."""

from collections import Counter
from collections.abc import Iterable
from contextlib import nullcontext
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from addml import devices, reuse
from addml.config import Config
from addml.corpus.columns import Reading
from addml.corpus.mentions import Mentions
from addml.embed.blocks import choose_embedder, feature_blocks
from addml.embed.encoder import Encoder
from addml.embed.features import Features
from addml.embed.words import WordVectors
from addml.errors import some
from addml.grouping import arranging, placement, subject
from addml.grouping.clustering import CORE, cluster_beside
from addml.grouping.edits import Constraints, Edits
from addml.grouping.naming import name_groups
from addml.grouping.taxonomy import spellings
from addml.metric.attended import attended_words
from addml.metric.inference import embed_phrases
from addml.metric.learning import carry_on
from addml.metric.record import Metric
from addml.model import Analysis, EncoderStamp, Model, tally
from addml.progress import alongside, log
from addml.vectors import mean_by, unit


class Request(NamedTuple):
    """What a user asks of a fit, besides the data."""

    config: Config
    groups: int | None
    depth: int
    edits: Edits
    listed: list[str] | None
    reading: Reading


class Embedded(NamedTuple):
    """Phrases in the learned space. Only the first block's have contexts and attended words."""

    vectors: np.ndarray
    contexts: np.ndarray
    attended: list[Counter[str]]


def fit(
    mentions: Mentions, told: Constraints, encoder: Encoder | None, request: Request
) -> Analysis:
    """Learn a metric on these mentions, and group and arrange their phrases."""
    config, everything = request.config, np.arange(len(mentions.phrases))
    log.info("Encoding %s phrases on %s", f"{len(everything):,}", devices.describe())
    embedder = choose_embedder(config, mentions, encoder)
    blocks = feature_blocks(config, embedder, mentions, everything, CORE)
    core = next(blocks)
    # Compiling and training leave a core idle, which the teaching of sentiment can use.
    teach = partial(reuse.teach, mentions, encoder, config.seed)
    with alongside(teach) if devices.is_single() else nullcontext(teach) as taught:
        metric = carry_on(*reuse.begin(config, core), core, told.named[:CORE])
        log.info("Judging sentiment")
        sentiment = taught()
    sentiments, strengths = reuse.judge(sentiment, mentions)
    embedded = embed(metric, chain([core], blocks))

    log.info("Grouping")
    kept = np.flatnonzero(~told.ignored)
    phrases, counts = [mentions.phrases[i] for i in kept], mentions.counts[kept]
    vectors = embedded.vectors[kept]
    labels = np.full(len(everything), -1)
    pointed = subject.pointed_at(mentions)[kept]
    # Where a person tagged the phrases, the thing reviewed is one aspect among the others.
    apart = subject.subject_phrases(pointed, counts) & (not mentions.tagged)
    labels[kept] = cluster_beside(apart, vectors, counts, config, request.groups, told.named[kept])
    groups = name_groups(phrases, counts, vectors, labels[kept], told.names)
    parents = arranging.arrange(
        groups,
        contexts=arranging.group_contexts(embedded.contexts, labels, config.neighbours),
        meanings=mean_by(labels[kept], vectors),
        counts=np.bincount(labels[kept], counts),
        root=subject.subject_group(pointed, counts, labels[kept]),
        depth=request.depth,
    )
    taxonomy = arranging.edited(parents, request.edits, spellings(mentions.forms, groups, labels))
    notes = [*mentions.notes, *told.notes]
    if absent := [repr(name) for name in request.edits.parents if name not in taxonomy.parents]:
        notes.append(f"Warning: there is no group {some(absent)}; its parent is kept for later.")
        log.warning("%s", notes[-1])
    anchors = unit(vectors[:CORE])
    doubts = placement.doubts(
        anchors, labels[kept][:CORE], counts[:CORE], told.named[kept][:CORE] >= 0
    )

    source = encoder.source if encoder else None
    model = Model(
        metric=metric,
        encoder=EncoderStamp(source.name, source.revision, source.fingerprint) if source else None,
        word_vectors=embedder if isinstance(embedder, WordVectors) else None,
        sentiment=sentiment,
        taxonomy=taxonomy,
        counts={form: n for i in kept for form, n in mentions.forms[i].items()},
        anchors=phrases[:CORE],
        vectors=anchors.astype(np.float16),
        edits=request.edits,
        listed=request.listed,
        reading=request.reading,
        tallies=tally(mentions, groups, labels, sentiments),
    )
    return Analysis(
        model=model,
        mentions=mentions,
        groups=groups,
        labels=labels,
        taxonomy=taxonomy,
        sentiments=sentiments,
        strengths=strengths,
        attended=dict(enumerate(embedded.attended)),
        doubts=[placement.Doubt(int(kept[d.phrase]), d.alternatives) for d in doubts],
        new_themes=None,
        notes=notes,
    )


def embed(metric: Metric, blocks: Iterable[Features]) -> Embedded:
    """Each block is dropped once its vectors are known, so memory stays bounded."""
    vectors, first = [], None
    for features in blocks:
        output = embed_phrases(metric, features.arrays)
        vectors.append(output.vector)
        first = first or (output.context, attended_words(features, output.attention))
    assert first is not None
    return Embedded(np.concatenate(vectors), *first)
