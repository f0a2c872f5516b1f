"""Texts in, token states and text vectors out."""

from __future__ import annotations

import functools
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np
from tokenizers import Encoding, Tokenizer

from addml.arrays import Nested
from addml.config import Config
from addml.corpus.spelling import lower_in_place
from addml.encoder.adapters import merge_adapter
from addml.encoder.description import Source, damaged
from addml.encoder.hub import locate
from addml.hardware import choose_precision

if TYPE_CHECKING:
    from addml.encoder.bert import Bert
    from addml.encoder.forward import EncoderOnDevices

_TEXTS_AT_ONCE = 32_768


@dataclass(frozen=True)
class Encoded:
    """The last layer's state for each token. Equal texts share their rows of `states`."""

    states: np.ndarray  # [tokens, width] float16
    first: np.ndarray  # [texts] the row of each text's first token
    offsets: list[list[tuple[int, int]]]  # each token's characters; special tokens have none

    def of(self, text: int) -> np.ndarray:
        """[tokens, width] states of one text."""
        start = self.first[text]
        return self.states[start : start + len(self.offsets[text])].astype(np.float32)


class Encoder:
    """A BERT-family model with its tokenizer. Its weights, and JAX, load when first needed."""

    def __init__(
        self, source: Source, adapter: Nested | None = None, precision: str = "float32"
    ) -> None:
        self.source, self.adapter = source, adapter or {}
        self.precision = choose_precision(precision)
        self._tokenizer = load_tokenizer(source)

    @property
    def bert(self) -> Bert:
        """The Flax module."""
        return self._loaded[0]

    @property
    def params(self) -> Nested:
        """The module's float32 parameters, with any adapter merged in."""
        return self._loaded[1]

    @property
    def mask_id(self) -> int:
        """The token that stands for a hidden word, or else for an unknown one."""
        ids = map(self._tokenizer.token_to_id, ("[MASK]", "<mask>", "[UNK]", "<unk>"))
        return next(number for number in ids if number is not None)

    def with_adapter(self, adapter: Nested) -> Self:
        """The same base model, with this adapter merged in."""
        return type(self)(self.source, adapter, self.precision) if adapter or self.adapter else self

    def tokenize(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """[texts, tokens] ids for `bert`, padded to the longest, and a mask of the real ones."""
        encodings = self.tokens(texts)
        lengths = np.array([len(encoding) for encoding in encodings])
        mask = np.arange(lengths.max()) < lengths[:, None]
        ids = np.zeros(mask.shape, np.int32)
        ids[mask] = np.concatenate([encoding.ids for encoding in encodings])
        return ids, mask

    def tokens(self, texts: Sequence[str]) -> list[Encoding]:
        """Each text's ids and their offsets, up to the model's maximum length."""
        spelled = [lower_in_place(text) if self.source.lower_case else text for text in texts]
        return self._tokenizer.encode_batch(spelled)

    def encode(self, texts: Sequence[str]) -> Encoded:
        """Token states. Each distinct text is encoded once."""
        distinct = {text: number for number, text in enumerate(dict.fromkeys(texts))}
        tokens = self.tokens(list(distinct))
        ids, offsets = [text.ids for text in tokens], [text.offsets for text in tokens]
        order = [distinct[text] for text in texts]
        return Encoded(
            states=self.states(ids),
            first=np.cumsum([0, *map(len, ids)])[order],
            offsets=[offsets[number] for number in order],
        )

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """[texts, width] vectors, pooled as the model's own configuration says."""
        distinct = {text: number for number, text in enumerate(dict.fromkeys(texts))}
        vectors, listed = np.zeros((len(distinct), self.source.width), np.float32), list(distinct)
        for start in range(0, len(listed), _TEXTS_AT_ONCE):
            tokens = self.tokens(listed[start : start + _TEXTS_AT_ONCE])
            vectors[start : start + len(tokens)] = self.pooled([text.ids for text in tokens])
        return vectors[[distinct[text] for text in texts]]

    def states(self, ids: list[list[int]]) -> np.ndarray:
        """[tokens, width] float16 states of these texts' tokens, one text after another."""
        states = np.empty((sum(map(len, ids)), self.source.width), np.float16)
        for batch, result in self._on_devices.run(ids, pooled=False):
            states[batch.slots[batch.slots >= 0]] = result[batch.slots >= 0]
        return states

    def pooled(self, ids: list[list[int]]) -> np.ndarray:
        """[texts, width] vectors. They are pooled on the device, and no token's state leaves it."""
        vectors = np.zeros((len(ids), self.source.width), np.float32)
        for batch, result in self._on_devices.run(ids, pooled=True):
            texts = np.unique(batch.texts[batch.texts >= 0])
            vectors[texts] = result[: len(texts)]
        return vectors

    @functools.cached_property
    def _loaded(self) -> tuple[Bert, Nested]:
        from addml.encoder.weights import load_bert

        bert, params = load_bert(self.source)
        return bert, merge_adapter(params, self.adapter)

    @functools.cached_property
    def _on_devices(self) -> EncoderOnDevices:
        from addml.encoder.forward import EncoderOnDevices

        return EncoderOnDevices(self.source, self.bert, self.params, self.precision)


@functools.lru_cache(maxsize=2)
def load_tokenizer(source: Source) -> Tokenizer:
    try:
        tokenizer = Tokenizer.from_file(str(source.folder / "tokenizer.json"))
    except Exception as error:  # tokenizers raises plain Exception
        raise damaged(source.name, source.folder, error) from error
    tokenizer.no_padding()
    tokenizer.enable_truncation(source.max_tokens)
    return tokenizer


def load_encoder(
    name: str | os.PathLike[str] = Config.encoder, precision: str = "float32"
) -> Encoder:
    """The encoder with this Hugging Face name, downloaded if need be, or the one in this folder.

    `precision` is that of its dense products, as in `Config`.
    """
    return Encoder(locate(str(name)), precision=precision)
