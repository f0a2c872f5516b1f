"""Examples, packed into batches of one shape."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from addml.encoder.packing import ROW
from addml.tagger.examples import DomainExamples, Example, stream
from addml.tagger.outputs import OUTPUTS
from addml.tagger.targets import Targets
from addml.tagger.words import MOST_WORDS

_MENTIONS_PER_ROW = 6
_ROOM_FOR_NAMES = 0.14  # of a domain's tokens


class Batch(NamedTuple):
    """Rows of packed passages, and the mentions in each row. -1 is padding, or unknown."""

    ids: np.ndarray  # [rows, tokens]
    texts: np.ndarray  # [rows, tokens] the number of each token's passage
    opens_word: np.ndarray  # [rows, tokens]
    targets: Targets  # [rows, tokens, ...] at the first token of each word
    urgent: np.ndarray  # [rows, tokens] at the first token of each passage
    in_span: np.ndarray  # [rows, mentions, tokens]
    domains: np.ndarray  # [rows, mentions] only mentions of one domain are compared
    topics: np.ndarray  # [rows, mentions]
    issues: np.ndarray  # [rows, mentions]
    anchors: np.ndarray  # [rows, mentions, 3, width]


class Pool(NamedTuple):
    """Domains of one kind."""

    domains: Sequence[DomainExamples]
    share: float  # of all rows
    rows: int  # that one domain fills at a time


def batches(pools: Sequence[Pool], rows: int, width: int, seed: int) -> Iterator[Batch]:
    """Batches without end. Each has a few domains, with the names of their sentences' topics."""
    random = np.random.default_rng(seed)
    streams = [[stream(domain.sentences, random) for domain in pool.domains] for pool in pools]
    owed = np.zeros(len(pools))
    while True:
        blocks, left = [], rows
        while left:
            kind = int(owed.argmax())
            pool = pools[kind]
            sizes = np.array([len(domain.sentences) for domain in pool.domains]) ** 0.7
            chosen = random.choice(len(sizes), p=sizes / sizes.sum())
            count = min(pool.rows, left)
            blocks.append(_fill(streams[kind][chosen], pool.domains[chosen].names, count))
            owed += count * np.array([p.share for p in pools]) / sum(p.share for p in pools)
            owed[kind] -= count
            left -= count
        yield _as_arrays(blocks, width)


def _fill(
    sentences: Iterator[Example], names: dict[str, Example], rows: int
) -> list[list[Example]]:
    """Rows of the next sentences, and of the names of their topics, as far as they fit."""
    drawn, room = [], (1 - _ROOM_FOR_NAMES * bool(names)) * rows * ROW
    while room > 0:
        drawn.append(next(sentences))
        room -= len(drawn[-1].ids)
    drawn.sort(key=lambda example: -len(example.ids))
    topics = dict.fromkeys(mention.topic for example in drawn for mention in example.mentions)
    filled: list[list[Example]] = [[] for _ in range(rows)]
    used = np.zeros(rows, int)
    for example in chain(drawn, (names[topic] for topic in topics if topic in names)):
        if used[row := used.argmin()] + len(example.ids) <= ROW:
            filled[row].append(example)
            used[row] += len(example.ids)
    return filled


def _as_arrays(blocks: list[list[list[Example]]], width: int) -> Batch:
    rows = [(domain, row) for domain, block in enumerate(blocks) for row in block]
    tokens, mentions = (len(rows), ROW), (len(rows), _MENTIONS_PER_ROW)
    batch = Batch(
        ids=np.zeros(tokens, np.int32),
        texts=np.full(tokens, -1, np.int32),
        opens_word=np.zeros(tokens, bool),
        targets=Targets(*np.zeros((2, *tokens, MOST_WORDS, OUTPUTS), np.float16)),
        urgent=np.full(tokens, -1, np.int32),
        in_span=np.zeros((*mentions, ROW), bool),
        domains=np.full(mentions, -1, np.int32),
        topics=np.full(mentions, -1, np.int32),
        issues=np.full(mentions, -1, np.int32),
        anchors=np.zeros((*mentions, 3, width), np.float16),
    )
    numbers = {"": -1}
    for row, (domain, examples) in enumerate(rows):
        start, slots = 0, iter(range(_MENTIONS_PER_ROW))
        for number, example in enumerate(examples):
            columns = slice(start, start + len(example.ids))
            words = row, start + example.word_tokens
            batch.ids[row, columns], batch.texts[row, columns] = example.ids, number
            batch.opens_word[words] = True
            batch.targets.values[words], batch.targets.weights[words] = example.targets
            batch.urgent[row, start] = example.urgent
            for mention, slot in zip(example.mentions, slots, strict=False):
                batch.in_span[row, slot, columns] = mention.in_span
                batch.domains[row, slot], batch.anchors[row, slot] = domain, mention.anchors
                batch.topics[row, slot] = numbers.setdefault(mention.topic, len(numbers))
                batch.issues[row, slot] = numbers.setdefault(mention.issue, len(numbers))
            start = columns.stop
    return batch
