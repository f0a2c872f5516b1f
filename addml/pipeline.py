"""The method's outline: reviews -> opinions -> features -> vectors -> topics."""

from dataclasses import dataclass
from functools import partial
from itertools import chain

from addml import devices
from addml.analysis import Analysis, Model, spelling_counts, tally
from addml.config import Config
from addml.corpus.columns import Reading
from addml.corpus.reviews import Reviews
from addml.encoder.encoding import Encoder
from addml.encoder.words import WordVectors
from addml.features.blocks import Sampling, choose_embedder, feature_blocks
from addml.features.extraction import Embedder
from addml.features.meanings import text_meanings
from addml.learning.fitting import Learner
from addml.learning.inference import embed
from addml.opinions.finder import Finder
from addml.opinions.records import Search
from addml.pretrained.weights import Weights
from addml.progress import log
from addml.topics.clustering import CORE
from addml.topics.discovery import Names, Shape, choose_exemplars, discover_topics
from addml.topics.edits import Edits, constrain
from addml.topics.extension import SavedTopics, extend_topics, recognise
from addml.topics.recurring import recurring_issues
from addml.topics.vocabulary import Embed, load_vocabulary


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

    finder: Finder
    encoder: Encoder | None  # with the adapter merged in
    adapter: Weights | None
    learner: Learner
    notes: list[str]  # on the models that are not used


def fit(reviews: Reviews, request: Request, stages: Stages) -> Analysis:
    """Find the reviews' opinions, learn a metric on them, and group and arrange their phrases."""
    config, edits = request.config, request.edits
    search = Search(request.listed, edits.wanted(), edits.groups)
    opinions, finder = stages.finder.find(reviews, search)
    mentions = opinions.mentions
    constraints = constrain(edits, mentions.phrases, request.shape.groups, mentions.fold)

    log.info("Encoding %s phrases on %s", f"{len(mentions.phrases):,}", devices.describe())
    embedder = choose_embedder(config, mentions, stages.encoder, request.shape.codebook_texts)
    blocks = feature_blocks(embedder, mentions, Sampling.of(config), CORE)
    commonest = next(blocks)
    metric = stages.learner.learn(commonest, constraints.pinned)
    embedded = embed(metric, chain([commonest], blocks))

    log.info("Grouping")
    names = _names(embedder, stages)
    topics, coder = discover_topics(opinions, embedded, edits, constraints, request.shape, names)
    issues = recurring_issues(opinions, topics, _paraphrases(embedder))

    model = Model(
        metric=metric,
        encoder=stages.encoder.source.stamp if stages.encoder else None,
        word_vectors=embedder if isinstance(embedder, WordVectors) else None,
        adapter=stages.adapter,
        finder=finder,
        topics=SavedTopics(topics.taxonomy, choose_exemplars(mentions, embedded, topics), coder),
        counts=spelling_counts(mentions, topics.taxonomy),
        edits=edits,
        listed=request.listed,
        reading=request.reading,
        tallies=tally(opinions, topics),
    )
    notes = [*mentions.notes, *stages.notes, *topics.notes]
    return Analysis(model, opinions, topics, issues, dict(enumerate(embedded.attended)), notes)


def apply(reviews: Reviews, model: Model, stages: Stages) -> Analysis:
    """Read new reviews with a saved model. Nothing is trained."""
    edits = model.edits
    search = Search(model.listed, [*model.counts, *edits.wanted()], edits.groups)
    opinions, _ = stages.finder.find(reviews, search)
    mentions = opinions.mentions
    known = recognise(mentions, model.topics.taxonomy, edits)

    log.info("Encoding %s phrases on %s", f"{len(known.to_encode):,}", devices.describe())
    embedder = model.word_vectors or stages.encoder
    assert embedder is not None
    sampling = Sampling.of(model.metric.config)
    embedded = embed(
        model.metric, feature_blocks(embedder, mentions, sampling, CORE, known.to_encode)
    )

    vocabulary = _names(embedder, stages).vocabulary
    topics = extend_topics(opinions, known, embedded, model.topics, edits, vocabulary)
    issues = recurring_issues(opinions, topics, _paraphrases(embedder))
    attended = dict(zip(known.to_encode.tolist(), embedded.attended, strict=False))
    return Analysis(model, opinions, topics, issues, attended, [*mentions.notes, *topics.notes])


def _names(embedder: Embedder, stages: Stages) -> Names:
    """Only the pretrained metric has learned where the known names lie."""
    embed_names = partial(text_meanings, embedder)
    return Names(embed_names, load_vocabulary(embed_names) if stages.adapter else None)


def _paraphrases(embedder: Embedder) -> Embed | None:
    """The adapter draws all that is said of a topic together; the plain encoder tells it apart."""
    return (
        partial(text_meanings, embedder.with_adapter({})) if isinstance(embedder, Encoder) else None
    )
