"""Which mentions are read, and how much text around each."""

from typing import NamedTuple

import numpy as np

from addml.corpus.spelling import PIECE
from addml.opinions.records import Mentions, sampling_keys

_CHARACTERS_PER_WORD = 8


class Window(NamedTuple):
    """A stretch of a sentence, and the phrase's place in that stretch."""

    text: str
    start: int
    end: int


def window(sentence: str, start: int, end: int, words: int) -> Window:
    """Up to `words` on each side. A short sentence stays whole, so that its phrases share it."""
    reach = words * _CHARACTERS_PER_WORD
    if len(sentence) <= 2 * reach and len(PIECE.findall(sentence)) <= 2 * words:
        return Window(sentence, start, end)
    left = [m.start() for m in PIECE.finditer(sentence, max(start - reach, 0), start)][-words:]
    right = [m.end() for m in PIECE.finditer(sentence, end, end + reach)][:words]
    first, last = min(left, default=start), max(right, default=end)
    return Window(sentence[first:last], start - first, end - first)


def sample(mentions: Mentions, per_phrase: int, budget: int, seed: int) -> np.ndarray:
    """Positions of a bounded sample of each phrase's mentions, sorted by phrase.

    All phrases draw from the same shuffle of the sentences, so they tend to pick the same ones, and
    each is encoded once. A phrase takes a repeated sentence only once.
    """
    keys = sampling_keys(mentions.spans.sentences, seed)[mentions.spans.sentence]
    order = np.unique(mentions.phrase.astype(np.int64) << 32 | keys, return_index=True)[1]
    phrase = mentions.phrase[order]
    rank = np.arange(len(order)) - np.searchsorted(phrase, phrase)
    common = phrase < budget // 2  # in a long tail, rarer phrases have one each outside the budget
    affordable = np.searchsorted(np.cumsum(np.bincount(rank[common])), budget, side="right")
    return order[rank < np.where(common, np.clip(affordable, 1, per_phrase), 1)]
