"""The method's outline: reviews -> opinions -> points -> topics -> issues -> counts."""

from dataclasses import dataclass, replace

import numpy as np

from addml import devices
from addml.corpus.columns import Reading
from addml.corpus.reviews import Reviews
from addml.edits.applying import correct_topics
from addml.edits.corrections import match_edits
from addml.edits.table import Edits
from addml.edits.teacher import Teacher
from addml.encoder.description import Source
from addml.issues.finding import find_issues
from addml.issues.records import Issues
from addml.opinions.points import Points
from addml.opinions.records import Opinions, Search
from addml.progress import announce, log
from addml.recipes.choice import Models
from addml.report.analysis import Analysis
from addml.report.counting import count_reviews, tally
from addml.store import stages
from addml.store.models import Model
from addml.topics import assignment
from addml.topics.attended import attended_words
from addml.topics.codebook import Codebook
from addml.topics.coder import Coder
from addml.topics.discovery import TopicRequest, discover_topics
from addml.topics.extension import SavedTopics, extend_topics
from addml.topics.records import Topics


@dataclass(frozen=True)
class Request:
    """What a user asks of a fit, besides the data and the recipe."""

    groups: int | None
    depth: int
    codebook: Codebook | None
    edits: Edits
    listed: list[str] | None
    reading: Reading
    teacher: Teacher


@dataclass(frozen=True)
class _Read:
    """An input, as far as its topics."""

    opinions: Opinions
    points: Points
    topics: Topics
    coder: Coder


def fit(reviews: Reviews, request: Request, models: Models) -> tuple[Model, Analysis, Edits]:
    """The model, what it says of the reviews, and the edits that a language model gave."""
    announce(models.notes)
    log.info("Computing on %s", devices.describe())
    book = request.codebook
    recipe = stages.new_recipe(models, book.texts if book else ())
    finder = stages.new_finder(reviews, models, recipe)
    asked = TopicRequest.of(models.config, request.groups, request.depth, book)

    opinions = recipe.completed(finder.find(Search(request.listed)))
    points = recipe.learn(opinions)
    log.info("Grouping")
    seen = _Read(opinions, points, *discover_topics(opinions, points, asked))

    taught = request.teacher.teach(
        opinions.mentions, seen.topics.taxonomy, book.topics if book else []
    )
    edits = taught.edits.overruled_by(request.edits, opinions.mentions.fold)
    read = _corrected(seen, edits, request.listed, finder, recipe, asked) if edits else seen

    codebook = book and book.renamed(read.coder.groups)
    common, vectors = assignment.commonest_phrases(read.opinions.mentions, read.points, read.topics)
    issues, issue_coders = find_issues(read.opinions, read.topics, stages.tagger_of(finder, recipe))
    analysis = replace(
        _analyse(read, issues, edits, codebook, [*models.notes, *taught.notes]),
        doubts=assignment.doubts_of(
            read.opinions.mentions, read.topics, common, vectors, edits.groups
        ),
    )
    model = Model(
        network=stages.as_saved(models, finder, recipe),
        topics=SavedTopics(read.topics.taxonomy, read.coder, codebook),
        issues=issue_coders,
        phrases={
            analysis.mentions.phrases[i]: x
            for i, x in zip(common, vectors.astype(np.float16), strict=True)
        },
        counts=analysis.spelling_counts,
        edits=edits,
        listed=request.listed,
        reading=request.reading,
        tallies=tally(analysis.counts, issues),
    )
    return model, analysis, taught.edits


def apply(reviews: Reviews, model: Model, encoder: Source | None, budget: int) -> Analysis:
    """Read new reviews with a saved model. Nothing is trained."""
    log.info("Computing on %s", devices.describe())
    edits, saved = model.edits, model.topics
    recipe = stages.saved_recipe(model.network, encoder)
    finder = stages.saved_finder(reviews, model.network, encoder, recipe, budget)

    search = Search(model.listed, [*model.counts, *edits.wanted()], edits.groups)
    opinions = recipe.completed(finder.find(search))
    points = recipe.points(opinions)
    read = _Read(
        opinions, points, extend_topics(opinions, points, saved, edits.parents), saved.coder
    )
    tagger = stages.tagger_of(finder, recipe)
    issues, _ = find_issues(opinions, read.topics, tagger, model.issues, model.tallies.reviews)
    return replace(_analyse(read, issues, edits, saved.codebook, []), earlier=model.tallies)


def _corrected(
    seen: _Read,
    edits: Edits,
    listed: list[str] | None,
    finder: stages.Finder,
    recipe: stages.Recipe,
    asked: TopicRequest,
) -> _Read:
    """Edits correct the topics that the person saw. They may add phrases, or teach the recipe."""
    log.info("Applying the edits")
    opinions, points = finder.find(Search(listed, edits.wanted(), edits.groups)), seen.points
    corrections = match_edits(edits, opinions.mentions, seen.topics.taxonomy)
    labels = corrections.labels(opinions.mentions.counts)
    is_same = opinions.mentions.are_same(seen.opinions.mentions)
    opinions = seen.opinions if is_same else recipe.completed(opinions)
    if labels is not None or not is_same:
        points = recipe.learn(opinions, labels)
    return _Read(
        opinions,
        points,
        *correct_topics(seen.topics, seen.coder, opinions, points, corrections, asked),
    )


def _analyse(
    read: _Read, issues: Issues, edits: Edits, codebook: Codebook | None, notes: list[str]
) -> Analysis:
    opinions, points, topics = read.opinions, read.points, read.topics
    return Analysis(
        opinions=replace(opinions, vectors=None),
        topics=topics,
        fit=assignment.fits(points, topics),
        attended=attended_words(opinions, points, topics),
        issues=issues,
        counts=count_reviews(opinions, topics, issues),
        edits=edits,
        codebook=codebook,
        notes=[*opinions.mentions.notes, *notes, *topics.notes],
        doubts=[],
        earlier=None,
    )
