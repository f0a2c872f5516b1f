"""Sentences as one run of tokens, passage after passage, and where their words are in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from tokenizers import Encoding

from addml.encoder.encoding import Encoder
from addml.tagger.words import PASSAGE_WORDS, Passage, Place, first_tokens, passages, word_places

_FEWEST_WORDS = 5
_CONTEXT = 48  # the most tokens that a mention attends to


@dataclass(frozen=True)
class Tokens:
    """A token is known by its position in the run. -1 is none."""

    places: list[list[Place]]  # [sentences] of their words
    of_words: list[np.ndarray]  # [sentences] the token that each word is scored at
    ids: list[list[int]]  # [passages]
    sentence: np.ndarray  # [tokens]
    starts: np.ndarray  # [tokens] in the sentence
    ends: np.ndarray  # [tokens] a special token ends where it starts
    opens_word: np.ndarray  # [tokens + 1]

    @cached_property
    def flat_ids(self) -> np.ndarray:
        return np.fromiter(chain.from_iterable(self.ids), np.int32)

    @cached_property
    def _bounds(self) -> np.ndarray:
        return np.cumsum([0, *map(len, self.ids)])

    def around(self, tags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """[tags, _CONTEXT] the tokens of each tag's passage, and which of them are its phrase."""
        context = np.full((len(tags), _CONTEXT), -1)
        for row, (sentence, start) in zip(
            context, tags[["sentence", "start"]].tolist(), strict=True
        ):
            words = zip(self.of_words[sentence].tolist(), self.places[sentence], strict=True)
            token = next((token for token, (_, end) in words if end > start and token >= 0), None)
            if token is not None:
                passage = np.searchsorted(self._bounds, token, side="right")
                first, last = self._bounds[passage - 1 : passage + 1]
                first = max(min(token - _CONTEXT // 2, last - _CONTEXT), first)
                row[: last - first] = np.arange(first, last)[:_CONTEXT]
        starts, ends = self.starts[context], self.ends[context]
        overlaps = (starts < tags["end"][:, None]) & (ends > tags["start"][:, None])
        return context, overlaps & (ends > starts) & (context >= 0)


def tokenize(sentences: Sequence[str], encoder: Encoder) -> Tokens:
    places = [word_places(sentence, encoder.tokens) for sentence in sentences]
    cut, encodings = _passages_that_fit(sentences, places, encoder)
    lengths = np.array([len(encoding) for encoding in encodings], int)
    opens_word = np.zeros(lengths.sum() + 1, bool)
    of_words = [np.full(len(words), -1) for words in places]
    for (number, passage), encoding, first in zip(
        cut, encodings, np.cumsum(lengths) - lengths, strict=True
    ):
        tokens = first_tokens(passage, encoding)
        tokens = np.where(tokens < 0, -1, first + tokens)
        opens_word[tokens] = True
        of_words[number][passage.scored] = tokens[np.array(passage.scored) - passage.first]
    opens_word[-1] = False

    offsets = np.array([*(pair for encoding in encodings for pair in encoding.offsets), (0, 0)])
    offsets[:-1] += np.repeat([passage.offset for _, passage in cut], lengths).astype(int)[:, None]
    sentence = np.repeat([number for number, _ in cut], lengths).astype(int)
    ids = [encoding.ids for encoding in encodings]
    return Tokens(places, of_words, ids, sentence, offsets[:, 0], offsets[:, 1], opens_word)


def _passages_that_fit(
    sentences: Sequence[str], places: list[list[Place]], encoder: Encoder
) -> tuple[list[tuple[int, Passage]], list[Encoding]]:
    """Each passage after its sentence's number, and its tokens.

    A sentence whose words make more tokens than the encoder takes is cut finer.
    """
    words = [PASSAGE_WORDS] * len(sentences)
    while True:
        cut = [
            (n, x) for n, text in enumerate(sentences) for x in passages(text, places[n], words[n])
        ]
        encodings = encoder.tokens([passage.text for _, passage in cut])
        full = {
            n
            for (n, _), x in zip(cut, encodings, strict=True)
            if len(x) >= encoder.source.max_tokens
        }
        if not (finer := [n for n in full if words[n] > _FEWEST_WORDS]):
            return cut, encodings
        for number in finer:
            words[number] //= 2
