"""A coded sentence that is not in the input is an example. It gathers the mentions that say so."""

from collections.abc import Sequence

import numpy as np

from addml.edits.codes import Code, Spot
from addml.edits.lessons import read_lessons, read_spots
from addml.edits.settings import TeachingSettings
from addml.issues.points import blended, blocks, issue_vectors
from addml.opinions.records import Opinions
from addml.tagger.reading import Tagger
from addml.topics.taxonomy import IGNORE
from addml.vectors import nearest, unit

_PRIOR_MENTIONS = 10


def gather(
    examples: Sequence[Code],
    opinions: Opinions,
    tagger: Tagger,
    settings: TeachingSettings,
) -> np.ndarray:
    """[mentions] the group of an example that says the same as each, or None."""
    lessons = read_lessons(examples, tagger, None)
    said = [x for lesson in lessons for x in lesson.said if x.group and x.group != IGNORE]
    gathered = np.full(len(opinions.polarity), None, object)
    every = np.arange(len(gathered))
    total = sum(
        issue_vectors(opinions, x, settings.topic_weight).sum(axis=0) for x in blocks(every)
    )
    centre = total / (len(every) + _PRIOR_MENTIONS)

    def vectors(spots: list[Spot]) -> np.ndarray:
        read = read_spots(spots, tagger)
        return unit(blended(read.issues, read.topics, settings.topic_weight) - centre)

    for polarity in {opinion.polarity for opinion in said}:
        own = [opinion for opinion in said if opinion.polarity == polarity]
        wholes = [Spot(x.spot.sentence, 0, len(x.spot.sentence)) for x in own]
        known = unit(vectors([x.spot for x in own]) + vectors(wholes))
        groups = np.array([opinion.group for opinion in own], object)
        for block in blocks(np.flatnonzero(opinions.polarity == polarity)):
            x = unit(issue_vectors(opinions, block, settings.topic_weight) - centre)
            best, likeness = (column[:, 0] for column in nearest(x, known, 1))
            gathered[block] = np.where(likeness >= settings.least_likeness, groups[best], None)
    return gathered
