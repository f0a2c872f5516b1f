"""Texts in, token states and text vectors out."""

import functools
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from addml import cache, devices
from addml.embed import bert
from addml.embed.hub import Source, damaged
from addml.embed.packing import Batch, pack
from addml.progress import track

_TEXTS_AT_ONCE = 8192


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
    """A BERT-family model. Its weights are read when the cache first lacks a text."""

    def __init__(self, source: Source) -> None:
        self.source = source
        try:
            self._tokenizer = Tokenizer.from_file(str(source.folder / "tokenizer.json"))
        except Exception as error:  # tokenizers raises plain Exception
            raise damaged(source.name, source.folder, error) from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(source.max_tokens)

    def encode(self, texts: Sequence[str]) -> Encoded:
        """Token states. Each distinct text is encoded once, up to the model's maximum length."""
        distinct = {text: number for number, text in enumerate(dict.fromkeys(texts))}
        spelled = [_lower(text) if self.source.lower_case else text for text in distinct]
        tokens = self._tokenizer.encode_batch(spelled)
        ids, offsets = [text.ids for text in tokens], [text.offsets for text in tokens]
        order = [distinct[text] for text in texts]
        return Encoded(
            states=self._states(ids),
            first=np.cumsum([0, *map(len, ids)])[order],
            offsets=[offsets[number] for number in order],
        )

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """[texts, width] vectors, pooled as the model's own configuration says."""
        pool: Any = {"mean": np.mean, "max": np.max, "cls": lambda x, axis: x[0]}
        vectors = np.zeros((len(texts), self.source.width), np.float32)
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            encoded = self.encode(texts[start : start + _TEXTS_AT_ONCE])
            for i in range(len(encoded.first)):
                vectors[start + i] = pool[self.source.pooling](encoded.of(i), axis=0)
        return vectors

    @functools.cached_property
    def _weights(self) -> tuple[dict[str, np.ndarray], list[Any]]:
        """The embedding tables on the host, and each layer's parameters on the devices."""
        try:
            stored = load_file(self.source.folder / "model.safetensors")
            weights = {_plain(k): v.astype(np.float32, copy=False) for k, v in stored.items()}
            layers = [bert.layer_params(weights, i) for i in range(self.source.layers)]
        except (SafetensorError, KeyError) as error:
            raise damaged(self.source.name, self.source.folder, error) from error
        tables = {name: array for name, array in weights.items() if name.startswith("embeddings")}
        return tables, devices.place(layers, devices.everywhere())

    def _states(self, ids: list[list[int]]) -> np.ndarray:
        if devices.several_hosts():
            return self._run(ids)
        name = cache.digest(["states", self.source.fingerprint, ids])  # outlives changes to addml
        return cache.cached(name, lambda: {"states": self._run(ids)})["states"]

    def _run(self, ids: list[list[int]]) -> np.ndarray:
        states = np.empty((sum(map(len, ids)), self.source.width), np.float16)

        batches = pack(ids, devices.tokens_per_batch(), self.source.max_tokens)
        forward = functools.partial(self._forward, *self._weights)
        # With two batches under way, one fills the cores while the other is in a serial step.
        # Several hosts must start their batches in the same order.
        pool = ThreadPoolExecutor(1 if devices.several_hosts() else 2)
        try:
            results = pool.map(forward, batches)
            for batch, result in track(
                zip(batches, results, strict=True), "Encoding", len(batches)
            ):
                states[batch.slots[batch.slots >= 0]] = result[batch.slots >= 0]
        finally:
            pool.shutdown(cancel_futures=True)
        return states

    def _forward(
        self, tables: dict[str, np.ndarray], layers: list[Any], batch: Batch
    ) -> np.ndarray:
        source = self.source
        positions = batch.positions + source.first_position
        embedded = bert.embed_tokens(tables, batch.ids, positions, source.epsilon)
        states, texts = devices.place((embedded, batch.texts), devices.by_rows())
        layer = bert.Layer(source.heads, layers[0]["up"]["bias"].size, source.epsilon)
        for params in layers:
            states = bert.apply_layer(layer, params, states, texts)
        return devices.to_host(states).astype(np.float16)


def _plain(name: str) -> str:
    """A weight's name without a task model's prefix or TensorFlow's words for scale and bias."""
    name = re.sub(r"^(bert|roberta)\.", "", name)
    return name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")


def _lower(text: str) -> str:
    """Lower case that keeps every offset: "İ" alone would grow by a character."""
    return text.replace("İ", "I").lower()
