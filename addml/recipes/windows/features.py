"""The features of mentions, from token states or from word vectors."""

import zlib
from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from addml.corpus.spelling import PIECE, fold
from addml.encoder.encoding import Encoder
from addml.encoder.words import WordVectors, split_words
from addml.metric import MentionArrays
from addml.recipes.windows.records import CONTEXT_TOKENS, Features
from addml.recipes.windows.windows import Window
from addml.vectors import unit

_PHRASE_WORDS = 6
SPELLING_WIDTH = 256

Embedder = Encoder | WordVectors


def featurise(
    embedder: Embedder,
    phrases: Sequence[str],
    windows: Sequence[Window],
    phrase_index: np.ndarray,
) -> Features:
    """`windows[i]` is a mention of `phrases[phrase_index[i]]`."""
    if isinstance(embedder, Encoder):
        table, phrase_tokens, tokens = _token_states(embedder, phrases, windows)
    else:
        table, phrase_tokens, tokens = _word_vectors(embedder, phrases, windows)
    context = np.full((len(windows), CONTEXT_TOKENS), -1, np.int32)
    in_span, words = np.zeros(context.shape, bool), []
    for i, ((text, start, end), found) in enumerate(zip(windows, tokens, strict=True)):
        before = sum(b <= start for _, _, b in found)
        first = max(min(before - CONTEXT_TOKENS // 2, len(found) - CONTEXT_TOKENS), 0)
        kept = found[first : first + CONTEXT_TOKENS]
        context[i, : len(kept)] = [row for row, _, _ in kept]
        in_span[i, : len(kept)] = [a < end and b > start for _, a, b in kept]
        words.append(_whole_words(text, [b for _, _, b in kept]))
    spelling = np.array([_spelling(phrase) for phrase in phrases])
    arrays = MentionArrays(table, context, in_span, phrase_index, phrase_tokens, spelling)
    return Features(phrases, arrays, words)


def _whole_words(text: str, ends: list[int]) -> list[str]:
    """The word in which each token ends."""
    pieces = list(PIECE.finditer(text))
    bounds, words = [piece.end() for piece in pieces], [piece[0].lower() for piece in pieces] + [""]
    return [words[bisect_left(bounds, end)] for end in ends]


_Read = tuple[np.ndarray, np.ndarray, list[list[tuple[int, int, int]]]]
"""The table, each phrase's rows, and for each window its tokens as (row, start, end)."""


def _token_states(encoder: Encoder, phrases: Sequence[str], windows: Sequence[Window]) -> _Read:
    encoded = encoder.encode([text for text, _, _ in windows])
    tokens = [
        [(first + i, a, b) for i, (a, b) in enumerate(offsets) if b > a]
        for first, offsets in zip(encoded.first.tolist(), encoded.offsets, strict=True)
    ]
    table = np.concatenate([encoded.states, encoder.embed(phrases).astype(np.float16)])
    return table, np.arange(len(encoded.states), len(table), dtype=np.int32)[:, None], tokens


def _word_vectors(vectors: WordVectors, phrases: Sequence[str], windows: Sequence[Window]) -> _Read:
    """Words that have no vector are left out."""

    def known(text: str) -> list[tuple[int, int, int]]:
        return [(vectors.rows[w], a, b) for w, a, b in split_words(text) if w in vectors.rows]

    rows = np.full((len(phrases), _PHRASE_WORDS), -1, np.int32)
    for i, phrase in enumerate(phrases):
        found = [row for row, _, _ in known(phrase)][-_PHRASE_WORDS:]
        rows[i, : len(found)] = found
    return vectors.table, rows, [known(text) for text, _, _ in windows]


def _spelling(phrase: str) -> np.ndarray:
    """Hashed runs of three letters, so that "conector" lies near "connector"."""
    vector = np.zeros(SPELLING_WIDTH, np.float32)
    for word in phrase.split():
        padded = f" {fold(word)} "
        for at in range(len(padded) - 2):
            code = zlib.crc32(padded[at : at + 3].encode())
            vector[code % SPELLING_WIDTH] += 1 if code >> 31 else -1
    return unit(vector)
