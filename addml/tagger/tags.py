"""Many tags, as one table."""

from collections.abc import Iterable, Sequence

import numpy as np

from addml.opinions.records import Spans
from addml.tagger.decoding import Tag
from addml.tagger.words import Place

TAGS = np.dtype(
    [
        ("sentence", np.int32),
        ("start", np.int32),
        ("end", np.int32),
        ("polarity", np.int8),
        ("confidence", np.float32),
        ("neutral", np.float16),
        ("verdict", np.float16),
        ("wish", np.float16),
        ("attended", np.int32),
        ("row", np.int32),
        ("bare", bool),
    ]
)
"""A sentence's number, and the fields of a `Tag`."""


def tag_table(tags: Iterable[tuple[int, Tag | Place]]) -> np.ndarray:
    """From each tag's sentence and the tag, or only its place."""
    return np.fromiter(((sentence, *Tag(*tag)) for sentence, tag in tags), TAGS)


def spans_of(tags: np.ndarray, sentences: Sequence[str]) -> Spans:
    """The tags' spans, with only the sentences that have one."""
    used, sentence = np.unique(tags["sentence"], return_inverse=True)
    texts = [sentences[number] for number in used.tolist()]
    return Spans(texts, sentence.astype(np.int32), tags["start"].copy(), tags["end"].copy())


def overlapping(tags: np.ndarray, others: np.ndarray) -> np.ndarray:
    """[tags] whether each overlaps one of `others`, which are sorted and do not overlap."""
    if not len(others):
        return np.zeros(len(tags), bool)

    def position(table: np.ndarray, field: str) -> np.ndarray:
        return table["sentence"].astype(np.int64) << 32 | table[field]

    after = np.searchsorted(position(others, "end"), position(tags, "start"), side="right")
    next_start = position(others, "start")[np.minimum(after, len(others) - 1)]
    return (after < len(others)) & (next_start < position(tags, "end"))
