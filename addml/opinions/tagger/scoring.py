"""Sentences in, the probabilities of all their spans out."""

import functools
from collections.abc import Iterator, Sequence
from itertools import chain

import jax
import numpy as np

from addml import devices
from addml.arrays import Nested
from addml.encoder.adapters import adapted_depth
from addml.encoder.bert import Bert
from addml.encoder.description import Source
from addml.encoder.encoding import Encoder
from addml.encoder.packing import Batch, pack
from addml.encoder.weights import in_precision
from addml.opinions.tagger.decoding import Scored
from addml.opinions.tagger.network import OUTPUTS, Rows, probabilities, span_logits
from addml.opinions.tagger.words import MOST_WORDS, Place, first_tokens, passages, word_places
from addml.pretrained.weights import Weights
from addml.progress import track

_SENTENCES_AT_ONCE = 4000


class Tagger:
    """A trained tagger on its base encoder."""

    def __init__(self, source: Source, weights: Weights, precision: str = "float32") -> None:
        self.weights = weights
        self.encoder = Encoder(source, weights.arrays["adapter"], precision)

    def score(self, sentences: Sequence[str]) -> Iterator[Scored]:
        """Each sentence's words, with the probabilities of its spans."""
        starts = range(0, len(sentences), _SENTENCES_AT_ONCE)
        for start in track(starts, f"Tagging, blocks of {_SENTENCES_AT_ONCE:,} sentences"):
            some = sentences[start : start + _SENTENCES_AT_ONCE]
            places = [word_places(sentence, self.encoder.tokens) for sentence in some]
            scores = np.split(self.score_words(some, places), np.cumsum(list(map(len, places))))
            yield from map(Scored, some, places, scores)

    def score_words(self, sentences: Sequence[str], places: Sequence[list[Place]]) -> np.ndarray:
        """[words, MOST_WORDS, OUTPUTS] for the words of all these sentences."""
        cut = list(chain.from_iterable(map(passages, sentences, places)))
        encodings = self.encoder.tokens([passage.text for passage in cut])
        ids = [encoding.ids for encoding in encodings]
        nowhere = sum(map(len, ids))  # a slot past the last token, for words that have none
        opens_word, scored_tokens, offset = np.zeros(nowhere + 1, bool), [np.zeros(0, int)], 0
        for passage, encoding in zip(cut, encodings, strict=True):
            tokens = first_tokens(passage, encoding)
            tokens = np.where(tokens < 0, nowhere, offset + tokens)
            opens_word[tokens] = True
            scored_tokens.append(tokens[np.array(passage.scored) - passage.first])
            offset += len(encoding)
        opens_word[nowhere] = False
        return self._score_tokens(ids, opens_word)[np.concatenate(scored_tokens)]

    def _score_tokens(self, ids: list[list[int]], opens_word: np.ndarray) -> np.ndarray:
        scores = np.zeros((len(opens_word), MOST_WORDS, OUTPUTS), np.float16)
        batches = pack(ids, devices.tokens_per_batch(), self.encoder.source.max_tokens)
        network = self._network

        def forward(batch: Batch) -> np.ndarray:
            rows = batch.ids, batch.texts, opens_word[batch.slots]
            return devices.to_host(_apply(*network, Rows(*devices.place(rows, devices.by_rows()))))

        for batch, result in zip(batches, devices.map_batches(forward, batches), strict=True):
            scores[batch.slots[batch.slots >= 0]] = result[batch.slots >= 0]
        return scores

    @functools.cached_property
    def _network(self) -> tuple[Bert, Nested, Nested]:
        depth = adapted_depth(self.encoder.adapter)
        unused = {f"layer_{number}" for number in range(depth, self.encoder.bert.depth)}
        params = {name: part for name, part in self.encoder.params.items() if name not in unused}
        head = jax.tree.map(lambda x: x.astype(np.float32), self.weights.arrays["head"])
        params = in_precision(params, self.encoder.precision)
        params, head = devices.place((params, head), devices.everywhere())
        return self.encoder.bert.clone(depth=depth), params, head


@functools.partial(jax.jit, static_argnums=0)
def _apply(bert: Bert, params: Nested, head: Nested, rows: Rows) -> jax.Array:
    with jax.default_matmul_precision(devices.precision_of(params["layer_0"]["up"]["kernel"])):
        return probabilities(span_logits(bert, {"params": params}, head, rows)).astype("float16")
