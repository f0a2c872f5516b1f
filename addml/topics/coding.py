"""Phrases to the topics of a person's codebook."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from addml.corpus.spelling import lookup
from addml.topics.clustering import phrase_weights
from addml.topics.codebook import Codebook
from addml.topics.phrases import Phrases
from addml.topics.records import Groups
from addml.topics.settling import MISFIT
from addml.topics.taxonomy import OTHER, OVERALL, unused
from addml.topics.vocabulary import Embed, known_names
from addml.vectors import mean_by, unit

_LEAST_FIT = 0.45  # the cosine between a phrase and its topic
_ROUNDS = 3
_PULL = 0.4  # of a topic's phrases on its vector, against that of the codebook's words
_GENERAL_NAMES = (OVERALL, "general", "overall satisfaction", "overall experience")


@dataclass(frozen=True)
class Coder:
    """A codebook, with a vector for each of its topics."""

    codebook: Codebook
    centre: np.ndarray  # [width] what all meanings share
    vectors: np.ndarray  # [topics, width] centred and of length 1; zero for "overall" and "other"

    def renamed(self, successors: Mapping[str, str]) -> "Coder":
        """The coder after edits have renamed or merged some of its topics."""
        book = self.codebook
        topics = [successors.get(topic, topic) for topic in book.topics]
        parents = {
            topic: successors.get(parent, parent)
            for topic, parent in book.parents.items()
            if topic not in successors
        }
        return replace(self, codebook=replace(book, topics=topics, parents=parents))

    def code(self, meanings: np.ndarray) -> np.ndarray:
        """[phrases] the nearest topic, or MISFIT where none is near."""
        cosines = unit(meanings - self.centre) @ self.vectors.T
        return np.where(cosines.max(axis=1) >= _LEAST_FIT, cosines.argmax(axis=1), MISFIT)


def code_phrases(phrases: Phrases, codebook: Codebook, embed: Embed) -> tuple[Groups, Coder]:
    """Groups with the codebook's names. A phrase that is an example goes to its topic.

    The general phrases go to the root. Topics that no phrase fits make no group.
    """
    topics = codebook.topics
    examples = {text.lower(): topic for topic, texts in codebook.examples.items() for text in texts}
    fixed = np.array(list(map(lookup(examples), phrases.texts)), object)
    is_fixed = np.array([name is not None for name in fixed])
    known = np.array([topics.index(name) if name in topics else MISFIT for name in fixed])

    coder = described = _described(codebook, embed)
    meanings, weights = unit(phrases.meanings - coder.centre), phrase_weights(phrases.counts)
    for _ in range(_ROUNDS):
        labels = np.where(
            is_fixed, known, np.where(phrases.general, MISFIT, coder.code(phrases.meanings))
        )
        coded = labels >= 0
        found = unit(mean_by(labels[coded], meanings[coded] * weights[coded, None], len(topics)))
        is_topic = described.vectors.any(axis=1, keepdims=True)
        coder = replace(coder, vectors=unit(described.vectors + _PULL * found) * is_topic)

    root, other = root_and_other(codebook)
    names = np.array([*topics, other], object)[coder.code(phrases.meanings)]  # MISFIT is the last
    names = np.where(is_fixed, fixed, np.where(phrases.general, root, names))
    present, labels = np.unique(names, return_inverse=True)
    number = {name: i for i, name in enumerate(present)}
    return Groups(list(present), labels, number.get(root), number.get(other)), coder


def root_and_other(codebook: Codebook) -> tuple[str, str]:
    """The names for verdicts and for what fits nowhere: the person's own, where they have such."""
    names = codebook.topics
    free = (name for name in names if name not in codebook.parents)
    taken = {name.lower() for name in [*names, *codebook.parents.values()]}
    root = next((name for name in free if name.lower() in _GENERAL_NAMES), None)
    other = next((name for name in names if name.lower() == OTHER), None)
    return root or unused([OVERALL], taken), other or unused([OTHER], taken)


def _described(codebook: Codebook, embed: Embed) -> Coder:
    """Each topic from its name, its description and its examples, which weigh the same."""
    centre = embed(known_names()).mean(axis=0)
    special = root_and_other(codebook)
    texts: list[tuple[int, str, float]] = []
    for number, topic in enumerate(codebook.topics):
        description = [codebook.descriptions[topic]] if topic in codebook.descriptions else []
        for kind in ([topic.replace("_", " ")], description, codebook.examples.get(topic, [])):
            texts += [(number, text, (topic not in special) / len(kind)) for text in kind]
    numbers, words, weights = zip(*texts, strict=True)
    vectors = unit(embed(words) - centre) * np.array(weights, np.float32)[:, None]
    return Coder(codebook, centre, unit(mean_by(np.array(numbers), vectors)))
