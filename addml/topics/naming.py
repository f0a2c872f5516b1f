"""Each group's name: a known name that fits it, or one of its own phrases."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from addml.corpus.spelling import fold
from addml.opinions.inflection import fold_inflections
from addml.topics.phrases import Phrases
from addml.topics.taxonomy import unused
from addml.topics.vocabulary import Vocabulary
from addml.vectors import mean_by, unit

_KNOWN_CANDIDATES, _OWN_CANDIDATES = 8, 10
_OWN_HANDICAP = 0.3  # a group's own phrases are bound to lie near its centre
_UNUSED_HANDICAP = 0.08  # for a known name whose words the group does not use
_COVERAGE_WEIGHT = 0.35
_LEAST_COVERAGE = 0.1
_JOINING = frozenset(["and", "of", "for", "on", "to"])


def name_by_phrases(
    phrases: Phrases, labels: np.ndarray, reserved: Collection[str] = ()
) -> list[str]:
    """Unique names that avoid the `reserved` ones, each a phrase that is frequent and central.

    A phrase with a negative label is in no group.
    """
    grouped = labels >= 0
    phrases, labels = phrases.take(grouped), labels[grouped]
    x, counts = unit(phrases.vectors), phrases.counts
    centres = unit(mean_by(labels, x * np.sqrt(counts, dtype=np.float32)[:, None]))
    centrality = np.maximum(np.einsum("pd,pd->p", x, centres[labels]), 0.01)
    order = np.lexsort((-centrality * np.sqrt(counts), labels))
    members = np.split(order, np.cumsum(np.bincount(labels))[:-1])
    taken = {name.lower() for name in reserved}
    best = ((" ".join(phrases.texts[i].split()) for i in group[:5]) for group in members)
    return [unused(candidates, taken) for candidates in best]


def name_groups(
    phrases: Phrases, labels: np.ndarray, vocabulary: Vocabulary | None, reserved: Collection[str]
) -> list[str]:
    """As `name_by_phrases`, but in English known names compete with a group's plain noun phrases.

    Only a group's own words can bear out a known name, and those names are English.
    """
    if vocabulary is None or not phrases.are_english():
        return name_by_phrases(phrases, labels, reserved)
    return [name for name, _ in choose_names(phrases, labels, vocabulary, reserved)]


def choose_names(
    phrases: Phrases, labels: np.ndarray, vocabulary: Vocabulary, reserved: Collection[str] = ()
) -> list[tuple[str, float]]:
    """Each group's name and its merit. The best fitting group has the first choice."""
    offers = [
        (merit, group, name)
        for group in range(labels.max() + 1)
        for name, merit in _name_merits(phrases.take(labels == group), vocabulary).items()
    ]
    offers.sort(reverse=True)
    chosen: dict[int, tuple[str, float]] = {}
    taken = set(map(fold, reserved))
    for merit, group, name in offers:
        if group not in chosen and fold(name) not in taken:
            chosen[group] = name, merit
            taken.add(fold(name))
    spelled = {name.lower() for name in [*reserved, *(name for name, _ in chosen.values())]}
    for _, group, name in offers:
        if group not in chosen:  # every name that fits it is taken
            chosen[group] = unused([name], spelled), 0.0
    return [chosen[group] for group in sorted(chosen)]


def _name_merits(group: Phrases, vocabulary: Vocabulary) -> dict[str, float]:
    """A name is good if it lies near the group's centre, and if the mentions use its words."""
    meanings = vocabulary.centred(group.meanings)
    (centre,) = group.centres(meanings, np.zeros(len(group), int))
    mentions_of: Counter[str] = Counter()
    for text, count in zip(group.texts, group.counts, strict=True):
        mentions_of.update(dict.fromkeys(_words(text), count))

    def coverage(name: str) -> list[float]:
        """For each of its words, the share of mentions that use it, or clip it as "mic" does."""
        uses = (
            mentions_of[word] + mentions_of[word[:3]] * (len(word) > 7) for word in _words(name)
        )
        return [count / group.counts.sum() for count in uses]

    cosines, fits = vocabulary.vectors @ centre, {}
    for i in np.argsort(-cosines):
        name = vocabulary.names[i]
        is_used = max(coverage(name)) >= _LEAST_COVERAGE
        if is_used or vocabulary.is_general[i]:
            fits[name] = float(cosines[i]) - _UNUSED_HANDICAP * (not is_used)
        if len(fits) == _KNOWN_CANDIDATES:
            break
    for i in filter(group.could_be_a_name, range(min(len(group), _OWN_CANDIDATES))):
        text, fit = group.texts[i], float(meanings[i] @ centre) - _OWN_HANDICAP
        fits[text] = max(fit, fits.get(text, fit))
    return {name: fit + _COVERAGE_WEIGHT * min(coverage(name)) for name, fit in fits.items()}


def _words(text: str) -> set[str]:
    return {fold_inflections(word) for word in text.split() if word not in _JOINING} or {text}
