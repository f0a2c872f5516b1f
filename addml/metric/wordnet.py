"""Jiang-Conrath similarity between phrases (Eq. 10 to 12), in WordNet through NLTK."""

import functools
import math
from collections import defaultdict
from typing import Any

import numpy as np

from addml.errors import InputError

_SAME_CONCEPT = 1e300  # NLTK's stand-in for 1/0


@functools.cache
def load_wordnet() -> tuple[Any, dict[int, float]]:
    """WordNet, and how often each noun concept occurs in the Brown corpus."""
    from nltk.corpus import wordnet, wordnet_ic

    try:
        wordnet.ensure_loaded()
        return wordnet, wordnet_ic.ic("ic-brown-add1.dat")["n"]
    except (LookupError, OSError) as error:
        raise InputError(
            "The paper's negative pairs need WordNet. Install it with:\n"
            "  python -m nltk.downloader wordnet wordnet_ic\n"
            "or point NLTK_DATA at a folder that has both, is no link, and only you can write to."
        ) from error


def information_content(count: float, total: float) -> float:
    """Eq. 11."""
    return -math.log(count / total)


def jiang_conrath(first: np.ndarray, second: np.ndarray, resnik: np.ndarray) -> np.ndarray:
    """Eq. 12, from two concepts' information content and that of their common ancestor."""
    distance = first + second - 2 * resnik
    return np.divide(1, distance, out=np.full(distance.shape, _SAME_CONCEPT), where=distance > 1e-9)


def senses(phrase: str) -> list[Any]:
    """The counted noun senses of a phrase or, if WordNet lacks it, of its last word."""
    wordnet, counts = load_wordnet()
    words = phrase.replace("-", " ").split() or [phrase]
    found = wordnet.synsets("_".join(words), "n") or wordnet.synsets(words[-1], "n")
    return [sense for sense in found if counts[sense.offset()] > 0]


@functools.lru_cache(maxsize=4)
def similarities(phrases: tuple[str, ...]) -> np.ndarray:
    """[phrases, phrases] the similarity of the two closest senses; NaN for a phrase with none.

    This equals NLTK's `jcn_similarity` for each pair, which would take minutes.
    """
    counts = load_wordnet()[1]
    found = [senses(phrase) for phrase in phrases]
    concepts = [sense for some in found for sense in some]
    content = np.array([information_content(counts[c.offset()], counts[0]) for c in concepts])
    lineages = [_ancestors(concept) for concept in concepts]
    below = defaultdict(list)
    for i, lineage in enumerate(lineages):
        for ancestor in lineage:
            below[ancestor].append(i)
    members = {ancestor: np.array(some) for ancestor, some in below.items()}
    phrase_of = np.repeat(np.arange(len(phrases)), [len(some) for some in found])
    result = np.full((len(phrases), len(phrases)), np.nan)
    for i, lineage in enumerate(lineages):
        resnik = np.zeros(len(concepts))
        for ancestor in sorted(lineage, key=lambda offset: -counts[offset]):  # Eq. 10: rarest wins
            resnik[members[ancestor]] = information_content(counts[ancestor], counts[0])
        np.fmax.at(result[phrase_of[i]], phrase_of, jiang_conrath(content[i], content, resnik))
    return result


def _ancestors(concept: Any) -> set[int]:
    return {above.offset() for path in concept.hypernym_paths() for above in path}
