"""Texts in, token states and text vectors out."""

import functools
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import jax
import numpy as np
from tokenizers import Encoding, Tokenizer

from addml import devices
from addml.arrays import Nested
from addml.config import Config
from addml.corpus.spelling import lower_in_place
from addml.encoder.adapters import merge_adapter
from addml.encoder.bert import Bert
from addml.encoder.hub import Source, damaged, locate
from addml.encoder.packing import Batch, pack
from addml.encoder.weights import load_bert
from addml.progress import track

_TEXTS_AT_ONCE = 8192
_POOLINGS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "mean": lambda states: states.mean(axis=0),
    "max": lambda states: states.max(axis=0),
    "cls": lambda states: states[0],
}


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
    """A BERT-family model with its tokenizer. Its weights are read when they are first needed."""

    def __init__(self, source: Source, adapter: Nested | None = None) -> None:
        self.source, self.adapter = source, adapter or {}
        try:
            self._tokenizer = Tokenizer.from_file(str(source.folder / "tokenizer.json"))
        except Exception as error:  # tokenizers raises plain Exception
            raise damaged(source.name, source.folder, error) from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(source.max_tokens)

    @property
    def bert(self) -> Bert:
        """The Flax module."""
        return self._loaded[0]

    @property
    def params(self) -> Nested:
        """The module's parameters, with any adapter merged in."""
        return self._loaded[1]

    def with_adapter(self, adapter: Nested) -> Self:
        """The same base model, with this adapter merged in."""
        return type(self)(self.source, adapter) if adapter or self.adapter else self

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
        pool = _POOLINGS[self.source.pooling]
        vectors = np.zeros((len(texts), self.source.width), np.float32)
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            encoded = self.encode(texts[start : start + _TEXTS_AT_ONCE])
            for i in range(len(encoded.first)):
                vectors[start + i] = pool(encoded.of(i))
        return vectors

    def states(self, ids: list[list[int]]) -> np.ndarray:
        """[tokens, width] float16 states of these texts' tokens, one text after another."""
        states = np.empty((sum(map(len, ids)), self.source.width), np.float16)
        batches = pack(ids, devices.tokens_per_batch(), self.source.max_tokens)
        bert, params = self.bert, self._placed_params

        def forward(batch: Batch) -> np.ndarray:
            placed = devices.place((batch.ids, batch.texts), devices.by_rows())
            return devices.to_host(_apply(bert, params, *placed))

        results = track(devices.map_batches(forward, batches), "Encoding", len(batches))
        for batch, result in zip(batches, results, strict=True):
            states[batch.slots[batch.slots >= 0]] = result[batch.slots >= 0]
        return states

    @functools.cached_property
    def _loaded(self) -> tuple[Bert, Nested]:
        bert, params = load_bert(self.source)
        return bert, merge_adapter(params, self.adapter)

    @functools.cached_property
    def _placed_params(self) -> Nested:
        return devices.place(self.params, devices.everywhere())


def load_encoder(name: str | os.PathLike[str] = Config.encoder) -> Encoder:
    """The encoder with this Hugging Face name, downloaded if need be, or the one in this folder."""
    return Encoder(locate(str(name)))


@functools.partial(jax.jit, static_argnums=0)
def _apply(bert: Bert, params: Nested, ids: jax.Array, texts: jax.Array) -> jax.Array:
    with jax.default_matmul_precision(devices.PRECISION):
        return jax.numpy.asarray(bert.apply({"params": params}, ids, texts), "float16")
