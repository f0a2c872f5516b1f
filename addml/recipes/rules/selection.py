"""Which runs of nouns are aspects: those that reviews judge, and judge often."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from addml.corpus.spelling import fold
from addml.opinions import lexicons

_MOST_PHRASES = 400
_JUDGED_SHARE = 0.04
_PRAISE_WORTH = 0.25  # "great X" says less than "X is great": it is also "great deal", "good luck"
_FEW_PHRASES = 12


@dataclass(frozen=True)
class Runs:
    """Distinct runs of nouns, with how often each was seen and how."""

    texts: list[str]
    uses: np.ndarray
    judged: np.ndarray
    praised: np.ndarray
    adjectival: np.ndarray  # whether it usually opens with an adjective


def choose(runs: Runs) -> set[str]:
    """The folded keys of the aspect phrases."""
    uses: Counter[str] = Counter()
    evidence: Counter[str] = Counter()
    bare: dict[str, str] = {}  # "front desk" -> "desk"
    words: dict[str, int] = {}
    vague = {fold(word) for word in lexicons.word_list("vague")}
    signs = (runs.judged + _PRAISE_WORTH * runs.praised).tolist()
    for text, count, sign, adjectival in zip(
        runs.texts, runs.uses.tolist(), signs, runs.adjectival.tolist(), strict=True
    ):
        parts = text.split()
        forms = [parts, parts[1:]] if adjectival and len(parts) > 1 else [parts]
        keys = [fold(" ".join(form)) for form in forms]
        for key, form in zip(keys, forms, strict=True):
            if not all(
                fold(word) in vague or len(word) < 2 for word in form[len(forms) - 1 :] or form
            ):
                uses[key] += count
                evidence[key] += sign
                words[key] = len(form)
        if len(keys) > 1:
            bare[keys[0]] = keys[1]
    least = 2 if runs.uses.sum() < 5000 else 3

    def is_aspect(key: str) -> bool:
        if key in bare and uses[key] < max(0.25 * uses[bare[key]], 5):
            return False  # an adjective belongs to a phrase only if the noun often has it
        return evidence[key] >= max(_JUDGED_SHARE * uses[key], least / 2) and uses[key] >= least

    ranked = sorted(uses, key=lambda key: (-evidence[key], -uses[key], key))
    chosen = [key for key in ranked if is_aspect(key)][:_MOST_PHRASES]
    if len(chosen) < _FEW_PHRASES:  # too little text for statistics: take what it has
        rest = [key for key in ranked if key not in bare and key not in chosen]
        chosen += [key for key in rest if evidence[key] or uses[key] > 1][:_MOST_PHRASES] or rest[
            :50
        ]
    return set(chosen)


def best_part(text: str, keys: Collection[str]) -> tuple[int, int]:
    """Where a run holds a chosen phrase: the longest, and of those the last. (0, 0) for none."""
    return next((part for part in _parts(text) if fold(text[slice(*part)]) in keys), (0, 0))


def _parts(text: str) -> Iterator[tuple[int, int]]:
    words = [word.span() for word in re.finditer(r"\S+", text)]
    for length in range(len(words), 0, -1):
        for first in range(len(words) - length, -1, -1):
            yield words[first][0], words[first + length - 1][1]
