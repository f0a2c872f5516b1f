"""One vector for each word: from a file, from the encoder, or from GloVe on a corpus."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from addml.corpus.spelling import PIECE
from addml.encoder.vector_files import read_vectors
from addml.vectors import unit

if TYPE_CHECKING:  # a saved model holds WordVectors, and is read without JAX
    from addml.encoder.encoding import Encoder

_MOST_WORDS = 50_000
_LENGTH = 5.0  # about that of GloVe's vectors, for which the paper chose its learning rate


@dataclass(frozen=True)
class WordVectors:
    """`table[i]` is the vector of `words[i]`."""

    words: Sequence[str]
    table: np.ndarray

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}


def split_words(text: str) -> list[tuple[str, int, int]]:
    """Lower-cased words with their offsets. Punctuation is left out."""
    return [(m[0].lower(), *m.span()) for m in PIECE.finditer(text) if m[0][0].isalnum()]


def word_vectors(
    source: str,
    texts: Sequence[str],
    phrases: Iterable[str] = (),
    *,
    width: int,
    seed: int = 0,
    encoder: "Encoder | None" = None,
) -> WordVectors:
    """Vectors for the words of `phrases` and the commonest of `texts`.

    `source` is "encoder", "corpus" for GloVe trained on the texts, or the path of a file, whose
    vectors keep their own width.
    """
    counts = Counter(word for text in texts for word, _, _ in split_words(text))
    common = sorted(counts, key=lambda word: (-counts[word], word))[:_MOST_WORDS]
    in_phrases = (word for text in phrases for word, _, _ in split_words(text))
    words = sorted({*common, *in_phrases}) or [""]
    if source == "encoder":
        assert encoder is not None
        return WordVectors(words, _reduce(unit(encoder.embed(words)), width))
    if source == "corpus":
        from addml.encoder.glove import train_glove

        rows = {word: row for row, word in enumerate(words)}
        corpus = ([rows[w] for w, _, _ in split_words(text) if w in rows] for text in texts)
        return WordVectors(words, train_glove(corpus, len(words), width, seed=seed))
    found = read_vectors(Path(source), set(words))
    return WordVectors(list(found), np.stack(list(found.values())))


def _reduce(vectors: np.ndarray, width: int) -> np.ndarray:
    """The leading principal components, padded with zeros where there are too few."""
    centred = vectors - vectors.mean(axis=0)
    reduced = centred @ np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :width]
    return _LENGTH * unit(np.pad(reduced, ((0, 0), (0, width - reduced.shape[1]))))
