"""The method's outline: reviews -> opinions -> features -> vectors -> topics -> counts."""

from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np

from addml import devices
from addml.analysis import Analysis, Model, spelling_counts
from addml.config import Config
from addml.corpus.columns import Reading
from addml.corpus.reviews import Reviews
from addml.counting import count_reviews, tally
from addml.encoder.encoding import Encoder
from addml.encoder.words import WordVectors
from addml.features.blocks import Sampling, choose_embedder, feature_blocks
from addml.features.extraction import Embedder
from addml.features.meanings import text_meanings
from addml.learning.fitting import Learner
from addml.learning.inference import EmbedPhrases, embed
from addml.learning.record import Embedded, Metric
from addml.opinions.finder import Finder
from addml.opinions.records import Mentions, Search
from addml.pretrained.weights import Weights
from addml.progress import log
from addml.teacher.teaching import Teacher
from addml.topics.clustering import CORE
from addml.topics.correcting import correct_topics
from addml.topics.discovery import Names, Shape, choose_exemplars, discover_topics
from addml.topics.edits import Edits
from addml.topics.extension import SavedTopics, extend_topics, recognise
from addml.topics.grouping import FindGroups
from addml.topics.matching import match_edits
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
    teacher: Teacher


@dataclass(frozen=True)
class Stages:
    """The stages that hold models."""

    finder: Finder
    encoder: Encoder | None  # with the adapter merged in
    adapter: Weights | None
    learner: Learner
    embed_phrases: EmbedPhrases
    find_groups: FindGroups
    notes: list[str]  # on the models that are not used


def fit(reviews: Reviews, request: Request, stages: Stages) -> Analysis:
    """Find the reviews' opinions, learn a metric on them, and group and arrange their phrases."""
    config, shape = request.config, request.shape
    opinions, finder = stages.finder.find(reviews, Search(request.listed))
    embedder = choose_embedder(config, opinions.mentions, stages.encoder, shape.codebook_texts)
    metric, embedded = _learn(opinions.mentions, embedder, config, stages)
    log.info("Grouping")
    names = _names(embedder, stages)
    topics, coder = discover_topics(opinions, embedded, shape, names, stages.find_groups)

    codebook = shape.codebook.topics if shape.codebook else []
    teaching = request.teacher.teach(opinions.mentions, topics.taxonomy, codebook)
    edits = teaching.edits.overruled_by(request.edits, opinions.mentions.fold)

    # Those topics are what the person saw. Edits may add phrases, and then they correct the topics.
    if edits:
        log.info("Applying the edits")
        search = Search(request.listed, edits.wanted(), edits.groups)
        seen = opinions.mentions
        opinions, finder = stages.finder.find(reviews, search)
        corrections = match_edits(edits, opinions.mentions, topics.taxonomy)
        lesson = corrections.lesson(opinions.mentions.counts)
        if lesson is not None or not opinions.mentions.are_same(seen):
            metric, embedded = _learn(opinions.mentions, embedder, config, stages, lesson)
        topics = correct_topics(topics, opinions.mentions, embedded.vectors, corrections, shape)
        coder = coder and coder.renamed(corrections.successors)

    mentions, counts = opinions.mentions, count_reviews(opinions, topics)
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
        tallies=tally(counts),
    )
    notes = [*mentions.notes, *stages.notes, *teaching.notes, *topics.notes]
    attended = dict(enumerate(embedded.attended))
    return Analysis(model, opinions, topics, issues, counts, attended, notes, teaching.edits)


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
    blocks = feature_blocks(embedder, mentions, sampling, CORE, known.to_encode)
    embedded = embed(model.metric, blocks, stages.embed_phrases)

    vocabulary = _names(embedder, stages).vocabulary
    topics = extend_topics(opinions, known, embedded, model.topics, edits, vocabulary)
    issues = recurring_issues(opinions, topics, _paraphrases(embedder))
    attended = dict(zip(known.to_encode.tolist(), embedded.attended, strict=False))
    counts, notes = count_reviews(opinions, topics), [*mentions.notes, *topics.notes]
    return Analysis(model, opinions, topics, issues, counts, attended, notes)


def _learn(
    mentions: Mentions,
    embedder: Embedder,
    config: Config,
    stages: Stages,
    lesson: np.ndarray | None = None,
) -> tuple[Metric, Embedded]:
    """A metric from the commonest phrases, and all phrases in it."""
    log.info("Encoding %s phrases on %s", f"{len(mentions.phrases):,}", devices.describe())
    blocks = feature_blocks(embedder, mentions, Sampling.of(config), CORE)
    commonest = next(blocks)
    metric = stages.learner.learn(commonest, lesson)
    return metric, embed(metric, chain([commonest], blocks), stages.embed_phrases)


def _names(embedder: Embedder, stages: Stages) -> Names:
    """Only the pretrained metric has learned where the known names lie."""
    embed_names = partial(text_meanings, embedder)
    return Names(embed_names, load_vocabulary(embed_names) if stages.adapter else None)


def _paraphrases(embedder: Embedder) -> Embed | None:
    """The adapter draws all that is said of a topic together; the plain encoder tells it apart."""
    if not isinstance(embedder, Encoder):
        return None
    return partial(text_meanings, embedder.with_adapter({}))
