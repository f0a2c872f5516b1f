"""Each group's name: a known name that fits it, or one of its own phrases."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from addml.corpus.spelling import fold
from addml.opinions.inflection import fold_inflections
from addml.topics.phrases import Phrases
from addml.topics.taxonomy import unused
from addml.topics.vocabulary import Vocabulary
from addml.vectors import mean_by, unit

_KNOWN_CANDIDATES, _OWN_CANDIDATES = 8, 10
_OWN_HANDICAP = 0.3  # a group's own phrases are bound to lie near its centre
_COVERAGE_WEIGHT = 0.35
_LEAST_COVERAGE = 0.1
_JOINING = frozenset(["and", "of", "for", "on", "to"])


def name_by_phrases(
    phrases: Phrases, labels: np.ndarray, given: Sequence[str] = (), reserved: Collection[str] = ()
) -> list[str]:
    """Unique names, each a phrase that is frequent and central.

    The first groups have the `given` names, and `reserved` ones are avoided.
    """
    x, counts = unit(phrases.vectors), phrases.counts
    centres = unit(mean_by(labels, x * np.sqrt(counts, dtype=np.float32)[:, None]))
    centrality = np.maximum(np.einsum("pd,pd->p", x, centres[labels]), 0.01)
    order = np.lexsort((-centrality * np.sqrt(counts), labels))
    members = np.split(order, np.cumsum(np.bincount(labels))[:-1])
    taken = {name.lower() for name in [*given, *reserved]}
    best = (
        (" ".join(phrases.texts[i].split()) for i in group[:5]) for group in members[len(given) :]
    )
    return [*given, *(unused(candidates, taken) for candidates in best)]


def name_by_meaning(
    phrases: Phrases,
    labels: np.ndarray,
    vocabulary: Vocabulary,
    given: Sequence[str] = (),
    reserved: Collection[str] = (),
) -> list[str]:
    """As `name_by_phrases`, but known names compete with a group's plain noun phrases.

    The best fitting group has the first choice.
    """
    offers = [
        (-merit, group, name)
        for group in range(len(given), labels.max() + 1)
        for name, merit in name_merits(phrases.take(labels == group), vocabulary).items()
    ]
    names: dict[int, str] = {}
    taken = {fold(name) for name in [*given, *reserved]}
    for _, group, name in sorted(offers):
        if group not in names and fold(name) not in taken:
            names[group] = name
            taken.add(fold(name))
    spelled = {name.lower() for name in [*given, *reserved, *names.values()]}
    for _, group, name in sorted(offers):
        if group not in names:  # every name that fits it is taken
            names[group] = unused([name], spelled)
    return [*given, *(names[group] for group in sorted(names))]


def name_merits(group: Phrases, vocabulary: Vocabulary) -> dict[str, float]:
    """A name is good if it lies near the group's centre, and if the mentions use its words."""
    meanings = vocabulary.centred(group.meanings)
    (centre,) = group.centres(meanings, np.zeros(len(group), int))
    mentions_of: Counter[str] = Counter()
    for text, count in zip(group.texts, group.counts, strict=True):
        mentions_of.update(dict.fromkeys(_words(text), count))

    def coverage(name: str) -> list[float]:
        return [mentions_of[word] / group.counts.sum() for word in _words(name)]

    cosines, fits = vocabulary.vectors @ centre, {}
    for i in np.argsort(-cosines):
        if vocabulary.is_general[i] or max(coverage(vocabulary.names[i])) >= _LEAST_COVERAGE:
            fits[vocabulary.names[i]] = float(cosines[i])
        if len(fits) == _KNOWN_CANDIDATES:
            break
    for i in filter(group.could_be_a_name, range(min(len(group), _OWN_CANDIDATES))):
        text, fit = group.texts[i], float(meanings[i] @ centre) - _OWN_HANDICAP
        fits[text] = max(fit, fits.get(text, fit))
    return {name: fit + _COVERAGE_WEIGHT * min(coverage(name)) for name, fit in fits.items()}


def _words(text: str) -> set[str]:
    return {fold_inflections(word) for word in text.split() if word not in _JOINING} or {text}
