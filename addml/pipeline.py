"""The method's outline: reviews -> opinions -> features -> vectors -> topics."""

from dataclasses import dataclass
from itertools import chain

from addml import devices
from addml.analysis import Analysis, Model, spelling_counts, tally
from addml.config import Config
from addml.corpus.columns import Reading
from addml.corpus.reviews import Reviews
from addml.encoder.encoding import Encoder
from addml.encoder.words import WordVectors
from addml.features.blocks import Sampling, choose_embedder, feature_blocks
from addml.learning.fitting import Learner
from addml.learning.inference import embed
from addml.opinions.finder import RuleFinder
from addml.opinions.records import Search
from addml.progress import log
from addml.topics.clustering import CORE
from addml.topics.discovery import Shape, choose_exemplars, discover_topics
from addml.topics.edits import Edits, constrain
from addml.topics.extension import extend_topics, recognise


@dataclass(frozen=True)
class Request:
    """What a user asks of a fit, besides the data."""

    config: Config
    shape: Shape
    edits: Edits
    listed: list[str] | None
    reading: Reading


@dataclass(frozen=True)
class Stages:
    """The stages that hold models."""

    finder: RuleFinder
    encoder: Encoder | None
    learner: Learner


def fit(reviews: Reviews, request: Request, stages: Stages) -> Analysis:
    """Find the reviews' opinions, learn a metric on them, and group and arrange their phrases."""
    config, edits = request.config, request.edits
    search = Search(request.listed, edits.wanted(), edits.key)
    opinions, sentiment = stages.finder.find(reviews, search)
    mentions = opinions.mentions
    constraints = constrain(edits, mentions.phrases, request.shape.groups)

    log.info("Encoding %s phrases on %s", f"{len(mentions.phrases):,}", devices.describe())
    embedder = choose_embedder(config, mentions, stages.encoder)
    blocks = feature_blocks(embedder, mentions, Sampling.of(config), CORE)
    commonest = next(blocks)
    metric = stages.learner.learn(commonest, constraints.pinned)
    embedded = embed(metric, chain([commonest], blocks))

    log.info("Grouping")
    topics = discover_topics(mentions, embedded, edits, constraints, request.shape)

    model = Model(
        metric=metric,
        encoder=stages.encoder.source.stamp if stages.encoder else None,
        word_vectors=embedder if isinstance(embedder, WordVectors) else None,
        sentiment=sentiment,
        taxonomy=topics.taxonomy,
        counts=spelling_counts(mentions, topics.taxonomy),
        exemplars=choose_exemplars(mentions, embedded, topics),
        edits=edits,
        listed=request.listed,
        reading=request.reading,
        tallies=tally(opinions, topics),
    )
    return Analysis(model, opinions, topics, dict(enumerate(embedded.attended)))


def apply(reviews: Reviews, model: Model, stages: Stages) -> Analysis:
    """Read new reviews with a saved model. Nothing is trained."""
    edits = model.edits
    search = Search(model.listed, [*model.counts, *edits.wanted()], edits.key)
    opinions, _ = stages.finder.find(reviews, search)
    mentions = opinions.mentions
    known = recognise(mentions, model.taxonomy, edits)

    log.info("Encoding %s phrases on %s", f"{len(known.to_encode):,}", devices.describe())
    embedder = model.word_vectors or stages.encoder
    assert embedder is not None
    sampling = Sampling.of(model.metric.config)
    embedded = embed(
        model.metric, feature_blocks(embedder, mentions, sampling, CORE, known.to_encode)
    )

    topics = extend_topics(
        mentions, known, embedded.vectors, model.taxonomy, model.exemplars, edits
    )
    attended = dict(zip(known.to_encode.tolist(), embedded.attended, strict=False))
    return Analysis(model, opinions, topics, attended)
