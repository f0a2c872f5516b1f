"""The method's outline: reviews -> opinions -> points -> topics -> edits -> issues -> counts."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from addml.corpus.columns import Reading
from addml.corpus.reviews import Reviews
from addml.corpus.scales import on_one_scale
from addml.edits.applying import correct_topics
from addml.edits.corrections import match_edits, note_unmet
from addml.edits.recoding import plan_recoding
from addml.edits.settings import TeachingSettings
from addml.edits.steering import Steering
from addml.edits.steps import Read, with_codes, with_examples, with_taught_groups
from addml.edits.table import Edits
from addml.edits.teacher import Teacher
from addml.edits.tuning import teach, teaches
from addml.encoder.description import Source
from addml.issues.finding import find_issues, follow_issues
from addml.issues.records import Issues
from addml.opinions.direction import with_directions
from addml.opinions.records import Search
from addml.progress import announce, log
from addml.recipes.choice import Models
from addml.recipes.head import HeadRecipe
from addml.report.analysis import Analysis
from addml.report.counting import count_reviews, tally
from addml.store.models import Model
from addml.store.reuse import tuned_tagger
from addml.store.stages import Stages
from addml.topics import assignment
from addml.topics.attended import attended_words
from addml.topics.codebook import Codebook
from addml.topics.discovery import TopicRequest, discover_topics
from addml.topics.doubts import doubtful_mentions, doubtful_phrases
from addml.topics.extension import SavedTopics, extend_topics


@dataclass(frozen=True)
class Request:
    """What a user asks of a fit, besides the data and the recipe."""

    groups: int | None
    depth: int
    codebook: Codebook | None
    edits: Edits  # the person's
    answered: Edits  # a language model's, from an earlier run
    listed: list[str] | None
    reading: Reading
    teacher: Teacher
    notes: list[str]


def fit(reviews: Reviews, request: Request, models: Models) -> tuple[Model, Analysis]:
    """The model, and what it says of the reviews."""
    announce(models.notes)
    book = request.codebook
    stages = Stages.new(reviews, models, book.texts if book else ())
    asked = TopicRequest.of(models.config, request.groups, request.depth, book)

    opinions = stages.find(Search(request.listed))
    points = stages.recipe.learn(opinions)
    log.info("Grouping")
    read = Read(opinions, points, *discover_topics(opinions, points, asked))

    answered, notes = request.teacher.answers(read, asked, request.edits, request.answered)
    given = answered.overruled_by(request.edits, opinions.mentions.fold).in_force()
    steering, edits = Steering(given, request.edits, answered, book), given.renamed()
    search = Search(request.listed, edits.wanted(), edits.groups)
    if edits:
        read = _corrected(read, edits, search, stages, asked)
    codebook = book and book.renamed(read.coder.groups, edits.last_name)
    moves = (codebook.parents if codebook else {}) | edits.parents
    is_taught = teaches(edits.codes, TeachingSettings())
    if is_taught:
        read, stages = _taught(
            read, edits, moves, search, stages, replace(asked, codebook=codebook)
        )
    uncoded, read = _recoded(read, steering, moves, stages)

    # A few codes leave the issues as they were found, so that they change nothing else.
    basis = read if is_taught or _issue_names(read) else uncoded
    issues, issue_coders = find_issues(
        basis.opinions, basis.topics, stages.tagger, _issue_names(basis)
    )
    if basis is not read:
        issues = follow_issues(read.opinions, read.topics, issue_coders)

    notes = [*request.notes, *models.notes, *notes, *announce(note_unmet(edits, read.topics))]
    analysis = _analyse(read, issues, given, codebook, notes)
    mentions = read.opinions.mentions
    common, vectors = assignment.commonest_phrases(mentions, read.points, read.topics)
    doubts = doubtful_phrases(mentions, read.topics, common, vectors, edits.groups)
    model = Model(
        network=stages.as_saved(),
        topics=SavedTopics(read.topics.taxonomy, read.coder, codebook),
        issues=issue_coders,
        phrases={
            mentions.phrases[i]: x for i, x in zip(common, vectors.astype(np.float16), strict=True)
        },
        counts=analysis.spelling_counts,
        steering=steering,
        listed=request.listed,
        reading=replace(request.reading, best_rating=analysis.mentions.rows.scales[0].best or None),
        tallies=tally(analysis.counts, issues, uncompared=_only_coded(read)),
    )
    return model, replace(analysis, doubts=doubts)


def apply(reviews: Reviews, model: Model, encoder: Source | None, budget: int) -> Analysis:
    """Read new reviews with a saved model. Nothing is trained."""
    edits, saved = model.steering.edits.renamed(), model.topics
    stages = Stages.saved(reviews, model.network, encoder, budget)

    opinions = stages.find(Search(model.listed, [*model.counts, *edits.wanted()], edits.groups))
    points = stages.recipe.points(opinions)
    moves = (saved.codebook.parents if saved.codebook else {}) | edits.parents
    read = Read(opinions, points, extend_topics(opinions, points, saved, moves), saved.coder)
    _, read = _recoded(read, model.steering, moves, stages)
    issues, _ = find_issues(
        read.opinions,
        read.topics,
        stages.tagger,
        _issue_names(read),
        model.issues,
        model.tallies.reviews,
    )
    analysis = _analyse(
        read, issues, model.steering.edits, saved.codebook, [], model.reading.best_rating or ""
    )
    return replace(analysis, earlier=model.tallies)


def _corrected(
    seen: Read, edits: Edits, search: Search, stages: Stages, asked: TopicRequest
) -> Read:
    """Edits correct the topics that the person saw. They may add phrases, or teach the recipe."""
    log.info("Applying the edits")
    opinions, points = stages.finder.find(search), seen.points
    corrections = match_edits(edits, opinions.mentions, seen.topics.taxonomy, seen.coder)
    labels = corrections.labels(opinions.mentions.counts)
    is_same = opinions.mentions.are_same(seen.opinions.mentions)
    opinions = seen.opinions if is_same else stages.recipe.completed(opinions)
    if labels is not None or not is_same:
        points = stages.recipe.learn(opinions, labels)
    return Read(
        opinions,
        points,
        *correct_topics(seen.topics, seen.coder, opinions, points, corrections, asked),
    )


def _taught(
    read: Read,
    edits: Edits,
    moves: Mapping[str, str],
    search: Search,
    stages: Stages,
    asked: TopicRequest,
) -> tuple[Read, Stages]:
    """The input as a tagger and a coder read it that the codes have taught."""
    if read.points.by_phrase or not isinstance(stages.recipe, HeadRecipe):
        note = "This run groups phrases, so coded sentences tune nothing. List phrases to teach it."
        return read.noting([note]), stages
    log.info("Learning from the coded sentences")
    tagger, lasting = stages.recipe.tagger, asked.codebook.topics if asked.codebook else []
    teaching = teach(
        edits.codes,
        tagger,
        read.coder,
        read.opinions.mentions,
        lasting,
        tuned_tagger,
        TeachingSettings(),
    )
    read = read.noting([teaching.note])
    if teaching.coder is read.coder:
        return read, stages
    taught = replace(read, coder=teaching.coder)
    if teaching.tagger is not tagger:
        stages = stages.with_tagger(teaching.tagger)
        opinions = stages.find(search)
        taught = replace(taught, opinions=opinions, points=stages.recipe.points(opinions))
    return with_taught_groups(read, taught, edits, moves, asked.groups), stages


def _recoded(
    read: Read, steering: Steering, moves: Mapping[str, str], stages: Stages
) -> tuple[Read, Read]:
    """The input once examples have gathered their mentions; and once its sentences are recoded."""
    if not (edits := steering.edits.renamed()).codes:
        return read, read
    recoding = plan_recoding(edits.codes, read.opinions, read.points, read.topics.names)
    read = with_examples(read, recoding.absent, edits, stages.tagger, moves)
    return read, with_codes(read, recoding, steering, moves, stages.finder.judged, stages.located)


def _issue_names(read: Read) -> dict[int, str]:
    return {mention: code.issue for mention, code in read.codes.items() if code.issue}


def _only_coded(read: Read) -> list[str]:
    """Groups that have just their coded sentences here, and will gather by them in later data."""
    coded = {code.group for code in read.codes.values() if code.has_group}
    return sorted(coded - {*read.coder.groups, *read.coder.pinned.values(), read.coder.root})


def _analyse(
    read: Read,
    issues: Issues,
    edits: Edits,
    codebook: Codebook | None,
    notes: list[str],
    best: str = "",
) -> Analysis:
    """`best` is the end of the rating scale that is best, where the input does not tell."""
    opinions, points, topics = with_directions(read.opinions, best), read.points, read.topics
    notes = [*announce(on_one_scale(opinions.mentions.rows.scales)[2]), *notes]
    is_coded = np.zeros(len(topics.labels), bool)
    is_coded[read.fixed] = True
    return Analysis(
        opinions=replace(opinions, vectors=None),
        topics=topics,
        fit=assignment.fits(points, topics),
        attended=attended_words(opinions, points, topics),
        issues=issues,
        counts=count_reviews(opinions, topics, issues),
        edits=edits,
        is_coded=is_coded,
        codebook=codebook,
        notes=[*opinions.mentions.notes, *notes, *topics.notes],
        doubts=[],
        doubtful=doubtful_mentions(opinions, points, topics, is_coded),
        earlier=None,
    )
