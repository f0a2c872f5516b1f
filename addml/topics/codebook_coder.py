"""A coder for the topics of a person's codebook."""

from dataclasses import replace

import numpy as np

from addml.opinions.points import Embed
from addml.topics.codebook import Codebook
from addml.topics.coder import Coder
from addml.topics.sample import Sample
from addml.topics.settings import TopicSettings
from addml.topics.vocabulary import known_names
from addml.vectors import mean_by, unit

_ROUNDS = 3


def codebook_coder(
    codebook: Codebook, sample: Sample, embed: Embed, settings: TopicSettings
) -> Coder:
    """Each topic starts where its words are, and is then drawn towards the mentions that it gets.

    A phrase that is an example is pinned to its topic.
    """
    root, other = codebook.root_and_other
    pinned = {text.lower(): topic for topic, texts in codebook.examples.items() for text in texts}
    centre = embed(known_names()).mean(axis=0)
    described = _described(codebook, embed, centre)
    described[[topic in (root, other) for topic in codebook.topics]] = 0
    coder = Coder(
        pinned, root, [*codebook.topics], described, centre, True, 1, settings.least_coded_fit
    )

    x = unit(sample.meanings - centre) * sample.weights[:, None]
    number: dict[str | None, int] = {topic: i for i, topic in enumerate(codebook.topics)}
    for _ in range(_ROUNDS if len(sample) else 0):
        names = map(pinned.get, sample.texts, coder.nearest(sample.meanings))
        labels = np.array([number.get(name, -1) for name in names])
        found = unit(mean_by(labels[labels >= 0], x[labels >= 0], len(number)))
        drawn = unit(described + settings.pull * found) * described.any(axis=1, keepdims=True)
        coder = replace(coder, exemplars=drawn)
    return coder


def _described(codebook: Codebook, embed: Embed, centre: np.ndarray) -> np.ndarray:
    """[topics, width] from each one's name, description and examples, which weigh the same."""
    texts: list[tuple[int, str, float]] = []
    for number, topic in enumerate(codebook.topics):
        description = [codebook.descriptions[topic]] if topic in codebook.descriptions else []
        for kind in ([topic.replace("_", " ")], description, codebook.examples.get(topic, [])):
            texts += [(number, text, 1 / len(kind)) for text in kind]
    numbers, words, weights = zip(*texts, strict=True)
    vectors = unit(embed(words) - centre) * np.array(weights, np.float32)[:, None]
    return unit(mean_by(np.array(numbers), vectors))
