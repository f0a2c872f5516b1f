"""Opinions that a person adds to those that a finder found."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from addml.opinions.records import Mentions, Opinions, Spans, sort_into_phrases

Added = tuple[int, tuple[str, int, int]]
"""A row of the input, and a span of one of its sentences."""


def with_added(
    opinions: Opinions,
    added: Sequence[Added],
    judge: Callable[[Mentions], Opinions],
    groups: Mapping[str, str],
) -> tuple[Opinions, np.ndarray]:
    """All opinions in the input's order; and the position there of each old one, then each added.

    `judge` is the finder's, and `groups` are those that edits give to phrases.
    """
    old = opinions.mentions
    first = len(old.spans.sentences)
    table = [(row, number, a, b) for number, (row, (_, a, b)) in enumerate(added, first)]
    row, *columns = np.array(table, np.int32).T
    spans = Spans([*old.spans.sentences, *(span[0] for _, span in added)], *columns)
    more = judge(_as_mentions(old, spans, row, groups))

    turns = np.append(np.arange(len(old.row)), [_turn(old, *each) for each in added])
    order = np.lexsort((turns, np.concatenate([old.row, row])))

    def both(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.concatenate([a, b])[order]

    before = old.spans.sentence, old.spans.start, old.spans.end
    spans = Spans(spans.sentences, *map(both, before, columns))
    verdict = vectors = None
    if opinions.verdict is not None and more.verdict is not None:
        verdict = both(opinions.verdict, more.verdict)
    if (ours := opinions.vectors) and (theirs := more.vectors) and ours.topics is theirs.topics:
        vectors = replace(
            ours, row=both(ours.row, theirs.row), attended=both(ours.attended, theirs.attended)
        )
    joined = Opinions(
        _as_mentions(old, spans, both(old.row, row), groups),
        both(opinions.polarity, more.polarity),
        both(opinions.confidence, more.confidence),
        both(opinions.wish, more.wish),
        verdict,
        vectors,
        opinions.urgent,
    )
    return joined, np.argsort(order)


def _as_mentions(
    like: Mentions, spans: Spans, row: np.ndarray, groups: Mapping[str, str]
) -> Mentions:
    phrase, forms, _ = sort_into_phrases(spans, like.fold, groups)
    return replace(like, spans=spans, row=row, phrase=phrase, forms=forms)


def _turn(mentions: Mentions, row: int, span: tuple[str, int, int]) -> float:
    """Between the positions of the row's mentions that stand before and after the span."""
    first, last = np.searchsorted(mentions.row, [row, row + 1]).tolist()
    text, own = mentions.texts[row], mentions.spans.take(slice(first, last))
    place = text.find(span[0]) + span[1]
    return first + sum(text.find(sentence) + start <= place for sentence, start, _ in own) - 0.5
